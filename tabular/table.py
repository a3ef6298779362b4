"""Finding the table in a grid: its header, and the rows and columns that hold something."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
from django.utils.translation import gettext as _

from tabular.codebook import Description
from tabular.column import Column, Indices, Mask
from tabular.errors import UnreadableError, shorten
from tabular.grid import Grid

HEAD_ROWS = 60
NUMERIC = re.compile(r"[-+]?[\d.,]+")


@dataclass(frozen=True)
class Table:
    headers: list[str]
    columns: list[Column]
    row_numbers: Indices  # As a spreadsheet shows them.
    header_row: int  # 0 when the file has no header.
    above: dict[int, list[str]]  # The rows over the header, by number.
    notes: tuple[str, ...] = ()
    codebook: dict[str, Description] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def row(self, index: int) -> list[str]:
        return [column[index] for column in self.columns]

    def take(self, rows: Mask) -> "Table":
        if rows.all():
            return self
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows])

    def without(self, indices: list[int]) -> "Table":
        rows = np.ones(len(self), bool)
        rows[indices] = False
        return self.take(rows)


def find_table(grid: Grid, header_row: int | None = None, blanks: tuple[str, ...] = ()) -> Table:
    filled = np.zeros(grid.height, np.int16)
    for column in grid.columns:
        filled += column.filled
    if not filled.any():
        raise UnreadableError(_("The file is empty."))
    header_row = _find_header(grid, filled) if header_row is None else header_row
    if header_row > grid.height:
        raise UnreadableError(_("The file has no row %(row)s.") % {"row": header_row})
    headers = grid.row(header_row - 1) if header_row else [""] * len(grid.columns)
    body = filled > 0
    body[:header_row] = False
    if header_row:
        body &= ~_repeats(grid, header_row - 1)
        _check_widths(grid, header_row - 1, body)
    footer = _footer(grid, filled, body)
    body[footer] = False
    note = _("Row %(row)s is read as a footnote and is left out.")
    columns = [column.take(body) for column in grid.columns]
    kept = [index for index, column in enumerate(columns) if headers[index] or any(column.values)]
    if words := {blank.casefold() for blank in blanks}:
        columns = [c.map(lambda cell: "" if cell.casefold() in words else cell) for c in columns]
    above = np.flatnonzero(filled[: max(header_row - 1, 0)])[-HEAD_ROWS:].tolist()
    return Table(
        headers=[headers[index] for index in kept],
        columns=[columns[index] for index in kept],
        row_numbers=np.flatnonzero(body) + 1,
        header_row=header_row,
        above={row + 1: [grid.columns[index][row] for index in kept] for row in above},
        notes=tuple(note % {"row": row + 1} for row in footer),
        codebook=grid.codebook,
    )


def _find_header(grid: Grid, filled: Indices) -> int:
    """The first row that is about as wide as the table, unless a fuller row of names follows."""
    head: list[int] = np.flatnonzero(filled)[:HEAD_ROWS].tolist()
    widest = filled[head].max()
    header, *later = head[int(np.argmax(filled[head] > 0.6 * widest)) :]
    for row in later[:10]:
        if filled[row] > filled[header] and _holds_names(grid, row):
            header = row
        elif filled[row] > 2:  # Shorter rows may be more lines such as "Course:, Biology".
            break
    return 0 if _holds_answers(grid, header) else header + 1


def _holds_names(grid: Grid, row: int) -> bool:
    return all(
        not NUMERIC.fullmatch(cell) and column.counts[cell] == 1
        for column in grid.columns
        if (cell := column[row])
    )


def _holds_answers(grid: Grid, row: int) -> bool:
    """Whether a row repeats itself, and is repeated below, as no header does."""
    cells = [(column, cell) for column in grid.columns if (cell := column[row])]
    recurring = sum(column.counts[cell] > 1 for column, cell in cells)
    return len({cell for _column, cell in cells}) < 0.8 * len(cells) <= recurring + 1 > 2


def _footer(grid: Grid, filled: Indices, body: Mask) -> list[int]:
    """Last rows of one cell each, which stand apart from the table or have no separators."""
    rows: list[int] = np.flatnonzero(body)[-6:].tolist()
    if filled.max() < 3:
        return []
    for place, row in enumerate(rows[1:], 1):
        is_apart = not filled[row - 1] or (grid.widths is not None and grid.widths[row] == 1)
        if is_apart and (filled[rows[place:]] == 1).all():
            return rows[place:]
    return []


def _repeats(grid: Grid, row: int) -> Mask:
    """The rows equal to one row. Files pasted together repeat their header."""
    same = np.ones(grid.height, bool)
    for column in grid.columns:
        same &= column.codes == column.codes[row]
    return same


def _check_widths(grid: Grid, header: int, body: Mask) -> None:
    """A cell beyond the header means that a stray separator has shifted its row."""
    if grid.widths is None:
        return
    for column in grid.columns[grid.widths[header] :]:
        if (beyond := column.filled & body).any():
            row = int(np.argmax(beyond))
            raise UnreadableError(
                _(
                    "Row %(row)s has more cells than the header in row %(header)s: “%(value)s” "
                    "has no column. Put quotation marks round a cell that holds a separator."
                )
                % {"row": row + 1, "header": header + 1, "value": shorten(column[row])}
            )
