"""Turning factors so that each item loads on as few of them as it can."""

from dataclasses import dataclass

import numpy as np

from analysis.stats.arrays import Floats
from analysis.stats.factor_fit import UNSETTLED
from common.undefined import Undefined

RANDOM_STARTS = 2
MOST_STEPS = 2000


@dataclass(frozen=True, eq=False)
class Rotated:
    """The pattern (items × factors), the factors' correlations, and each one's share of the
    items' variance. The largest factor is first, and each one's loadings sum to more than 0.
    """

    loadings: Floats
    correlations: Floats
    shares: Floats


class _Turn:
    """Axes of unit length, the loadings on them, and how far those are from simple."""

    def __init__(self, unrotated: Floats, axes: Floats) -> None:
        self.axes = axes = axes / np.sqrt((axes * axes).sum(axis=0))
        inverse = np.linalg.inv(axes)
        self.loadings = loadings = unrotated @ inverse.T
        squares = loadings * loadings
        pull = loadings * (squares.sum(axis=1, keepdims=True) - squares)
        self.complexity = float(np.vdot(loadings, pull)) / 4
        slope = -(loadings.T @ pull @ inverse).T
        self.slope = slope - axes * (axes * slope).sum(axis=0)


def oblimin(unrotated: Floats) -> Rotated | Undefined:
    """Direct oblimin (γ = 0) without Kaiser normalisation.

    The criterion can have local minima, so a few seeded starts are tried beside the given axes.
    """
    items, count = unrotated.shape
    drawn = np.random.default_rng(0).standard_normal((RANDOM_STARTS, count, count))
    ends = (_descend(unrotated, axes) for axes in [np.eye(count), *np.linalg.qr(drawn).Q])
    best = min(filter(None, ends), key=lambda turn: turn.complexity, default=None)
    if best is None:
        return UNSETTLED
    signs = np.where(best.loadings.sum(axis=0) < 0, -1, 1)
    loadings, axes = best.loadings * signs, best.axes * signs
    correlations = axes.T @ axes
    np.fill_diagonal(correlations, 1)
    shares = (correlations * (loadings.T @ loadings)).sum(axis=0) / items
    order = np.argsort(-shares, kind="stable")
    return Rotated(loadings[:, order], correlations[np.ix_(order, order)], shares[order])


def _descend(unrotated: Floats, axes: Floats) -> _Turn | None:
    """Gradient projection (Jennrich, 2002), with Barzilai and Borwein's step lengths."""
    turn, length = _Turn(unrotated, axes), 1.0
    for _ in range(MOST_STEPS):
        steepness = float(np.vdot(turn.slope, turn.slope))
        if steepness < 1e-11:
            return turn
        following = _Turn(unrotated, turn.axes - length * turn.slope)
        if turn.complexity - following.complexity < 1e-4 * length * steepness:
            length /= 2
            continue
        moved, change = following.axes - turn.axes, following.slope - turn.slope
        bend = float(np.vdot(moved, change))
        turn, length = following, bend / float(np.vdot(change, change)) if bend > 0 else 2 * length
    return None
