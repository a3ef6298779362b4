"""CSV and TSV files."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
from django.utils.translation import gettext as _

from tabular import limits
from tabular.column import to_columns
from tabular.errors import UnreadableError
from tabular.grid import Grid
from tabular.text import decode, lines

SEPARATORS = "\t;,"  # A tie goes to the one least likely to occur inside a cell.
SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|])"?[,;\t ]*(?=[\r\n])', re.I)
SAMPLE_CHARACTERS = 500_000
SAMPLE_ROWS = 200


def read_delimited(data: bytes, encoding: str = "") -> Grid:
    text, encoding = decode(data, encoding)
    if '"' not in text:
        limits.check_shape(text.count("\n"), 1)
    if declared := SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda tried: _fit(text[:SAMPLE_CHARACTERS], tried))
    widths = array("I")

    def measured() -> Iterator[list[str]]:
        try:
            for row in _rows(lines(text), separator):
                widths.append(len(row))
                yield row
        except csv.Error:
            raise UnreadableError(
                _(
                    "Row %(row)s has a quotation mark that is not closed at the end of its "
                    "cell, or a cell of more than %(limit)s characters."
                )
                % {"row": len(widths) + 1, "limit": f"{csv.field_size_limit():,}"}
            ) from None

    columns = to_columns(measured())
    return Grid(columns, encoding, separator, np.array(widths))


def _rows(source: Iterable[str], separator: str) -> Iterator[list[str]]:
    # Strictly, or an unclosed quotation mark would swallow the rows after it.
    padded = re.compile(r'(?<=[^"])" +(?=[\r\n]*\Z)')
    trimmed = (padded.sub('"', line) if '" ' in line[-8:] else line for line in source)
    return csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)


def _fit(sample: str, separator: str) -> tuple[int, int]:
    """How many of the first rows this separator cuts into equally many cells, and how many."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for row in islice(_rows(lines(sample), separator), SAMPLE_ROWS):
            widths[len(row)] += 1
    tables = [(rows, width) for width, rows in widths.items() if width > 1]
    # Rows that it does not cut at all count against it: the file may have a single column.
    rows, width = max(tables, default=(0, 0))
    if not rows:
        return 0, -SEPARATORS.index(separator)
    return rows - (widths[1] if widths[1] > rows else 0), width
