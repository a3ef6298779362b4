"""What the cells of a table of answers show, as evidence for a role."""

from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from tabular.column import Column
from tabular.numbers import is_number, numbers_in

Floats = NDArray[np.float64]

SAMPLE = 200
MOST_DISTINCT = 20_000  # Beyond this, reading a whole column is too slow for a mere check.


class Cells:
    def __init__(self, column: Column) -> None:
        self.column = column

    @cached_property
    def share_of_numbers(self) -> float:
        counts = dict(islice(self.column.counts.items(), SAMPLE))
        numbers = sum(count for cell, count in counts.items() if is_number(cell))
        return numbers / max(sum(counts.values()), 1)

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a row holds none."""
        if len(self.column.values) > MOST_DISTINCT or not self.share_of_numbers:
            return np.full(len(self.column), np.nan)
        return numbers_in(self.column)


def rounds_to(value: float, cell: str, number: float) -> bool:
    """Whether a cell that reads as `number` could be `value`, to the decimals that it shows."""
    digits = cell.rstrip("% ").replace(",", ".").partition(".")[2]
    shown = number / 100 if cell.endswith("%") and abs(value) <= 1 else number
    margin = 0.51 * 10.0 ** -min(len(digits), 6) if digits or shown != number else 1e-9
    return abs(value - shown) <= margin * (0.01 if shown != number else 1)


def is_whole(numbers: Floats) -> bool:
    return not np.nansum(numbers % 1)
