"""How far a mean moved between two occasions."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from analysis.stats.arrays import Floats
from analysis.stats.estimate import Interval
from common.undefined import Figure, Undefined

# A variance below this share of the mean square is rounding error.
NEGLIGIBLE = 1e-20
TOO_FEW = Undefined("This needs at least two values from each survey.")
NO_SPREAD = Undefined("The values do not vary.")


@dataclass(frozen=True)
class Change:
    n_before: int
    n_after: int
    before: Figure
    after: Figure
    difference: Figure
    interval: Interval | Undefined
    p: Figure
    effect_size: Figure
    retest_r: Figure


def paired_change(before: Floats, after: Floats) -> Change:
    """Student's paired t, on the people who have both values. NaN is no value.

    The effect size is the difference / √(mean of the two sample variances), and the retest
    correlation is Pearson's. If everybody moved alike there is no interval and no p.
    """
    differences = after - before
    if (gaps := np.isnan(differences)).any():
        kept = np.flatnonzero(~gaps)
        before, after, differences = before.take(kept), after.take(kept), differences.take(kept)
    if (n := len(differences)) < 2:
        return Change(n, n, *[TOO_FEW] * 7)
    (start, first), (end, second) = _moments(before), _moments(after)
    moved, spread = _moments(differences)
    retest: Figure = NO_SPREAD
    if first and second:
        retest = float(np.clip((first + second - spread) / (2 * (first * second) ** 0.5), -1, 1))
    test = _t_test(moved, spread / n, n - 1)
    return Change(n, n, start, end, moved, *test, _effect_size(moved, first, second), retest)


def unpaired_change(before: Floats, after: Floats) -> Change:
    """Welch's t, with Satterthwaite's degrees of freedom, and the same effect size as for pairs."""
    before, after = before[~np.isnan(before)], after[~np.isnan(after)]
    n, m = len(before), len(after)
    if min(n, m) < 2:
        return Change(n, m, *[TOO_FEW] * 7)
    (start, first), (end, second) = _moments(before), _moments(after)
    a, b, moved = first / n, second / m, end - start
    df = (a + b) ** 2 / (a**2 / (n - 1) + b**2 / (m - 1)) if a + b else 1
    retest = Undefined("A retest correlation needs people who are matched.")
    test = _t_test(moved, a + b, df)
    return Change(n, m, start, end, moved, *test, _effect_size(moved, first, second), retest)


def normalised_gain(change: Change, maximum: float) -> Figure:
    """Hake's (1998) gain of the means: (after − before) / (maximum − before)."""
    if isinstance(change.before, Undefined) or isinstance(change.difference, Undefined):
        return TOO_FEW
    if np.isclose(change.before, maximum):
        return Undefined("Everybody had full marks before, so there was nothing to gain.")
    return change.difference / (maximum - change.before)


def _moments(values: Floats) -> tuple[float, float]:
    """The mean and the sample variance."""
    mean = float(values.mean())
    offsets = values - mean
    variance = float(np.einsum("i,i", offsets, offsets)) / (len(values) - 1)
    return mean, variance if variance > NEGLIGIBLE * max(mean**2, 1) else 0.0


def _t_test(value: float, squared_error: float, df: float) -> tuple[Interval | Undefined, Figure]:
    if not squared_error:
        alike = Undefined("The change cannot be tested, because it is the same for everybody.")
        return alike, alike
    error = squared_error**0.5
    margin = float(stdtrit(df, 0.975)) * error
    return Interval(value - margin, value + margin), float(2 * stdtr(df, -abs(value) / error))


def _effect_size(difference: float, first: float, second: float) -> Figure:
    return difference / ((first + second) / 2) ** 0.5 if first + second else NO_SPREAD
