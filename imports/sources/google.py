"""Google Forms: each question's answers, then for a quiz its "[Score]" and "[Feedback]"."""

import re

from imports.dialect import Dialect
from imports.layout import Entry, Layout, Total
from imports.sources.base import Source, companions, number_questions
from surveys.types.reading.draft import Role
from tabular.column import Column
from tabular.dates import is_moment
from tabular.numbers import number_or_none
from tabular.table import Table

# Headers may be in any language, so scores are known by their form: "1.00 / 1".
FRACTION = re.compile(r"(-*[\d.,]*) / ([\d.,]+)")
SUFFIXED = r"(.*)\s\[[^\[\]]+\]"


def recognises(table: Table) -> bool:
    has_scores = any(_holds_scores(table.columns[at]) for at in companions(table, SUFFIXED))
    return has_scores or (_holds_times(table.columns[0]) and _total_column(table) is not None)


def arrange(table: Table, dialect: Dialect) -> Layout:
    beside = companions(table, SUFFIXED)
    scores = {
        of: table.columns[at] for at, of in beside.items() if _holds_scores(table.columns[at])
    }
    total_at = _total_column(table)
    entries = []
    for at, (header, cells) in enumerate(zip(table.headers, table.columns, strict=True)):
        if at != total_at and beside.get(at) not in scores:
            entry = Entry.of(
                header, cells, Role.SUBMITTED if not at and _holds_times(cells) else ""
            )
            if at in scores:
                entry.earned, entry.draft.points = _split(scores[at])
            entries.append(entry)
    number_questions([entry for entry in entries if entry.draft.points])
    layout = Layout(entries, table.row_numbers)
    if total_at is not None:
        layout.total = Total(table.headers[total_at], _split(table.columns[total_at])[0])
    return layout


def _holds_scores(cells: Column) -> bool:
    return bool(cells.counts) and all(FRACTION.fullmatch(cell) for cell in cells.counts)


def _holds_times(cells: Column) -> bool:
    return ":" in cells[0] and is_moment(cells[0])


def _total_column(table: Table) -> int | None:
    unsuffixed = (at for at, header in enumerate(table.headers) if not header.endswith("]"))
    return next((at for at in unsuffixed if _holds_scores(table.columns[at])), None)


def _split(cells: Column) -> tuple[Column, float | None]:
    """The points earned, and the points possible. An answer not yet marked has "--"."""
    possible = number_or_none(next(iter(cells.counts)).partition("/")[2].strip())
    return cells.map(lambda cell: cell.partition("/")[0].strip().rstrip("-")), possible


SOURCE = Source("google", "Google Forms", recognises, arrange)
