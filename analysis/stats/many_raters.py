"""Agreement among any number of raters, some of whose ratings may be missing.

Ratings are a float matrix, entries × raters, with NaN for a missing rating.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from analysis.stats.arrays import Floats
from analysis.stats.estimate import Estimate, Interval, t_estimate
from analysis.stats.kappa import NO_PAIRS, NO_VARIATION
from common.undefined import Figure, Undefined

Ratings = Floats
Level = Literal["nominal", "ordinal", "interval"]


def complete_entries(ratings: Ratings) -> Ratings:
    return ratings[~np.isnan(ratings).any(axis=1)]


def ratings_per_entry(ratings: Ratings) -> NDArray[np.intp]:
    return np.asarray((~np.isnan(ratings)).sum(axis=1))


def agreeing_share(ratings: Ratings) -> Floats:
    """For each entry, the share of its pairs of ratings that agree; 0 where it has no pair."""
    agreeing = np.zeros(len(ratings))
    for first, second in combinations(ratings.T, 2):
        agreeing += first == second
    given = ratings_per_entry(ratings)
    return agreeing / np.maximum(given * (given - 1) / 2, 1)


@dataclass(frozen=True)
class RawAgreement:
    """`pairwise` is over the entries rated at least twice, `unanimous` over the complete ones."""

    paired: int
    complete: int
    pairwise: Figure
    unanimous: Figure


def raw_agreement(ratings: Ratings) -> RawAgreement:
    """The mean share of agreeing pairs of raters, and the share of entries on which all agree."""
    shares, given = agreeing_share(ratings), ratings_per_entry(ratings)
    paired, complete = shares[given > 1], shares[given == ratings.shape[1]]
    return RawAgreement(
        paired=len(paired),
        complete=len(complete),
        pairwise=float(paired.mean()) if len(paired) else NO_PAIRS,
        unanimous=float((complete == 1).mean())
        if len(complete)
        else Undefined("No entry has been rated by every rater."),
    )


def mean_gap(ratings: Ratings) -> Figure:
    """The mean absolute difference over all pairs of ratings of the same entry."""
    total = pairs = 0.0
    for first, second in combinations(ratings.T, 2):
        gaps = np.abs(first - second)
        total, pairs = total + float(np.nansum(gaps)), pairs + int(np.isfinite(gaps).sum())
    return total / pairs if pairs else NO_PAIRS


def fleiss_kappa(ratings: Ratings) -> Figure:
    """κ = (pairwise agreement − Σ π²) / (1 − Σ π²), with π a category's mean share of an entry.

    On complete entries this is Fleiss (1971); with missing ratings it is Gwet's generalisation.
    Undefined without a pair of ratings, and when all ratings are the same.
    """
    observed = raw_agreement(ratings).pairwise
    if isinstance(observed, Undefined):
        return observed
    shares, _ = _category_shares(ratings)
    if len(shares) < 2:
        return NO_VARIATION
    chance = float(shares @ shares)
    return (observed - chance) / (1 - chance)


def gwet_ac1(ratings: Ratings, categories: int) -> Estimate | Undefined:
    """AC1 = (pairwise agreement − e) / (1 − e), with e = Σ π(1 − π) / (categories − 1).

    Gwet (2008). `categories` counts unused ones too. The SE is Gwet's linearised one, and the
    interval uses Student's t, kept within ±1. Undefined without a pair, or with one category.
    """
    ratings = ratings[ratings_per_entry(ratings) > 0]
    paired = ratings_per_entry(ratings) > 1
    if not paired.any():
        return NO_PAIRS
    if categories < 2:
        return NO_VARIATION
    shares, typicality = _category_shares(ratings)
    chance = float(shares @ (1 - shares)) / (categories - 1)
    parts = (agreeing_share(ratings) - chance * paired) / (1 - chance) / paired.mean()
    ac1 = float(parts.mean())
    parts -= 2 * (1 - ac1) * ((1 - typicality) / (categories - 1) - chance) / (1 - chance)
    estimate = t_estimate(ac1, float(parts.std(ddof=min(1, len(parts) - 1))), len(parts))
    if isinstance(estimate.interval, Undefined):
        return estimate
    if np.ptp(parts) < 1e-12:
        return Estimate(ac1, 0.0, Undefined("The entries are too alike to give an interval."))
    lower, upper = estimate.interval.lower, estimate.interval.upper
    return Estimate(ac1, estimate.se, Interval(max(-1.0, lower), min(1.0, upper)))


def _category_shares(ratings: Ratings) -> tuple[Floats, Floats]:
    """π for each category in use, and for each entry the mean π of the categories it was given."""
    entries, raters = np.nonzero(~np.isnan(ratings))
    values = ratings[entries, raters]
    categories = np.searchsorted(np.unique(values), values)
    weights = 1 / ratings_per_entry(ratings)[entries]
    shares = np.bincount(categories, weights) / weights.sum()
    return shares, np.bincount(entries, shares[categories] * weights).astype(float)


def krippendorff_alpha(ratings: Ratings, level: Level) -> Figure:
    """α = 1 − observed disagreement / expected disagreement, over entries rated at least twice.

    A pair within an entry of m ratings weighs 1 / (m − 1). Two ratings disagree by 0 or 1
    (nominal), by their squared difference (interval), or by the squared difference of their
    mid-ranks (ordinal), which equals Krippendorff's ordinal metric. Working from sums of squares
    needs no table of coincidences, so any number of distinct values is cheap.
    Undefined without a pair of ratings, and when all ratings are the same.
    """
    ratings = ratings[ratings_per_entry(ratings) > 1]
    if not len(ratings):
        return NO_PAIRS
    given, present = ratings_per_entry(ratings), ~np.isnan(ratings)
    distinct, counts = np.unique(ratings[present], return_counts=True)
    if len(distinct) < 2:
        return NO_VARIATION
    n = float(given.sum())

    if level == "nominal":
        observed = given @ (1 - agreeing_share(ratings)) / n
        return float(1 - observed * n * (n - 1) / (n**2 - counts @ counts))
    if level == "ordinal":
        midranks = counts.cumsum() - counts / 2
        ratings[present] = midranks[np.searchsorted(distinct, ratings[present])]
    within = given @ np.nanvar(ratings, axis=1, ddof=1) / n
    return float(1 - within / ratings[present].var(ddof=1))
