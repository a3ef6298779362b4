"""Finding the table in a grid: its header, and the rows and columns that hold something."""

from dataclasses import dataclass, field, replace

import numpy as np
from django.utils.translation import gettext as _

from tabular.codebook import Description
from tabular.column import Column, Indices, Mask
from tabular.errors import UnreadableError, shorten
from tabular.grid import Grid
from tabular.numbers import is_number
from tabular.roles import Reading, RowRole
from tabular.roles.heading import HEAD_ROWS, find_heading
from tabular.roles.labels import claim_of, label_in


@dataclass(frozen=True)
class Table:
    headers: list[str]
    columns: list[Column]
    row_numbers: Indices  # As a spreadsheet shows them.
    header_row: int  # 0 when the file has no header.
    above: dict[int, list[str]]  # The rows over the header, by number.
    places: list[int]  # Each column's number in the file.
    reading: Reading
    notes: tuple[str, ...] = ()
    codebook: dict[str, Description] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def row(self, index: int) -> list[str]:
        return [column[index] for column in self.columns]

    def cells_of(self, number: int) -> list[str]:
        """A row by its number in the file. It may stand over the header, or be empty."""
        found = np.flatnonzero(self.row_numbers == number)
        return self.row(found[0]) if len(found) else self.above.get(number, [""] * len(self.places))

    def claims_of(self, number: int) -> list[str]:
        """A row of keys or points, without its label and the numbering that comes before it."""
        cells = self.cells_of(number)
        first = next((at for at, cell in enumerate(cells) if cell.strip("0123456789-")), 0)
        is_label = claim_of(label_in(cells[first])) == self.reading.rows[number]
        return [""] * (first + 1) + cells[first + 1 :] if is_label and first < 4 else cells

    def only(self, *roles: str) -> "Table":
        others = [number for number, role in self.reading.rows.items() if role not in roles]
        return self.take(~np.isin(self.row_numbers, others))

    def take(self, rows: Mask) -> "Table":
        if rows.all():
            return self
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows])

    def without(self, indices: list[int]) -> "Table":
        rows = np.ones(len(self), bool)
        rows[indices] = False
        return self.take(rows)


def find_table(grid: Grid, reading: Reading, is_list: bool = False) -> Table:
    """Adds to the reading the heading, and the rows around the table that are left out.

    In a list, the reading already has the heading if there is one, and a lone cell is an entry.
    """
    filled = np.zeros(grid.height, np.int32)
    for column in grid.columns:
        filled += column.filled
    if not filled.any():
        raise UnreadableError(_("The file is empty."))
    reading.check_fits(grid.height, len(grid.columns))
    people = [number - 1 for number in reading.rows_with(RowRole.DATA)]
    header_row = _header_row(grid, filled, reading, is_list)
    headers = grid.row(header_row - 1) if header_row else [""] * len(grid.columns)
    above = np.flatnonzero(filled[: max(header_row - 1, 0)])[-HEAD_ROWS:].tolist()
    body = (filled > 0) | bool(grid.variables)  # In an SPSS file, even a blank row is a case.
    body[:header_row] = False
    body[[number - 1 for number in reading.rows_with(RowRole.SKIP, RowRole.HEADING)]] = False
    if header_row:
        repeats = np.flatnonzero(body & _repeats(grid, header_row - 1))
        body[repeats] = False
        reading.rows = dict.fromkeys((repeats + 1).tolist(), RowRole.SKIP) | reading.rows
        _check_widths(grid, header_row - 1, body)
    footer = [] if grid.variables or is_list else _footer(grid, filled, body)
    footer = [row for row in footer if row + 1 not in reading.rows]
    body[footer], body[people] = False, True
    reading.rows = {row + 1: RowRole.SKIP for row in (*above, *footer)} | reading.rows
    note = _("Row %(row)s is read as a footnote and is left out.")
    columns = [column.take(body) for column in grid.columns]
    kept = [index for index, column in enumerate(columns) if headers[index] or any(column.values)]
    if blanks := {blank.casefold() for blank in reading.given.blanks}:
        columns = [c.map(lambda cell: "" if cell.casefold() in blanks else cell) for c in columns]
    return Table(
        headers=[headers[index] for index in kept],
        columns=[columns[index] for index in kept],
        row_numbers=np.flatnonzero(body) + 1,
        header_row=header_row,
        above={row + 1: [grid.columns[index][row] for index in kept] for row in above},
        places=[index + 1 for index in kept],
        reading=reading,
        notes=tuple(note % {"row": row + 1} for row in footer),
        codebook=grid.codebook,
    )


def _header_row(grid: Grid, filled: Indices, reading: Reading, is_list: bool) -> int:
    if given := reading.rows_with(RowRole.HEADING):
        return given[-1]
    if is_list or not reading.given.has_heading:
        return 0
    if number := 1 if grid.variables else find_heading(grid, filled, reading):
        reading.rows[number] = RowRole.HEADING
    return number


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
    # Under the headings 1, 2, 3, somebody may have answered just that.
    same = np.full(grid.height, not all(map(is_number, filter(None, grid.row(row)))))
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
