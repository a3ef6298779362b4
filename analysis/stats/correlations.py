"""Pearson's correlations, each among the people who have both values."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, ndtri

from analysis.stats.arrays import Floats, Integers
from analysis.stats.pairwise import pairwise

# Fisher's interval divides by n − 3.
FEWEST_PEOPLE = 4


@dataclass(frozen=True, eq=False)
class Correlations:
    """Square matrices. All but `people` are NaN for too few people, or a value that is constant."""

    people: Integers
    r: Floats
    lower: Floats
    upper: Floats
    p: Floats


def correlate(values: Floats) -> Correlations:
    """`values` is people × measures, with NaN for none. The 95% interval is by Fisher's z, and
    p by Student's t.
    """
    given = ~np.isnan(values)
    summary = pairwise(np.where(given, values, 0), given)
    spreads = np.sqrt(summary.variances * summary.variances.T)
    n = np.where((summary.counts >= FEWEST_PEOPLE) & (spreads > 0), summary.counts, np.nan)
    r = (summary.covariance / np.where(np.isnan(n), np.nan, spreads)).clip(-1, 1)
    # Adding on Fisher's scale, in a form that also holds at r = ±1.
    margin = np.tanh(ndtri(0.975) / np.sqrt(n - 3))
    lower, upper = (r - margin) / (1 - r * margin), (r + margin) / (1 + r * margin)
    p = betainc(n / 2 - 1, 0.5, 1 - r**2)
    return Correlations(summary.counts.astype(np.int64), r, lower, upper, p)
