"""Several raters' ratings of the same entries, brought onto one scale."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from analysis.stats.many_raters import Level, Ratings
from surveys.table.storage import Floats
from tabular.numbers import plain

# Numbers with more steps than this from lowest to highest are not also read as categories.
MOST_STEPS = 20
MOST_CATEGORIES = 1000


class Doubt(StrEnum):
    """Why the order of the categories cannot be relied on."""

    GUESSED = "guessed"
    CONFLICTING = "conflicting"
    RETIRED = "retired"


@dataclass(frozen=True)
class Panel:
    """A row of `ratings` for each entry. With `categories`, `scale` holds their rising values."""

    raters: list[str]
    ratings: Ratings
    numbers: NDArray[np.integer]
    level: Level
    categories: list[str] = field(default_factory=list)
    scale: Floats = field(default_factory=lambda: np.empty(0))
    # Whether the values are numbers that were given, and not just places in a list.
    is_numeric: bool = True
    doubt: Doubt | None = None

    def positions(self) -> NDArray[np.intp]:
        """Each rating's place among the categories, from 1; 0 where it is missing."""
        # NaN sorts after every value, and so wraps round to 0.
        return (np.searchsorted(self.scale, self.ratings) + 1) % (len(self.scale) + 1)

    def label(self, rating: float) -> str:
        if np.isnan(rating):
            return ""
        if not self.categories:
            return plain(rating)
        return self.categories[int(np.flatnonzero(self.scale == rating)[0])]


def of_numbers(
    raters: Sequence[str],
    columns: Sequence[Floats],
    numbers: NDArray[np.integer],
    level: Level = "interval",
) -> Panel:
    """Points or measurements, a column for each rater, with NaN for a missing rating."""
    # Rescaling marks to the question's points can leave equal ones differing by a rounding error.
    ratings = np.array(columns, dtype=float).T.round(9)
    panel = Panel(list(raters), ratings, numbers, level)
    distinct = np.unique(ratings[~np.isnan(ratings)])
    scale = _even_steps(distinct)
    if scale is None and level == "nominal" and len(distinct) <= MOST_CATEGORIES:
        scale = distinct
    if scale is None:
        return panel
    return replace(panel, categories=[plain(value) for value in scale.tolist()], scale=scale)


def _even_steps(distinct: Floats) -> Floats | None:
    """Every whole, half or quarter point in the range, since weights count the unused ones too."""
    if not len(distinct) or np.abs(distinct).max() > 1e9:
        return None
    for step in (1, 0.5, 0.25):
        if not (distinct % step).any() and np.ptp(distinct) <= MOST_STEPS * step:
            return np.arange(distinct[0], distinct[-1] + step, step, dtype=float)
    return None
