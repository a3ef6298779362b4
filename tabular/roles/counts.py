"""The roles in a cross-table: the same categories across and down, and a count in each cell."""

import re

import numpy as np

from tabular.grid import Grid
from tabular.numbers import is_number, number_or_none
from tabular.roles import ColumnRole, Reading, RowRole
from tabular.roles.cells import Floats

# Not "Average", which here is a category.
TOTAL = re.compile(r"((grand|row|column) )?(totals?|sums?|gesamt\w*|summe|totaal|Σ)\W*", re.I)
# What a pivot table calls the entries that a rater left empty.
UNRATED = re.compile(r"\((blank|empty|leer|vide|en blanco|leeg)\)|<NA>", re.I)


def find_counts(grid: Grid, reading: Reading) -> tuple[list[int], list[int]]:
    """Adds every role to the reading, and returns the rows and columns that hold the counts."""
    reading.check_fits(grid.height, len(grid.columns))
    cells = {n + 1: ["", *grid.row(n)] for n in range(grid.height)}  # Indexed by number.
    rows = [
        n for n, row in cells.items() if any(row) and reading.rows.get(n) in (None, RowRole.DATA)
    ]
    heading = next(reversed(reading.rows_with(RowRole.HEADING)), 0) or _heading(
        cells, rows, reading
    )
    headings = cells[heading] if heading else [""] * (len(grid.columns) + 1)
    found: dict[int, str] = {heading: RowRole.HEADING} if heading else {}
    for number in rows:
        is_words = not any(map(is_number, cells[number])) and not set(cells[number]) & {
            *headings
        } - {""}
        if number < heading or (number > heading and is_words):
            found[number] = RowRole.SKIP
    reading.rows = found | reading.rows
    rows = [n for n in rows if reading.rows.get(n, RowRole.DATA) == RowRole.DATA]
    for place in range(1, len(headings)):
        down = [cells[number][place] for number in rows]
        # SPSS heads its totals a row higher than the categories.
        if not headings[place] and any(TOTAL.fullmatch(cells[n][place]) for n in range(1, heading)):
            reading.columns.setdefault(place, ColumnRole.TOTAL)
        reading.columns.setdefault(place, _column_role(down, headings, place))
    labels = reading.columns_with(ColumnRole.ID)
    for number in rows:
        if role := next(filter(None, (_named(cells[number][place]) for place in labels)), None):
            reading.rows.setdefault(number, RowRole.SUMMARY if role is TOTAL else RowRole.SKIP)
    _find_sums(cells, rows, reading)
    return _counted(rows, reading)


def _counted(rows: list[int], reading: Reading) -> tuple[list[int], list[int]]:
    kept = [number for number in rows if reading.rows.get(number, RowRole.DATA) == RowRole.DATA]
    return kept, reading.columns_with(ColumnRole.DATA)


def _named(cell: str) -> re.Pattern[str] | None:
    return next((pattern for pattern in (TOTAL, UNRATED) if pattern.fullmatch(cell)), None)


def _categories(cells: list[str]) -> list[str]:
    return [cell.casefold() for cell in cells if cell and not _named(cell)]


def _heading(cells: dict[int, list[str]], rows: list[int], reading: Reading) -> int:
    """The last row of words over the counts, unless the next repeats the labels as numbers."""
    heading = 0
    for at, number in enumerate(rows):
        row = cells[number]
        if number in reading.rows:
            break
        if any(map(is_number, row)):
            return number if _repeats_labels(row, [cells[n] for n in rows[at + 1 :]]) else heading
        if sum(map(bool, row)) > 1:
            heading = number
    return heading


def _repeats_labels(row: list[str], below: list[list[str]]) -> bool:
    for place in range(1, min(3, len(row))):
        across, down = _categories(row[place + 1 :]), _categories([r[place] for r in below])
        are_distinct = len({*across}) == len(across) > 1 and len({*down}) == len(down) > 1
        shared = len({*across} & {*down})
        is_alike = shared == min(len(across), len(down)) or (shared > 1 and row[place] not in down)
        if are_distinct and is_alike and not is_number(row[place]):
            return True
    return False


def _column_role(down: list[str], headings: list[str], place: int) -> ColumnRole:
    heading, categories = headings[place], _categories(down)
    if named := _named(heading):
        return ColumnRole.TOTAL if named is TOTAL else ColumnRole.SKIP
    if not any(down):
        return ColumnRole.DATA if heading and place > 1 else ColumnRole.SKIP
    later = _categories(headings[place + 1 :])
    is_words = 2 * sum(map(is_number, categories)) < max(len(categories), 1)
    is_corner = not heading or (
        not is_number(heading) and heading.casefold() not in categories and {*categories} & {*later}
    )
    return ColumnRole.ID if is_words or (later and is_corner) else ColumnRole.DATA


def _find_sums(cells: dict[int, list[str]], rows: list[int], reading: Reading) -> None:
    """A last row or column with no name that adds up the others, and leaves a square."""
    rows, columns = _counted(rows, reading)
    if not rows or not columns:
        return
    values = np.array([[number_or_none(cells[r][c]) or 0 for c in columns] for r in rows], float)
    # The corner under a column of totals may be empty.
    is_column = _ends_in_sums((values if values[-1, -1] else values[:-1]).T)
    is_row = _ends_in_sums(values[:, :-1] if is_column else values)
    given = reading.given.roles
    is_row &= not reading.rows_with(RowRole.SUMMARY) and f"row-{rows[-1]}" not in given
    is_column &= not reading.columns_with(ColumnRole.TOTAL) and f"column-{columns[-1]}" not in given
    headings = [cell for n in reading.rows_with(RowRole.HEADING) for cell in _categories(cells[n])]
    labels = [cells[rows[-1]][place].casefold() for place in reading.columns_with(ColumnRole.ID)]
    if {*labels} & {*headings} or len(rows) - is_row != len(columns) - is_column:
        return
    if is_row:
        reading.rows[rows[-1]] = RowRole.SUMMARY
    if is_column:
        reading.columns[columns[-1]] = ColumnRole.TOTAL


def _ends_in_sums(values: Floats) -> bool:
    has_last = len(values) > 2 and bool(values[-1].any())
    return has_last and np.array_equal(values[:-1].sum(0), values[-1])
