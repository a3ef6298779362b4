"""Common factors of a correlation matrix, by maximum likelihood."""

import math
from dataclasses import dataclass

import numpy as np

from analysis.stats.arrays import Floats
from common.undefined import Undefined

# Factors that explain all but this much of an item have collapsed onto it (a Heywood case).
LEAST_UNIQUENESS = 0.005
FLOOR = math.log(LEAST_UNIQUENESS)
MOST_STEPS = 100
UNSETTLED = Undefined("The calculation did not settle on one solution. Try fewer factors.")


@dataclass(frozen=True, eq=False)
class FactorFit:
    """`loadings` is items × factors, unrotated. `collapsed` lists the Heywood cases."""

    loadings: Floats
    communalities: Floats
    collapsed: list[int]


class _Trial:
    """The best loadings for given log uniquenesses follow from one eigendecomposition."""

    def __init__(self, correlations: Floats, count: int, logs: Floats) -> None:
        self.logs, self.scale = logs, np.exp(logs / 2)
        values, vectors = np.linalg.eigh(correlations / np.outer(self.scale, self.scale))
        cut = len(values) - min(count, int((values > 1).sum()))
        self.rest, self.rest_vectors = values[:cut], vectors[:, :cut]
        self.kept, self.kept_vectors = values[cut:], vectors[:, cut:]
        # The discrepancy, less the log determinant of the correlations, which may be infinite.
        self.misfit = float(logs.sum() + self.rest.sum() + (np.log(self.kept) + 1).sum())
        self.slope: Floats = self.rest_vectors**2 @ (1 - self.rest)

    def curvature(self) -> Floats:
        rest, vectors = self.rest, self.rest_vectors
        total: Floats = ((vectors * rest) @ vectors.T) * (vectors @ vectors.T)
        for value, vector in zip(self.kept, self.kept_vectors.T, strict=True):
            weights = (1 - rest) * (rest + value) / (value - rest).clip(1e-9)
            total += ((vectors * weights) @ vectors.T) * np.outer(vector, vector)
        return total

    def loadings(self) -> Floats:
        rising: Floats = self.scale[:, None] * self.kept_vectors * np.sqrt(self.kept - 1)
        return rising[:, ::-1]


def fit_factors(correlations: Floats, count: int) -> FactorFit | Undefined:
    """Newton's method on the log uniquenesses, from Jöreskog's starting values."""
    items = len(correlations)
    unexplained = 1 / np.linalg.inv(correlations + 1e-9 * np.eye(items)).diagonal()
    start = np.log(((1 - count / items / 2) * unexplained).clip(LEAST_UNIQUENESS))
    trial = _Trial(correlations, count, start.clip(FLOOR))
    for _ in range(MOST_STEPS):
        free = (trial.logs > FLOOR + 1e-9) | (trial.slope < 0)
        if np.abs(trial.slope[free]).max(initial=0) < 1e-8:
            if len(trial.kept) < count:
                break
            collapsed = np.flatnonzero(~free).tolist()
            return FactorFit(trial.loadings(), 1 - trial.scale**2, collapsed)
        # Where the surface curves the wrong way, taking its size alone still leads downhill.
        values, vectors = np.linalg.eigh(trial.curvature()[np.ix_(free, free)])
        step = np.zeros(items)
        step[free] = vectors @ (trial.slope[free] @ vectors / np.abs(values).clip(1e-6))
        step /= max(1, np.abs(step).max())
        for halvings in range(20):
            following = _Trial(correlations, count, (trial.logs - step / 2**halvings).clip(FLOOR))
            if following.misfit <= trial.misfit + 1e-11:
                break
        else:
            break
        trial = following
    return UNSETTLED


def most_factors(items: int) -> int:
    """The most that leave no more unknowns than there are correlations (Ledermann's bound)."""
    return int((2 * items + 1 - math.sqrt(8 * items + 1)) / 2)
