"""Cohen's kappa for two raters."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from analysis.stats.estimate import Estimate, Interval
from common.undefined import Figure, Undefined

Weighting = Literal["unweighted", "linear", "quadratic"]
WEIGHTINGS: tuple[Weighting, ...] = ("unweighted", "linear", "quadratic")

NO_PAIRS = Undefined("No entry has been rated twice.")
NO_VARIATION = Undefined("Every rating is the same, so agreement cannot be told apart from chance.")


@dataclass(frozen=True)
class Kappa(Estimate):
    """`observed` and `chance` are weighted shares; `p` tests kappa = 0, two-sided."""

    observed: float
    chance: float
    se_under_null: Figure
    p: Figure


def cohen_kappa(counts: ArrayLike, weighting: Weighting = "unweighted") -> Kappa | Undefined:
    """κ = (observed − chance) / (1 − chance) for a square table (Cohen 1960, 1968).

    With d = |i − j| / (k − 1) over all k categories, used or not, a cell's weight is 1 on the
    diagonal and otherwise 0, 1 − d (linear) or 1 − d² (quadratic). The standard errors are the
    large-sample ones of Fleiss, Cohen and Everitt (1969); the interval is κ ± 1.96 SE, kept
    within ±1. Undefined for an empty table, and when both raters used one and the same category.
    Where that SE is 0, as with perfect agreement, the interval would claim certainty from any
    number of entries, so there is none.
    """
    table = np.asarray(counts, dtype=float)
    n = table.sum()
    if not n:
        return NO_PAIRS
    if table.diagonal().max() == n:
        return NO_VARIATION

    steps = np.arange(len(table))
    distances = np.abs(steps[:, None] - steps) / steps[-1]
    penalties = {"unweighted": distances > 0, "linear": distances, "quadratic": distances**2}
    weights = 1.0 - penalties[weighting]
    first, second = table.sum(axis=1) / n, table.sum(axis=0) / n
    by_chance = np.outer(first, second)
    observed, chance = float((weights * table).sum() / n), float((weights * by_chance).sum())
    kappa = (observed - chance) / (1 - chance)

    def standard_error(shares: ArrayLike, kappa: float) -> float:
        influence = weights - np.add.outer(weights @ second, first @ weights) * (1 - kappa)
        deviations = influence - (kappa - chance * (1 - kappa))
        variance = float((deviations**2 * shares).sum())
        return float(np.sqrt(variance / n)) / (1 - chance) if variance > 1e-24 else 0.0

    se, null_se = standard_error(table / n, kappa), standard_error(by_chance, 0)
    margin = float(ndtri(0.975)) * se
    too_regular = Undefined("The ratings are too regular for the large-sample formula.")
    return Kappa(
        value=kappa,
        se=se,
        interval=Interval(max(-1.0, kappa - margin), min(1.0, kappa + margin))
        if se
        else too_regular,
        observed=observed,
        chance=chance,
        se_under_null=null_se,
        p=2 * float(ndtr(-abs(kappa) / null_se)) if null_se else too_regular,
    )
