"""A column keeps each distinct cell once, so that work on text is done once per distinct cell."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabular import limits

Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

BATCH_BYTES = 1_500_000
FEWEST_ROWS = 100
PADDING = " \t\r\n\u00a0\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`. The values are distinct and all used; "" is a blank."""

    values: list[str]
    codes: Indices

    @classmethod
    def of(cls, values: Iterable[str], codes: Indices) -> "Column":
        """Build a column from values that may repeat."""
        distinct: dict[str, int] = {}
        recoded = _numbered(values, distinct)
        return cls(list(distinct), recoded[codes])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each value other than a blank occurs."""
        counts = dict(zip(self.values, np.bincount(self.codes).tolist(), strict=True))
        counts.pop("", None)
        return counts

    @property
    def filled(self) -> Mask:
        return self.where(bool)

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.fromiter(map(test, self.values), bool, len(self.values))[self.codes]

    def first_row_of(self, value: str) -> int:
        return int(np.argmax(self.codes == self.values.index(value)))

    def map(self, change: Callable[[str], str]) -> "Column":
        return Column.of(map(change, self.values), self.codes)

    def take(self, rows: Indices | Mask) -> "Column":
        codes = self.codes[rows]
        used = np.zeros(len(self.values), bool)
        used[codes] = True
        values = [value for value, kept in zip(self.values, used.tolist(), strict=True) if kept]
        return Column(values, (np.cumsum(used) - 1).astype(codes.dtype)[codes])

    def pairs(self, other: "Column") -> tuple[list[tuple[str, str]], Indices]:
        """The distinct pairs of cells that share a row, and each row's pair."""
        size = len(other.values)
        found, codes = np.unique(
            self.codes.astype(np.int64) * size + other.codes, return_inverse=True
        )
        return [(self.values[p // size], other.values[p % size]) for p in found.tolist()], codes

    def joined(self, other: "Column", separator: str) -> "Column":
        pairs, codes = self.pairs(other)
        return Column.of((separator.join(filter(None, pair)) for pair in pairs), codes)


def tidy(cell: str) -> str:
    """Drop stray padding, and the NUL character that PostgreSQL cannot store.

    The stored fingerprints of imports are of tidy cells, so tidying more would make them differ.
    """
    cell = cell.replace("\0", "")
    if "\r" in cell:  # One character is found several times as fast as two.
        cell = cell.replace("\r\n", "\n")
    return unicodedata.normalize("NFC", cell.strip(PADDING))


def to_columns(rows: Iterable[Sequence[str]]) -> list[Column]:
    """Turn rows into tidy columns, a batch at a time. Short rows end in blanks."""
    rows = iter(rows)
    columns: list[_Growing] = []
    height, at_once = 0, FEWEST_ROWS
    while batch := list(islice(rows, at_once)):
        width = max(len(columns), *map(len, batch), 1)
        limits.check_shape(height + len(batch), width)
        while len(columns) < width:
            columns.append(_Growing())
            columns[-1].add([""] * height)
        cells: list[str] = []  # Row after row, so that a column is a slice.
        for row in batch:
            cells += row
            if len(row) < width:
                cells += [""] * (width - len(row))
        size = sum(column.add(cells[index::width]) for index, column in enumerate(columns))
        height += len(batch)
        at_once = max(BATCH_BYTES * len(batch) // size, FEWEST_ROWS)
    return [columns.pop(0).finished() for _ in range(len(columns))]


class _Growing:
    """A column being read. Only its distinct cells outlive their batch."""

    def __init__(self) -> None:
        self.distinct: dict[str, int] = {}
        self.codes: list[Indices] = []

    def add(self, cells: list[str]) -> int:
        """Returns roughly how many bytes the cells take."""
        untidy: dict[str, int] = defaultdict(count().__next__)  # Numbers each as it is first met.
        places = np.fromiter(map(untidy.__getitem__, cells), np.intp, len(cells))
        self.codes.append(_numbered(map(tidy, untidy), self.distinct)[places])
        return places.nbytes + sum(map(len, untidy))

    def finished(self) -> Column:
        return Column(list(self.distinct), np.concatenate(self.codes))


def _numbered(values: Iterable[str], distinct: dict[str, int]) -> Indices:
    """Each value's place in `distinct`, which gains those that are new."""
    places = [distinct.setdefault(value, len(distinct)) for value in values]
    return np.array(places, np.min_scalar_type(len(distinct)))
