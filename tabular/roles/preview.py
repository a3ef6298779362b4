"""A table with the role of each row and column, for `common/table_roles.html`."""

import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from tabular.errors import shorten
from tabular.grid import Grid
from tabular.roles import FIELD, ColumnRole, Reading, RowRole

Names = Mapping[str, StrOrPromise]

ROW_NAMES: Names = {
    RowRole.DATA: _("Person"),
    RowRole.HEADING: _("Headings"),
    RowRole.TEXTS: _("Question texts"),
    RowRole.KEY: _("Answer key"),
    RowRole.POINTS: _("Points"),
    RowRole.SUMMARY: _("Summary"),
    RowRole.SKIP: _("Left out"),
}
COLUMN_NAMES: Names = {
    ColumnRole.DATA: _("Question"),
    ColumnRole.ID: _("Name or ID"),
    ColumnRole.TOTAL: _("Total"),
    ColumnRole.DETAIL: _("Other detail"),
    ColumnRole.SKIP: _("Left out"),
}
AROUND_A_LIST: Names = {role: ROW_NAMES[role] for role in (RowRole.HEADING, RowRole.SKIP)}
FIRST_ROWS, LAST_ROWS, MOST_ROWS, MOST_CELLS = 8, 3, 40, 4000
MOST_COLUMNS = 500
MOST_DOUBTS = 6


def posted_roles(posted: Mapping[str, object], rows: Names, columns: Names) -> dict[str, str]:
    """The roles in a form. A button named `role`, such as "row-4=key", has the last word."""
    pressed, _equals, choice = str(posted.get("role", "")).partition("=")
    roles = {name: str(posted[name]) for name in posted} | {pressed: choice}
    return {
        name: role
        for name, role in roles.items()
        if (match := FIELD.fullmatch(name)) and role in (rows if match[1] == "row" else columns)
    }


def roles_for(
    grid: Grid, posted: Mapping[str, object], rows: Names, columns: Names
) -> dict[str, str]:
    """For a form that posts its table too: roles given for another table are dropped."""
    return posted_roles(posted, rows, columns) if posted.get("table") == digest(grid) else {}


def digest(grid: Grid) -> str:
    checksum = 0
    for column in grid.columns:
        checksum = zlib.crc32("\0".join(column.values).encode() + column.codes.tobytes(), checksum)
    return str(checksum)


@dataclass(frozen=True)
class Line:
    """A row or a column. Its `options` are (value, label, selected); "" keeps what was found."""

    name: str
    number: int
    role: str
    label: StrOrPromise
    options: list[tuple[str, StrOrPromise, bool]]
    in_doubt: bool
    cells: list[tuple[str, bool]] = field(default_factory=list)  # The text; whether it is unused.
    follows_gap: bool = False


@dataclass
class Preview:
    grid: Grid
    reading: Reading
    row_names: Names
    column_names: Names
    wanted_row: str = ""  # As typed into "Show row".
    # Rows that are left out for a reason that no role overrules.
    fixed_rows: Collection[int] = ()
    fixed_columns: Collection[int] = ()  # Read together with others, so they take no role.
    unused_columns: Collection[str] = (ColumnRole.SKIP,)
    prefix: str = ""  # For its fields, in a form that has two tables.

    @cached_property
    def digest(self) -> str:
        return digest(self.grid)

    @cached_property
    def questions(self) -> list[tuple[str, dict[str, StrOrPromise]]]:
        """The first doubts, each with the values and labels of the buttons that settle it."""
        asked = []
        for doubt in self.reading.doubts[:MOST_DOUBTS]:
            names = self.row_names if doubt.axis == "row" else self.column_names
            roles = [role for role in doubt.choices if role in names]
            asked.append((doubt.message, {f"{doubt.name}={role}": names[role] for role in roles}))
        return asked

    @cached_property
    def columns(self) -> list[Line]:
        width, given = len(self.grid.columns), self.reading.given.along("column")
        shown = {*range(1, MOST_COLUMNS + 1), *given}
        return [
            Line(f"column-{number}", number, "", "", [], in_doubt=False)
            if number in self.fixed_columns
            else self._line("column", number, self.reading.columns.get(number, ColumnRole.SKIP))
            for number in sorted(shown)
            if number <= width
        ]

    @cached_property
    def rows(self) -> list[Line]:
        unused = [bool(self.column_names) and c.role in self.unused_columns for c in self.columns]
        lines, previous = [], 0
        for number in self._shown_rows():
            cells = [self.grid.columns[column.number - 1][number - 1] for column in self.columns]
            usual = RowRole.DATA if any(cells) else RowRole.SKIP
            role = (
                RowRole.SKIP if number in self.fixed_rows else self.reading.rows.get(number, usual)
            )
            shown = [
                (shorten(c) if len(c) > 40 else c, u) for c, u in zip(cells, unused, strict=True)
            ]
            lines.append(self._line("row", number, role, shown, number > previous + 1))
            previous = number
        return lines

    @property
    def leaves_out_a_column(self) -> bool:
        return bool(self.reading.columns_with(ColumnRole.SKIP))

    @property
    def hidden_rows(self) -> int:
        return self.grid.height - len(self.rows)

    @property
    def hidden_columns(self) -> int:
        return len(self.grid.columns) - len(self.columns)

    def _shown_rows(self) -> list[int]:
        """Every row of a short table. Of a long one, its ends and the rows that are special."""
        height, reading = self.grid.height, self.reading
        most = max(FIRST_ROWS, min(MOST_ROWS, MOST_CELLS // max(len(self.grid.columns), 1)))
        if height <= most:
            return list(range(1, height + 1))
        wanted = self.wanted_row.strip()
        chosen = {
            *reading.given.along("row"),  # One that is not in the form would lose its role.
            *(doubt.number for doubt in reading.doubts[:MOST_DOUBTS] if doubt.axis == "row"),
            *([int(wanted)] if wanted.isdecimal() and len(wanted) < 9 else []),
        }
        ends = [*range(1, FIRST_ROWS + 1), *range(height - LAST_ROWS + 1, height + 1)]
        special = sorted(reading.rows, key=lambda number: reading.rows[number] == RowRole.SKIP)
        shown = [*chosen, *special[: most // 2], *ends]
        return sorted({number for number in shown if 1 <= number <= height})

    def _line(
        self,
        axis: str,
        number: int,
        role: str,
        cells: list[tuple[str, bool]] | None = None,
        follows_gap: bool = False,
    ) -> Line:
        name, names = f"{axis}-{number}", self.row_names if axis == "row" else self.column_names
        role = role if role in names else "skip"
        in_doubt, is_given = name in self._in_doubt, name in self.reading.given.roles
        options: list[tuple[str, StrOrPromise, bool]] = []
        if in_doubt:
            options = [("", _("Choose…"), True), *((r, names[r], False) for r in names)]
        elif is_given:
            options = [*((r, names[r], r == role) for r in names), ("", _("Work it out"), False)]
        elif axis == "column" or number not in self.fixed_rows:
            options = [("" if r == role else r, names[r], r == role) for r in names]
        label = names.get(role, "")
        return Line(name, number, role, label, options, in_doubt, cells or [], follows_gap)

    @cached_property
    def _in_doubt(self) -> set[str]:
        return {doubt.name for doubt in self.reading.doubts}
