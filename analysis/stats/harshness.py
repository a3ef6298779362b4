"""Whether a rater tends to rate above or below the others."""

from dataclasses import dataclass

import numpy as np

from analysis.stats.estimate import Estimate, Interval, t_estimate
from analysis.stats.many_raters import Ratings, ratings_per_entry
from common.undefined import Undefined


@dataclass(frozen=True)
class Leaning:
    """One rater against the mean of the others, on the entries that they share."""

    entries: int
    mean: float
    difference: Estimate
    lower: int
    higher: int

    @property
    def beyond_chance(self) -> bool:
        """Whether the interval excludes 0. A handful of entries that all differ alike do not."""
        interval = self.difference.interval
        if not isinstance(interval, Interval) or self.lower + self.higher < 6:
            return False
        return interval.lower > 0 or interval.upper < 0


def leanings(ratings: Ratings) -> list[Leaning | Undefined]:
    """For each rater, the mean of (own rating − the others' mean rating), with a t interval.

    Comparing within entries keeps a rater who happened to get weak entries from looking harsh.
    Undefined for a rater who shares no entry with another.
    """
    given, totals = ratings_per_entry(ratings), np.nansum(ratings, axis=1)
    found: list[Leaning | Undefined] = []
    for column in ratings.T:
        shared = ~np.isnan(column) & (given > 1)
        own = column[shared]
        if not len(own):
            found.append(Undefined("This rater shares no entry with another."))
            continue
        gaps = own - (totals[shared] - own) / (given[shared] - 1)
        gaps[np.abs(gaps) <= 1e-12 * np.abs(own).max()] = 0  # Equal but for rounding.
        sd = float(gaps.std(ddof=min(1, len(own) - 1)))
        found.append(
            Leaning(
                entries=len(own),
                mean=float(own.mean()),
                difference=t_estimate(float(gaps.mean()), sd, len(own)),
                lower=int((gaps < 0).sum()),
                higher=int((gaps > 0).sum()),
            )
        )
    return found
