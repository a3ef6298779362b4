"""The roles in a list whose columns are known by their headings, such as a roster."""

from collections.abc import Callable

import numpy as np

from tabular.grid import Grid
from tabular.roles import ColumnRole, Reading, RowRole
from tabular.table import Table, find_table

HEADING_WITHIN = 30


def find_list(
    grid: Grid,
    reading: Reading,
    role_of: Callable[[str], str],
    is_heading: Callable[[int, list[str]], bool],
) -> Table:
    """`role_of` gives a heading's role, or "". `is_heading` judges a row by number and cells."""
    if not reading.rows_with(RowRole.HEADING):
        numbers = range(1, min(grid.height, HEADING_WITHIN) + 1)
        free = (number for number in numbers if number not in reading.rows)
        if heading := next((n for n in free if is_heading(n, grid.row(n - 1))), 0):
            reading.rows[heading] = RowRole.HEADING
    table = find_table(grid, reading, is_list=True)
    cells = [column.where(lambda cell: any(map(str.isalnum, cell))) for column in table.columns]
    for number in table.row_numbers[~np.logical_or.reduce(cells)].tolist() if cells else []:
        reading.rows.setdefault(number, RowRole.SKIP)  # A rule, or a line of dashes.
    taken = set(reading.columns.values())
    for header, place in zip(table.headers, table.places, strict=True) if table.header_row else ():
        role = role_of(header)
        reading.columns.setdefault(place, role if role and role not in taken else ColumnRole.SKIP)
    return table.only(RowRole.DATA)
