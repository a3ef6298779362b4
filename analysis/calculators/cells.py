"""Turning pasted text into rows of cells, and cells into numbers."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tabular.numbers import parse_number

MAX_CHARACTERS = 500_000
MAX_ROWS = 20_000
MAX_COLUMNS = 500
MAX_CELLS = 250_000
LARGEST = 10**12

_EITHER = re.compile(r"[+−-]?[1-9]\d{0,2}[.,]\d{3}")
_SPELLINGS = {"true": 1.0, "false": 0.0}


def split(text: str) -> dict[int, list[str]]:
    """The rows that hold anything, keyed by their row number in the paste."""
    if len(text) > MAX_CHARACTERS:
        raise _too_large()
    text = "\n".join(_visible(text).splitlines())
    if hint := re.match(r"sep=(.)\n", text):  # Excel's first line, naming the separator.
        text = text[hint.end() - 1 :]
    delimiter = _delimiter(text)
    if delimiter == " ":
        text = "\n".join(line.strip() for line in text.split("\n"))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: dict[int, list[str]] = {}
    number = width = 0
    try:
        for number, row in enumerate(reader, 1):
            cells = [cell.strip() for cell in row]
            if any(cells):
                rows[number], width = cells, max(width, len(cells))
            if len(rows) > MAX_ROWS or width > MAX_COLUMNS or len(rows) * width > MAX_CELLS:
                raise _too_large()
    except csv.Error:
        raise ValidationError(
            _("Row %(row)s has a quotation mark that is not closed, or a cell that is too long."),
            params={"row": number + 1},
        ) from None
    return rows


def _visible(text: str) -> str:
    """Without zero-width marks, and with full-width digits and special spaces made plain."""
    text = unicodedata.normalize("NFKC", text)
    return re.sub("[\ufeff\u200b\u200e\u200f]", "", text)


def _delimiter(text: str) -> str:
    """The separator that most lines have. A title may hold any of them."""
    lines = [line for line in text.split("\n", 200)[:200] if line.strip()]

    def usual(pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for line in lines) >= len(lines)

    for delimiter in "\t;|":
        if usual(re.escape(delimiter)):
            return delimiter
    # "1,5 2,5" is two numbers with decimal commas, but "Student 1,0,1" is three cells.
    spaced = usual(r"^(\S*[^\d,\s]\S* +)?[-−\d,.]*\d +[-−]?\d") and not usual(r",[^\s,]*,|,\s")
    return "," if usual(",") and not spaced else " "


def _too_large() -> ValidationError:
    return ValidationError(
        _(
            "This is too much to paste: the limits are %(rows)s rows, %(columns)s columns, "
            "%(cells)s cells and %(characters)s characters. Import it as a survey instead."
        ),
        params={
            "rows": f"{MAX_ROWS:,}",
            "columns": MAX_COLUMNS,
            "cells": f"{MAX_CELLS:,}",
            "characters": f"{MAX_CHARACTERS:,}",
        },
    )


def number(cell: str) -> float | None:
    """The cell's value, taking a lone comma or point as the decimal mark."""
    if cell.casefold() in _SPELLINGS:
        return _SPELLINGS[cell.casefold()]
    cell = cell.removeprefix("'")  # A spreadsheet's mark for a number kept as text.
    try:
        value = parse_number(cell.replace(",", ".") if _EITHER.fullmatch(cell) else cell)
    except ValidationError:
        return None
    return value if abs(value) <= LARGEST else None


def doubtful(cells: Collection[str], *, counts: bool) -> dict[str, float | None]:
    """Settle cells such as 1,520, which may be thousands or decimals. None where nothing can.

    Counts are whole, so there the mark separates thousands, unless every cell has three decimals.
    Among scores a point is a decimal mark; a comma is one only if another cell proves it.
    """
    either = {cell for cell in cells if _EITHER.fullmatch(cell)}
    if counts:
        if all(re.search(r"[.,]000$", cell) for cell in cells if cell):
            return {}
        return {cell: number(re.sub("[.,]", "", cell)) for cell in either}
    if any("," in cell for cell in cells if cell not in either):
        return dict.fromkeys(cell for cell in either if "." in cell)
    return dict.fromkeys(cell for cell in either if "," in cell)
