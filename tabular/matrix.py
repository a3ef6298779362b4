"""The numbers of a small table, once its rows and columns have their roles."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tabular.column import Indices
from tabular.errors import AmbiguousError, CellError, UnreadableError, shorten
from tabular.grid import Grid
from tabular.headers import names_a_total, series
from tabular.numbers import TWO_READINGS, decimal_mark, read_number
from tabular.roles import ColumnRole, Reading, RowRole
from tabular.roles.cells import Floats
from tabular.roles.columns import find_columns
from tabular.roles.counts import find_counts
from tabular.roles.rows import find_rows
from tabular.table import Table, find_table

# What people and programs write for "no answer".
BLANKS = dict.fromkeys(["-", "–", "—", ".", "NA", "N/A", "n/a", "#N/A"], "")
TRUTH = {"true": "1", "false": "0"}
LARGEST = 10**12
ERRORS_SHOWN = 5
MOST_CATEGORIES = 50
AROUND_CATEGORIES = 10  # Room for titles, labels and totals.

# Given a cell's value, says what is wrong with it, if anything.
Rule = Callable[[float], str | None]


@dataclass(frozen=True)
class Matrix:
    values: Floats  # NaN for an empty cell.
    row_numbers: list[int]
    row_names: list[str]  # Empty where the table has none.
    column_names: list[str]
    notes: list[str] = field(default_factory=list)


def read_scores(grid: Grid, reading: Reading, rule: Rule) -> Matrix | None:
    """People × questions, by the roles that an import would find; None while one is in doubt."""
    grid = _respelt(grid, lambda cell: TRUTH.get(cell.casefold(), cell))
    table = find_table(grid, reading)
    find_rows(table)
    people = find_columns(table)
    if reading.doubts:
        return None
    if keys := reading.rows_with(RowRole.KEY):
        raise UnreadableError(
            _("Row %(row)s is an answer key. Paste scores, or import the file to have it marked.")
            % {"row": keys[0]}
        )
    rows, columns = _without_the_empty(grid, people)
    if reading.doubts:
        return None
    return _matrix(grid, reading, rows, columns, rule, are_counts=False)


def read_counts(grid: Grid, reading: Reading, rule: Rule) -> Matrix:
    """A cross-table as it stands: its rows and columns need not be in the same order."""
    filled = (
        np.logical_or.reduce([column.filled for column in grid.columns]) if grid.columns else []
    )
    if max(np.sum(filled), len(grid.columns)) <= MOST_CATEGORIES + AROUND_CATEGORIES:
        grid = _respelt(grid, str)
        rows, columns = find_counts(grid, reading)
        if max(len(rows), len(columns)) <= MOST_CATEGORIES:
            return _matrix(grid, reading, rows, columns, rule, are_counts=True)
    raise UnreadableError(
        _("Paste a table of counts with at most %s categories, not a row for each entry.")
        % MOST_CATEGORIES
    )


def _respelt(grid: Grid, change: Callable[[str], str]) -> Grid:
    """A spreadsheet puts an apostrophe before a number that it keeps as text."""
    columns = [
        column.map(lambda cell: change(BLANKS.get(cell, cell).removeprefix("'")))
        for column in grid.columns
    ]
    return replace(grid, columns=columns)


def _without_the_empty(grid: Grid, people: Table) -> tuple[list[int], list[int]]:
    """A row with no scores is somebody absent, unless wrong answers are left blank."""
    reading, given = people.reading, people.reading.given.roles
    columns = reading.columns_with(ColumnRole.DATA)
    places = [people.places.index(number) for number in columns if number in people.places]
    if not places or not len(people):
        return [], []
    filled = np.array([people.columns[at].filled for at in places]).T
    answered, is_used = filled.any(axis=1), filled.any(axis=0)
    has_gaps = not filled[answered][:, is_used].all()
    blank_is_wrong = has_gaps and not any("0" in people.columns[at].counts for at in places)
    rows: list[int] = people.row_numbers.tolist()
    totals = [c for h, c in zip(people.headers, people.columns, strict=True) if names_a_total(h)]
    for index in np.flatnonzero(~answered).tolist():
        if rows[index] in reading.rows or blank_is_wrong:
            continue
        if has_gaps or any(total[index] == "0" for total in totals):
            message = _("Row %(row)s has no scores. Did this person take part, and earn 0?")
            reading.ask(
                "row", rows[index], message % {"row": rows[index]}, RowRole.SKIP, RowRole.DATA
            )
        else:
            reading.rows[rows[index]] = RowRole.SKIP
    if blank_is_wrong and not reading.columns_with(ColumnRole.ID) and grid.widths is not None:
        unnamed = ~np.logical_or.reduce([column.filled for column in grid.columns])
        for number in (np.flatnonzero(unnamed & (grid.widths >= max(columns))) + 1).tolist():
            if number > people.header_row and number not in reading.rows:
                message = _("Row %(row)s is empty. Is it somebody who earned 0?")
                reading.ask("row", number, message % {"row": number}, RowRole.SKIP, RowRole.DATA)
    numbered = series(people.headers, places) if blank_is_wrong else []
    for at, used in zip(places, np.asarray(is_used), strict=True):
        if not used and at not in numbered and f"column-{people.places[at]}" not in given:
            reading.columns[people.places[at]] = ColumnRole.SKIP
    rows = [number for number in rows if reading.rows.get(number) != RowRole.SKIP]
    return rows, reading.columns_with(ColumnRole.DATA)


def _matrix(
    grid: Grid, reading: Reading, rows: list[int], columns: list[int], rule: Rule, are_counts: bool
) -> Matrix:
    if not rows or not columns:
        raise UnreadableError(_("No table of numbers was found. Paste numbers, not letters."))
    indices = np.array(rows) - 1
    _check_widths(grid, indices)
    heading = next(reversed(reading.rows_with(RowRole.HEADING)), 0)
    headings = [grid.columns[number - 1][heading - 1] if heading else "" for number in columns]
    cells = [grid.columns[number - 1].take(indices) for number in columns]
    numbers, faults = _numbers({c for column in cells for c in column.counts}, rule, are_counts)
    if faults:
        is_wrong = np.array([column.where(faults.__contains__) for column in cells]).T
        wrong = [
            _("Row %(row)s, column %(column)s: “%(cell)s” %(fault)s.")
            % {
                "row": rows[row],
                "column": f"{columns[at]} ({shorten(headings[at])})"
                if headings[at]
                else columns[at],
                "cell": shorten(cells[at][row]),
                "fault": faults[cells[at][row]],
            }
            for row, at in np.argwhere(is_wrong)[:ERRORS_SHOWN].tolist()
        ]
        if (more := int(is_wrong.sum()) - ERRORS_SHOWN) > 0:
            wrong.append(
                ngettext("%s more cell is wrong.", "%s more cells are wrong.", more) % more
            )
        raise UnreadableError(" ".join(wrong))
    values = [np.array([numbers.get(c, np.nan) for c in col.values])[col.codes] for col in cells]
    # A row's name is the label that stands nearest to its numbers, before them if any does.
    labels = reading.columns_with(ColumnRole.ID)
    labels.sort(key=lambda number: (number > columns[0], abs(number - columns[0])))
    names = [next(filter(None, (grid.columns[n - 1][r - 1] for n in labels)), "") for r in rows]
    return Matrix(np.array(values).T, rows, names, headings)


def _check_widths(grid: Grid, rows: Indices) -> None:
    """A row that has lost or gained a cell may have every later number in the wrong column."""
    if grid.widths is None:
        return
    widths = grid.widths[rows]
    usual = len(counts := np.bincount(widths)) - 1 - int(counts[::-1].argmax())
    is_odd = (widths < usual) & (widths > 1)
    for column in grid.columns[usual:]:
        is_odd |= column.filled[rows]
    if is_odd.any():
        at = int(is_odd.argmax())
        raise UnreadableError(
            _("Row %(row)s has %(found)s cells, but other rows have %(width)s.")
            % {"row": rows[at] + 1, "found": widths[at], "width": usual}
        )


def _numbers(
    cells: set[str], rule: Rule, are_counts: bool
) -> tuple[dict[str, float], dict[str, str]]:
    """Each cell's value, and what is wrong with those that have none.

    Counts are whole, so among them 1,520 is a thousand and more, unless all end in three zeros.
    """
    has_thousands = are_counts and not all(cell.endswith((".000", ",000")) for cell in cells)
    mark = decimal_mark(sorted(cells))
    numbers, faults = {}, {}
    for cell in cells:
        text = cell
        if are_counts and TWO_READINGS.fullmatch(cell):
            text = re.sub("[.,]", "", cell) if has_thousands else cell[:-4]
        try:
            numbers[cell] = read_number(text, mark)
            fault = _("is too large") if abs(numbers[cell]) > LARGEST else rule(numbers[cell])
        except AmbiguousError:
            fault = _("could be thousands or a decimal; write it as 1500 or 1.5")
        except CellError:
            fault = _("is not a number")
        if fault:
            faults[cell] = fault
    return numbers, faults
