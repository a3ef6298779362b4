"""Upper, lower and in-between groups by total score, with ties shared."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.stats.arrays import Floats, Points
from analysis.stats.moments import CHUNK


@dataclass(frozen=True, eq=False)
class ScoreGroups:
    """Who belongs to which group, as strata of people who are all treated alike.

    `weights[group, stratum]` is the share of a group that one person of a stratum makes up.
    The groups are: everybody, the lower group, the upper group, then the bands, lowest first.
    """

    size: int
    strata: NDArray[np.uint8]
    weights: Floats


@dataclass(frozen=True, eq=False)
class UpperLower:
    difficulty: Floats
    lower: Floats
    upper: Floats

    @property
    def index(self) -> Floats:
        return self.upper - self.lower


@dataclass(frozen=True)
class Shares:
    """How many chose an option, and their share of each group."""

    count: int
    overall: float
    lower: float
    upper: float
    bands: list[float]


def score_groups(totals: Floats, bands: int) -> ScoreGroups:
    """Rank at least one person into the bottom and top 27% (Kelley, 1939) and equal bands.

    A group has 0.27 n places, rounded half up and at least one. People tied at a cut share the
    remaining places equally, so the order of the rows does not matter.
    """
    people = len(totals)
    size = max(1, (27 * people + 50) // 100)
    edges = np.linspace(0, people, bands + 1)
    starts = np.array([0, 0, people - size, *edges[:-1]])[:, None]
    ends = np.array([people, size, people, *edges[1:]])[:, None]

    totals = totals.round(9)  # 0.1 + 0.2 ties with 0.3.
    ranks = np.concatenate([starts, ends]).astype(np.intp).clip(max=people - 1)
    strata = np.zeros(people, dtype=np.uint8)
    for cut in np.unique(np.sort(totals)[ranks]):
        strata += totals >= cut
        strata += totals > cut

    counts = np.bincount(strata)
    last = counts.cumsum()
    places = (np.minimum(last, ends) - np.maximum(last - counts, starts)).clip(min=0)
    weights = places / counts.clip(min=1) / (ends - starts)
    return ScoreGroups(size, strata, weights)


def upper_lower(points: Points, maxima: Floats, groups: ScoreGroups) -> UpperLower:
    """Each item's mean credit: overall, in the lower group and in the upper group.

    Credit is points over the item's maximum. A penalised answer has none.
    """
    weights = groups.weights[:3].take(groups.strata, axis=1)
    earned, is_penalised = np.zeros((3, len(maxima))), points.min(initial=0) < 0
    for start in range(0, len(points), CHUNK):
        rows = slice(start, start + CHUNK)
        some = (points[rows].clip(0) if is_penalised else points[rows]).astype(np.float64)
        earned += [group @ some for group in weights[:, rows]]
    return UpperLower(*(earned / maxima).round(12))


def option_shares(
    choices: NDArray[np.generic], ids: list[int], groups: ScoreGroups
) -> list[Shares]:
    """The shares of people whose choice is each of `ids`. Ticks count as 1, and blanks as 0."""
    strata = groups.weights.shape[1]
    cells = np.multiply(choices, strata, dtype=np.int32)
    cells += groups.strata
    table = np.bincount(cells, minlength=(max(ids) + 1) * strata)
    counts = table[: (max(ids) + 1) * strata].reshape(-1, strata)[ids]
    shares = (counts @ groups.weights.T).round(12).tolist()
    return [
        Shares(count, overall, lower, upper, bands)
        for count, (overall, lower, upper, *bands) in zip(
            counts.sum(axis=1).tolist(), shares, strict=True
        )
    ]
