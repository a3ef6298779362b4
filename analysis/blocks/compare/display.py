"""A comparison as a chart, a table or a heatmap."""

from dataclasses import dataclass
from typing import Any

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from analysis import charts
from analysis.blocks.compare import sentences
from analysis.blocks.compare.comparison import Comparison, Table
from analysis.blocks.compare.sides import PASS
from analysis.formatting import fixed, number, percent
from analysis.samples.groups import is_rating
from analysis.stats.crosstab import Association
from analysis.stats.estimate import limits
from analysis.stats.group_means import MeanComparison
from common.direction import isolated
from common.markup import plain_text
from surveys.models import Question

MOST_CELLS_DRAWN = 2500
# The palette has this many colours.
MOST_SERIES = 8


class Mode(models.TextChoices):
    SIMPLE = "simple", _("Simple")
    ADVANCED = "advanced", _("Advanced")


class View(models.TextChoices):
    CHART = "chart", _("Chart")
    TABLE = "table", _("Table")
    HEATMAP = "heatmap", _("Heatmap")


class Cells(models.TextChoices):
    COUNTS = "counts", _("Counts only")
    ROWS = "row", _("Row %")
    COLUMNS = "column", _("Column %")
    BOTH = "both", _("Counts and %")


CHOICES = {"modes": Mode.choices, "views": View.choices, "cells": Cells.choices}


@dataclass(frozen=True)
class Display:
    mode: str
    view: str
    cells: str

    @property
    def is_advanced(self) -> bool:
        return self.mode == Mode.ADVANCED


@dataclass(frozen=True)
class Cell:
    text: str
    classes: str = ""
    stands_out: int = 0


def panel(by: str, found: Comparison, display: Display) -> dict[str, Any]:
    """What templates/analysis/blocks/compare/comparison.html draws."""
    context: dict[str, Any] = {
        "found": found,
        "verdict": sentences.verdict(found),
        "gap": sentences.biggest_difference(found),
        "statistics": sentences.statistics(found),
        "mean_statistics": sentences.mean_statistics(found) if found.table else [],
        "caution": sentences.caution(found),
        "citation": sentences.citation(by, found),
    }
    table, title = found.table, f"{isolated(found.title)} × {isolated(by)}"
    view = display.view if display.is_advanced else View.CHART
    if not found.n:
        return context
    if found.means and view != View.CHART:
        context["means"] = list(zip(found.rows, found.means.groups, strict=True))
    if not table:
        if found.means and view == View.CHART:
            context["chart"] = _means_chart(title, found.rows, found.means)
    elif len(found.rows) * len(table.columns) > MOST_CELLS_DRAWN:
        context["too_large"] = True
    elif view == View.CHART and len(table.columns) <= MOST_SERIES:
        context["chart"] = _shares_chart(title, found, table)
    else:
        cells = display.cells if display.is_advanced else Cells.ROWS
        context["grid"] = _grid(found, table, cells, tinted=view != View.TABLE)
    return context


def _means_chart(title: str, rows: list[str], means: MeanComparison) -> charts.Chart:
    intervals = []
    for name, group in zip(rows, means.groups, strict=True):
        low, high = limits(group.interval)
        text = f"{fixed(group.mean)} (n = {number(group.n)})"
        intervals.append(charts.Interval(name, group.mean, low, high, text))
    # xgettext:no-python-format
    return charts.Intervals(title, intervals, charts.Axis(gettext("Mean, with its 95% interval")))


def _shares_chart(title: str, found: Comparison, table: Table) -> charts.Chart:
    rows = found.rows
    by_column = list(zip(table.columns, zip(*table.counts, strict=True), strict=True))
    if list(map(sum, table.counts)) == table.row_totals:
        tones = _tones(found.question, table.columns)
        parts = [charts.Series(*each, tone) for each, tone in zip(by_column, tones, strict=False)]
        return charts.StackedBars(title, rows, parts)
    # Ticks add up to more than the people who made them, so they cannot be stacked.
    series = [
        charts.Series(name, list(map(share, counts, table.row_totals)))
        for name, counts in by_column
    ]
    return charts.GroupedBars(title, rows, series, format=percent, high=1)


def _tones(subject: object, columns: list[str]) -> list[str]:
    if subject == PASS:
        return ["good", "bad"]
    if not isinstance(subject, Question) or not is_rating(subject):
        return [""] * len(columns)
    options = {plain_text(each.label) or each.label: each for each in subject.all_options}
    shown = {label: option for label, option in options.items() if label in columns}
    tones = dict(zip(shown, charts.rating_tones(list(shown.values())), strict=True))
    return [tones.get(label, "muted") for label in columns]


def share(count: int, total: int) -> float | None:
    return count / total if total else None


def _grid(found: Comparison, table: Table, cells: str, *, tinted: bool) -> dict[str, Any]:
    """The totals are one more row and column, so that they show the same way as the cells."""
    counts = [[*row, total] for row, total in zip(table.counts, table.row_totals, strict=True)]
    counts.append([*table.column_totals, found.n])

    def value(row: int, column: int) -> float | None:
        if cells == Cells.COUNTS:
            return counts[row][column]
        total = counts[-1][column] if cells == Cells.COLUMNS else counts[row][-1]
        return share(counts[row][column], total)

    def text(row: int, column: int) -> str:
        count, part = number(counts[row][column]), percent(value(row, column), 1)
        if cells == Cells.BOTH and counts[row][-1]:
            return f"{count} ({part})"
        return part if cells in (Cells.ROWS, Cells.COLUMNS) else count

    height, width = len(found.rows), len(table.columns)
    highest = max(value(row, column) or 0 for row in range(height) for column in range(width))
    diagonal = found.same_options and found.rows == table.columns

    def cell(row: int, column: int) -> Cell:
        if row == height or column == width:
            return Cell(text(row, column), "total")
        classes = charts.heat_class(value(row, column), highest) if tinted else ""
        mark = table.test.stands_out(row, column) if isinstance(table.test, Association) else 0
        return Cell(
            text(row, column), classes + " heat-outlined" * (diagonal and row == column), mark
        )

    lines = [[cell(row, column) for column in range(width + 1)] for row in range(height + 1)]
    return {
        "rows": list(zip(found.rows, lines, strict=False)),
        "totals": lines[-1],
        "has_marks": any(each.stands_out for line in lines for each in line),
        "cells": cells,
        "is_wide": width > 5 or sum(map(len, table.columns)) > 60,
    }
