"""Moments of ratings with blanks among them, from everybody who answered each pair."""

import numpy as np

from analysis.stats.arrays import Floats
from analysis.stats.moments import NEGLIGIBLE, Moments
from analysis.stats.pairwise import pairwise
from common.undefined import Undefined

FEW_PAIRS = Undefined("Each pair of questions needs at least 2 people who answered both.")
PAIRS_CONFLICT = Undefined("Too few people answered the same questions for the pairs to agree.")


def pairwise_moments(ratings: Floats) -> Moments | Undefined:
    """From all available pairs, as R's `cov(use = "pairwise")`. A blank is NaN.

    Its number of respondents is that of the pair which the fewest people answered. Covariances from
    different people can be impossible together. It is undefined if they give the total a negative
    variance, or an item a correlation beyond ±1 with the rest, or alpha a value above 1.
    """
    given = ~np.isnan(ratings)
    if not given.any(axis=0).all():
        return FEW_PAIRS
    filled = np.where(given, ratings, 0)
    found = pairwise(filled, given)
    if found.counts.min() < 2:
        return FEW_PAIRS
    variances, total = found.covariance.diagonal(), found.covariance.sum()
    with_rest = found.covariance.sum(axis=1) - variances
    of_rest, slack = total - variances - 2 * with_rest, NEGLIGIBLE * variances.sum()
    is_possible = -slack <= total <= len(variances) * variances.sum() + slack
    if not is_possible or (with_rest**2 > variances * of_rest + slack).any():
        return PAIRS_CONFLICT
    means = filled.sum(axis=0) / found.counts.diagonal()
    return Moments(int(found.counts.min()), means, found.covariance)
