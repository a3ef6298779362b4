"""Which row heads a table of answers or scores."""

import re

import numpy as np
from django.utils.translation import gettext as _

from tabular.column import Column, Indices
from tabular.grid import Grid
from tabular.headers import names_a_counter, names_a_person, names_a_result
from tabular.numbers import is_number, number_or_none
from tabular.roles import Reading, RowRole
from tabular.roles.labels import claim_of, label_in

HEAD_ROWS = 60
NUMERIC = re.compile(r"[-+]?[\d.,]+")


def find_heading(grid: Grid, filled: Indices, reading: Reading) -> int:
    """The row's number, or 0 if the table starts with its data. `filled` counts rows' cells."""
    head: list[int] = np.flatnonzero(filled)[:HEAD_ROWS].tolist()
    head = [row for row in head if reading.rows.get(row + 1, RowRole.DATA) == RowRole.DATA]
    if not head:
        return 0
    head = head[int(np.argmax(filled[head] > 0.6 * filled[head].max())) :]
    row = _likeliest_header(grid, filled, head)
    below = [later for later in head if later > row]
    if row + 1 in reading.rows or not _heads(grid, row, below, reading):
        reading.rows |= {n: RowRole.SKIP for n in _titles(filled, row) if n not in reading.rows}
        return 0
    return row + 1


def _titles(filled: Indices, first: int) -> list[int]:
    return [row + 1 for row in np.flatnonzero(filled[:first]).tolist() if filled[row] == 1]


def _likeliest_header(grid: Grid, filled: Indices, head: list[int]) -> int:
    """The first row that is about as wide as the table, unless a better row of names follows."""
    header, *later = head
    for row in later[:10]:
        is_better = filled[row] > filled[header] or (
            _may_be_key_or_points(grid, header) and _names_people(grid.row(row))
        )
        if is_better and _holds_names(grid, row):
            header = row
        elif filled[row] > 2 and not (_is_labelled(grid, header) and _is_labelled(grid, row)):
            break  # Shorter rows may be more lines such as "Course:, Biology".
    return header


def _is_labelled(grid: Grid, row: int) -> bool:
    label = label_in(next(filter(None, grid.row(row))))
    return claim_of(label) in (RowRole.KEY, RowRole.POINTS)


def _may_be_key_or_points(grid: Grid, row: int) -> bool:
    label, *cells = grid.row(row)
    is_short = all(len(cell) < 2 or is_number(cell) for cell in cells)
    return _is_labelled(grid, row) or (is_short and not names_a_person(label))


def _names_people(cells: list[str]) -> bool:
    """Or numbers its questions, as no row of answers does."""
    numbered = [cell for cell in cells if re.fullmatch(r"[^\W\d]{1,10}[ _]?\d{1,3}", cell)]
    return any(map(names_a_person, cells)) or len(set(numbered)) > max(1, len(cells) / 2)


def _holds_names(grid: Grid, row: int) -> bool:
    cells = [(column, cell) for column in grid.columns if (cell := column[row])]
    if any(names_a_person(cell) for _column, cell in cells):
        return all(column.counts[cell] == 1 for column, cell in cells if not is_number(cell))
    return all(not NUMERIC.fullmatch(cell) and column.counts[cell] == 1 for column, cell in cells)


def _heads(grid: Grid, row: int, below: list[int], reading: Reading) -> bool:
    cells = [(column, cell) for column in grid.columns if (cell := column[row])]
    recurring = sum(column.counts[cell] > 1 for column, cell in cells)
    if any(names_a_person(cell) for _column, cell in cells):
        return True
    over_numbers = [cell for column, cell in cells if _holds_numbers(column, below)]
    words = [cell for cell in over_numbers if not is_number(cell)]
    if len(over_numbers) > 2 * len(words) or all(is_number(cell) for _column, cell in cells):
        return _numbers_head(grid, row, below, reading)
    if words and not _is_labelled(grid, row):
        return True
    if len({cell for _column, cell in cells}) < 0.8 * len(cells):
        return not 0.8 * len(cells) <= recurring + 1 > 2
    # A header that files pasted together repeat recurs as a whole; a name does not.
    recurs = [column.counts[cell] > 1 and len(column.counts) > 1 for column, cell in cells]
    if len(cells) > 2 and all(recurs[1:]) and not recurs[0] and cells[0][1] == grid.row(row)[0]:
        if _is_labelled(grid, row):
            return False
        message = _("Row %(row)s looks like the rows under it. Does it name the questions?")
        reading.ask("row", row + 1, message % {"row": row + 1}, RowRole.HEADING, RowRole.DATA)
    return True


def _holds_numbers(column: Column, rows: list[int]) -> bool:
    cells = [cell for row in rows[:12] if (cell := column[row])]
    return 2 * sum(map(is_number, cells)) > len(cells)


def _numbers_head(grid: Grid, row: int, below: list[int], reading: Reading) -> bool:
    """Whether a first row of numbers, such as 1, 2, 3, numbers the questions."""
    cells = grid.row(row)
    places = [at for at, cell in enumerate(cells) if is_number(cell)]
    numbers = [number_or_none(cells[at]) or 0 for at in places]
    if any(map(names_a_counter, cells)) or any(map(names_a_result, cells[1:])):
        return True
    if len(numbers) < 2 or numbers != [numbers[0] + step for step in range(len(numbers))]:
        return False
    others = [number_or_none(grid.columns[at][r]) or 0 for at in places[1:] for r in below]
    highest = max(others, default=0)
    has_empty_corner = any(not cells[at] and grid.columns[at].counts for at in range(places[0]))
    if has_empty_corner or numbers[-1] > max(2, highest + 1):
        return True
    if numbers[0] == 1 and not _is_labelled(grid, row):
        message = _("Row %(row)s counts up from 1. Does it number the questions, or hold answers?")
        reading.ask("row", row + 1, message % {"row": row + 1}, RowRole.HEADING, RowRole.DATA)
        return True
    return False
