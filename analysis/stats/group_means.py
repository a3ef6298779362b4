"""Comparing the mean of a number across groups."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from analysis.stats.arrays import Floats, Integers
from analysis.stats.estimate import Interval, t_estimate
from common.undefined import Figure, Undefined


@dataclass(frozen=True)
class GroupMean:
    n: int
    mean: Figure
    sd: Figure
    interval: Interval | Undefined


@dataclass(frozen=True)
class WelchTest:
    f: float
    df1: int
    df2: float
    p: float
    groups: int


@dataclass(frozen=True)
class MeanComparison:
    n: int
    groups: list[GroupMean]
    eta_squared: Figure
    test: WelchTest | Undefined


def compare_means(values: Floats, groups: Integers, group_count: int) -> MeanComparison:
    """Each group's mean, sample SD and t interval, with Welch's one-way test and eta squared.

    Groups are numbered from 1. A 0 group or a NaN value drops the entry out.
    η² = between-group sum of squares / total sum of squares.
    """
    kept = (groups > 0) & ~np.isnan(values)
    values, index = values[kept], groups[kept].astype(np.intp) - 1
    sizes = np.bincount(index, minlength=group_count)
    # Measuring from a member of the group gives a constant group exactly no spread.
    origins = np.zeros(group_count)
    origins[index] = values
    offsets = values - origins[index]
    shifts = np.bincount(index, offsets, group_count) / np.maximum(sizes, 1)
    squares = np.bincount(index, (offsets - shifts[index]) ** 2, group_count)
    means, variances = origins + shifts, squares / np.maximum(sizes - 1, 1)

    eta_squared: Figure
    if np.count_nonzero(sizes) < 2:
        eta_squared = Undefined("Fewer than two groups have answers.")
    elif np.ptp(values) == 0:
        eta_squared = Undefined("Everybody gave the same value.")
    else:
        between = float(sizes @ (means - values.mean()) ** 2)
        eta_squared = between / (between + float(squares.sum()))

    testable = sizes > 1
    return MeanComparison(
        n=len(values),
        groups=list(map(_describe, sizes.tolist(), means.tolist(), variances.tolist())),
        eta_squared=eta_squared,
        test=_welch(sizes[testable], means[testable], variances[testable]),
    )


def _describe(n: int, mean: float, variance: float) -> GroupMean:
    if not n:
        nobody = Undefined("Nobody in this group answered.")
        return GroupMean(0, nobody, nobody, nobody)
    estimate = t_estimate(mean, variance**0.5, n)
    if n > 1 and not variance:
        # An interval of no width would claim certainty from as few as two people.
        return GroupMean(n, mean, 0.0, Undefined("Everybody in this group has the same value."))
    return GroupMean(n, mean, variance**0.5 if n > 1 else estimate.se, estimate.interval)


def _welch(sizes: NDArray[np.intp], means: Floats, variances: Floats) -> WelchTest | Undefined:
    """Welch (1951), which does not assume equal spreads. For two groups F is Welch's t squared."""
    k = len(sizes)
    if k < 2:
        return Undefined("The test needs two groups with at least two answers each.")
    if not variances.all():
        return Undefined("Everybody in one group has the same value, so the test cannot be made.")
    weights = sizes / variances
    shares = weights / weights.sum()
    spread = float(((1 - shares) ** 2 / (sizes - 1)).sum()) / (k**2 - 1)
    f = float(weights @ (means - shares @ means) ** 2) / ((k - 1) * (1 + 2 * (k - 2) * spread))
    df2 = 1 / (3 * spread)
    return WelchTest(f=f, df1=k - 1, df2=df2, p=float(fdtrc(k - 1, df2, f)), groups=k)
