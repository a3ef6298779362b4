"""Differential item functioning: is a question harder for one group, at equal overall score?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtrc, ndtri

from analysis.stats.arrays import Floats, Integers, Mask
from analysis.stats.significance import SIGNIFICANCE
from common.undefined import Figure, Undefined

EtsClass = Literal["A", "B", "C"]

DELTA_PER_LOG_ODDS = -2.35


@dataclass(frozen=True)
class Strata:
    """Counts of `people` (groups × number right) and of those `right` (items × the same)."""

    people: Floats
    right: Floats


@dataclass(frozen=True)
class MantelHaenszel:
    """`chi_square` and `p` have the continuity correction. A negative delta is harder for focal."""

    odds_ratio: Figure
    odds_ratio_interval: tuple[float, float] | Undefined
    delta: Figure
    delta_interval: tuple[float, float] | Undefined
    chi_square: float
    p: float
    harder_for_focal: bool
    ets_class: EtsClass


def stratify(right: Mask, group: Integers, groups: int) -> Strata:
    """Count by group (numbered from 0) and number right, the studied item included."""
    levels = right.shape[1] + 1
    cell = group.astype(np.intp) * levels + right.sum(axis=1, dtype=np.int32)
    people = np.bincount(cell, minlength=groups * levels).astype(np.float64)
    counts = np.array([np.bincount(cell, column, groups * levels) for column in right.T], float)
    return Strata(people.reshape(groups, levels), counts.reshape(levels - 1, groups, levels))


def mantel_haenszel(strata: Strata, item: int, focal: int) -> MantelHaenszel | Undefined:
    """Compare one group with all the others on one item (Holland and Thayer, 1988).

    With a, b the reference group's right and wrong counts in a stratum of n, and c, d the focal
    group's, the odds ratio is Σ(ad/n) / Σ(bc/n) and delta is −2.35 times its log. The interval is
    that of Robins, Breslow and Greenland (1986). As in R, the continuity correction is skipped
    when the deviation is under 0.5. Strata of one person are dropped; there is no purification.

    Undefined when no stratum holds both groups and both outcomes. When either sum is 0 the test
    stands, but the odds ratio and delta are undefined.
    """
    kept = strata.people.sum(axis=0) > 1
    people, right = strata.people[:, kept], strata.right[item][:, kept]
    n, all_right = people.sum(axis=0), right.sum(axis=0)
    c, d = right[focal], people[focal] - right[focal]
    a, b = all_right - c, n - all_right - d

    variance = ((a + b) * (c + d) * (a + c) * (b + d) / (n**2 * (n - 1))).sum()
    if variance == 0:
        return Undefined(
            "People with the same score either all answered alike or are all in one group."
        )
    for_reference, for_focal = a * d / n, b * c / n
    r, s = float(for_reference.sum()), float(for_focal.sum())
    deviation = abs(r - s)
    chi_square = float((deviation - 0.5 if deviation >= 0.5 else deviation) ** 2 / variance)
    p = float(chdtrc(1, chi_square))
    if r == 0 or s == 0:
        unbounded = Undefined("Every difference favours one group, so its size has no estimate.")
        ets_class: EtsClass = "C" if p < SIGNIFICANCE else "A"
        return MantelHaenszel(
            unbounded, unbounded, unbounded, unbounded, chi_square, p, r > s, ets_class
        )

    share = for_reference / r + for_focal / s
    log_se = float(np.sqrt((share * ((a + d) / r + (b + c) / s) / n).sum() / 2))
    log_odds, margin = float(np.log(r / s)), float(ndtri(0.975)) * log_se
    low, high = log_odds - margin, log_odds + margin
    delta = DELTA_PER_LOG_ODDS * log_odds
    return MantelHaenszel(
        odds_ratio=r / s,
        odds_ratio_interval=(float(np.exp(low)), float(np.exp(high))),
        delta=delta,
        delta_interval=(DELTA_PER_LOG_ODDS * high, DELTA_PER_LOG_ODDS * low),
        chi_square=chi_square,
        p=p,
        harder_for_focal=r > s,
        ets_class=classify(delta, -DELTA_PER_LOG_ODDS * log_se, p),
    )


def classify(delta: float, delta_se: float, p: float) -> EtsClass:
    """The ETS rule (Zwick, 2012): A is negligible, B moderate, C large."""
    if p >= SIGNIFICANCE or abs(delta) < 1:
        return "A"
    above_one = (abs(delta) - 1) / delta_se > ndtri(1 - SIGNIFICANCE)
    return "C" if abs(delta) >= 1.5 and above_one else "B"
