"""Formatted Excel sheets in which text stays text and nothing is cut silently.

book = Book()
sheet = book.sheet("Scores", widths=[24, 10], freeze="A2")
sheet.heading(["Name", "Percent"])
sheet.row(["=1+1", Styled(0.75, PERCENT)])
book.save(path)
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import IO

import numpy as np
from django.utils.translation import gettext as _
from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter

from common.undefined import Undefined

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767
MAX_SHEET_NAME = 31

PERCENT = "0.0%"
TWO_DECIMALS = "0.00"
THREE_DECIMALS = "0.000"
HEADING_COLOUR = "E8ECF4"

Value = str | float | Decimal | date | np.integer | np.floating | Undefined | None

# XML cannot hold these. The file format spells them _x000B_, so that spelling is escaped too.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_BOLD = Font(name="Calibri", size=11, bold=True)
_HEADING_FILL = PatternFill("solid", start_color=HEADING_COLOUR)
_HEADING_BORDER = Border(bottom=Side("thin", color="8892A6"))
_WRAPPED = Alignment(wrap_text=True, vertical="top")


class TooLargeError(ValueError):
    """Something does not fit in an Excel sheet. The message says what, for the user."""


@dataclass(frozen=True)
class Styled:
    """A value with its look. `fill` is a colour such as "E3F4E8"."""

    value: Value
    number_format: str | None = None
    bold: bool = False
    fill: str | None = None
    wrap: bool = False


class Sheet:
    """Rows are written once, from the top down. Made by `Book.sheet`."""

    def __init__(self, book: Workbook, name: str, widths: Sequence[float], freeze: str | None):
        self._sheet = book.create_sheet(name)
        self._sheet.freeze_panes = freeze
        for column, width in enumerate(widths[:MAX_COLUMNS], 1):
            self._sheet.column_dimensions[get_column_letter(column)].width = width
        self._rows = 0

    def heading(self, values: Iterable[Value]) -> None:
        cells = [self._cell(Styled(value, bold=True, wrap=True)) for value in values]
        for cell in cells:
            cell.fill, cell.border = _HEADING_FILL, _HEADING_BORDER
        self._append(cells)

    def row(self, values: Iterable[Value | Styled] = ()) -> None:
        """An `Undefined` is written as a dash, and None or NaN as an empty cell."""
        self._append([self._cell(v if isinstance(v, Styled) else Styled(v)) for v in values])

    def _append(self, cells: list[Cell]) -> None:
        self._rows += 1
        check_size(self._rows, len(cells))
        self._sheet.append(cells)

    def _cell(self, styled: Styled) -> Cell:
        value = _storable(styled.value)
        cell = WriteOnlyCell(self._sheet)
        if isinstance(value, str):
            # Past openpyxl's setter, which cuts long text and takes "=1+1" for a formula.
            cell._value, cell.data_type = escape(value), "s"  # type: ignore[attr-defined]
        else:
            cell.value = value
        if styled.number_format:
            cell.number_format = styled.number_format
        if styled.bold:
            cell.font = _BOLD
        if styled.fill:
            cell.fill = PatternFill("solid", start_color=styled.fill)
        if styled.wrap:
            cell.alignment = _WRAPPED
        return cell


class Book:
    def __init__(self) -> None:
        self._book = Workbook(write_only=True)

    def sheet(self, name: str, widths: Sequence[float] = (), freeze: str | None = None) -> Sheet:
        """Add a sheet. `freeze` names the first cell that scrolls, such as "B2"."""
        return Sheet(self._book, sheet_name(name, self._book.sheetnames), widths, freeze)

    def save(self, target: Path | IO[bytes]) -> None:
        self._book.save(target)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise TooLargeError(
            _("An Excel sheet holds 1,048,576 rows and 16,384 columns. CSV has no limit.")
        )


def check_length(text: str) -> None:
    if len(text.encode("utf-16-le", "surrogatepass")) > 2 * MAX_CHARACTERS:
        raise TooLargeError(
            _("An Excel cell holds 32,767 characters, and “%s…” is longer. CSV has no limit.")
            % text[:30]
        )


def escape(text: str) -> str:
    """The text as the file format spells it. Excel shows the original characters."""
    check_length(text)
    return _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def sheet_name(wanted: str, taken: Iterable[str]) -> str:
    """A legal name, unlike any of `taken` in any letter case."""
    legal = "".join(c if c.isprintable() and c not in "\\/?*[]:" else " " for c in wanted)
    used = {name.casefold() for name in taken} | {"history"}  # Excel keeps that one for itself.
    copy, suffix = 1, ""
    while True:
        name = (legal.strip("' ")[: MAX_SHEET_NAME - len(suffix)].strip("' ") or "Sheet") + suffix
        if name.casefold() not in used:
            return name
        copy += 1
        suffix = f" ({copy})"


def fitted_width(texts: Iterable[str], least: int = 10, most: int = 50) -> int:
    """A column width, in characters, that shows the longest of the texts."""
    return min(most, max([least, *(len(text) + 2 for text in texts)]))


def _storable(value: Value) -> str | float | Decimal | date | None:
    if isinstance(value, np.generic):
        return _storable(value.item())
    if isinstance(value, Undefined):
        return "–"
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)  # Excel has no time zones: this is the wall time.
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, int) and abs(value) >= 10**15:
        return str(value)  # Excel would round it.
    return value
