"""CSV and TSV files."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tabular import limits
from tabular.column import to_columns
from tabular.errors import UnreadableError
from tabular.grid import Grid
from tabular.numbers import is_number
from tabular.text import decode, lines, lines_in

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
SEPARATOR_CHOICES = [
    ("", gettext_lazy("Automatic")),
    ("tab", gettext_lazy("Tab")),
    ("semicolon", gettext_lazy("Semicolon")),
    ("comma", gettext_lazy("Comma")),
    ("bar", gettext_lazy("Vertical bar")),
    ("space", gettext_lazy("Spaces")),
]
USUAL = "\t;,"  # A tie goes to the one least likely to occur inside a cell.
SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|])"?[,;\t ]*(?=[\r\n])', re.I)
LINE = re.compile(r"[^\r\n]*(\r\n?|\n)|.+")
SAMPLE_CHARACTERS = 500_000
SAMPLE_ROWS = 200


def read_delimited(data: bytes, encoding: str = "", separator: str = "") -> Grid:
    """`separator` is one of the names in `SEPARATORS`, or empty to work it out."""
    text, encoding = decode(data, encoding)
    if '"' not in text:
        limits.check_shape(text.count("\n"), 1)
    text, declared = without_separator_line(text)
    separator = SEPARATORS.get(separator) or declared or best_separator(text, USUAL)
    # The text can be four times the size of the file, so the rows are read from the bytes. Only
    # the first line differs, by a byte-order mark or by Excel's "sep=".
    source = chain(_first_line(text), islice(lines_in(data, encoding), 1, None))
    del text
    widths, rows = array("I"), _counted(_rows(source, separator))

    def measured() -> Iterator[list[str]]:
        for row in rows:
            widths.append(len(row))
            yield row

    columns = to_columns(measured())
    return Grid(columns, encoding, separator, np.array(widths))


def _first_line(text: str) -> list[str]:
    line = LINE.match(text)
    return [line[0]] if line else []


def without_separator_line(text: str) -> tuple[str, str]:
    """The text without what Excel's first line says, and the separator that it names."""
    declared = SEPARATOR_LINE.match(text)
    return (text[declared.end() :], declared[1]) if declared else (text, "")


def split(text: str, separator: str) -> Iterator[list[str]]:
    return _counted(_rows(lines(text), separator))


def _counted(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """The same rows, with the number of any that cannot be read."""
    count = 0
    try:
        for row in rows:
            count += 1
            yield row
    except csv.Error:
        raise UnreadableError(
            _(
                "Row %(row)s has a quotation mark that is not closed at the end of its "
                "cell, or a cell of more than %(limit)s characters."
            )
            % {"row": count + 1, "limit": f"{csv.field_size_limit():,}"}
        ) from None


def _rows(source: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        source = map(str.strip, source)
    # Strictly, or an unclosed quotation mark would swallow the rows after it.
    padded = re.compile(r'(?<=[^"])" +(?=[\r\n]*\Z)')
    trimmed = (padded.sub('"', line) if '" ' in line[-8:] else line for line in source)
    return csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)


def best_separator(text: str, candidates: str) -> str:
    return max(candidates, key=lambda separator: fit(text, separator))


class Fit(NamedTuple):
    """How well a separator cuts the first rows. Each field settles ties in the one before."""

    # A share of the rows, not a count: a wrong separator also cuts cells at their line breaks.
    evenness: float = 0
    numbers: float = 0  # The share of cells that are numbers: 1,5;2,5 is two of them.
    width: int = 0


def fit(text: str, separator: str) -> Fit:
    rows: list[list[str]] = []
    source, failed = _rows(lines(text[:SAMPLE_CHARACTERS]), separator), False
    try:
        rows.extend(islice(filter(None, source), SAMPLE_ROWS))
    except csv.Error:
        failed = True
    widths = Counter(map(len, rows))
    alike, width = max(((n, width) for width, n in widths.items() if width > 1), default=(0, 0))
    if alike < widths[1] or not alike:  # The file may have a single column.
        return Fit()
    cells = [cell for row in rows[-5:] for cell in row[:50]]
    evenness = (alike + len(rows) - widths[1]) / (len(rows) + failed)
    return Fit(evenness, sum(map(is_number, cells)) / len(cells), width)
