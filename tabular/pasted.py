"""A small table of numbers, pasted from a spreadsheet, a terminal or a document."""

from collections import Counter

import numpy as np
from django.utils.translation import gettext as _

from tabular.column import to_columns
from tabular.delimited import SEPARATORS, best_separator, fit, split, without_separator_line
from tabular.errors import UnreadableError
from tabular.grid import Grid
from tabular.numbers import is_number

CHARACTERS = 500_000
ROWS = 20_000
COLUMNS = 500
CELLS = 250_000
CELL_CHARACTERS = 1_000
PLAINLY = str.maketrans("\u00a0\u3000", "  ", "\ufeff\u200b\u200e\u200f")


def read_pasted(text: str, separator: str = "") -> Grid:
    """Unlike a file, a paste may have bars or spaces between its cells."""
    if len(text) > CHARACTERS:
        raise _too_large()
    text, declared = without_separator_line(text.translate(PLAINLY).rstrip("\r\n"))
    separator = SEPARATORS.get(separator) or declared or _separator(text)
    rows: list[list[str]] = []
    width = 0
    for row in split(text, separator):
        rows.append(row)
        width = max(width, len(row))
        if len(rows) > ROWS or width > COLUMNS or len(rows) * width > CELLS:
            raise _too_large()
        if max(map(len, row), default=0) > CELL_CHARACTERS:
            raise UnreadableError(
                _("Row %(row)s has a cell of more than %(limit)s characters.")
                % {"row": len(rows), "limit": f"{CELL_CHARACTERS:,}"}
            )
    _restore_corner(rows)
    return Grid(to_columns(rows), "", separator, np.array([len(row) for row in rows]))


def _separator(text: str) -> str:
    """Spaces come last, as names hold them. But "1,5 2,5" is two numbers, not three cells."""
    best = best_separator(text, "\t;|,")
    usual, spaced = fit(text, best), fit(text, " ")
    is_spaced = not usual.width or (best == "," and spaced.numbers > usual.numbers)
    return " " if spaced.width and is_spaced else best


def _restore_corner(rows: list[list[str]]) -> None:
    """R prints no heading above the row names, and spaces cannot show an empty cell."""
    filled = [row for row in rows if any(row)]
    if len(filled) < 2:
        return
    width = Counter(map(len, reversed(filled))).most_common(1)[0][0]
    start = next(at for at, row in enumerate(filled) if len(row) == width)
    if start and len(heading := filled[start - 1]) == width - 1 > 1:
        labels = [row[0] for row in filled[start:]]
        is_heading = heading == labels or not any(map(is_number, heading))
        if is_heading and any(map(is_number, filled[start][1:])):
            heading.insert(0, "")


def _too_large() -> UnreadableError:
    return UnreadableError(
        _(
            "This is too much to paste: the limits are %(rows)s rows, %(columns)s columns, "
            "%(cells)s cells and %(characters)s characters. Import it as a survey instead."
        )
        % {
            "rows": f"{ROWS:,}",
            "columns": COLUMNS,
            "cells": f"{CELLS:,}",
            "characters": f"{CHARACTERS:,}",
        }
    )
