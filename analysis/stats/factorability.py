"""Whether a correlation matrix can be factored, and into how many factors."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import chdtrc, ndtri

from analysis.stats.arrays import Floats

# Nearer than this to a perfect correlation, a difference is rounding error.
SINGULAR = 1e-8


@dataclass(frozen=True)
class Dimensions:
    eigenvalues: list[float]
    chance: list[float]
    count: int


@dataclass(frozen=True)
class Adequacy:
    overall: float
    items: list[float]


@dataclass(frozen=True)
class Sphericity:
    chi_square: float
    df: int
    p: float


def parallel_analysis(correlations: Floats, people: int) -> Dimensions:
    """Horn's (1965): components count until one is under the 95th percentile of chance."""
    eigenvalues = np.linalg.eigvalsh(correlations)[::-1].clip(0)
    chance = chance_eigenvalues(people, len(correlations), float(ndtri(0.95)))
    count = int((eigenvalues > chance).cumprod().sum())
    return Dimensions(eigenvalues.tolist(), chance.tolist(), count)


@lru_cache(maxsize=256)
def chance_eigenvalues(people: int, items: int, sds: float) -> Floats:
    """The mean plus `sds` SDs, over seeded correlation matrices of unrelated items.

    Bartlett's decomposition draws each matrix directly, at a cost independent of `people`.
    """
    rng = np.random.default_rng(0)
    draws = min(100, max(10, 2000 // items))
    roots = np.tril(rng.standard_normal((draws, items, items)), -1)
    diagonal = np.arange(items)
    roots[:, diagonal, diagonal] = np.sqrt(rng.chisquare(people - 1 - diagonal, (draws, items)))
    roots /= np.linalg.norm(roots, axis=2, keepdims=True)
    values = np.linalg.eigvalsh(roots @ roots.transpose(0, 2, 1))[:, ::-1]
    limit: Floats = values.mean(axis=0) + sds * values.std(axis=0, ddof=1)
    return limit


def kmo(correlations: Floats) -> Adequacy:
    """Kaiser, Meyer and Olkin's Σr² / (Σr² + Σq²), where q is a partial correlation.

    Without any correlation it is 0.5, which is also its limit as they all shrink.
    """
    inverse = np.linalg.inv(correlations)
    partial = inverse / np.sqrt(np.outer(inverse.diagonal(), inverse.diagonal()))
    others = 1 - np.eye(len(correlations))
    plain, left = ((each**2 * others).sum(axis=0) + 1e-20 for each in (correlations, partial))
    return Adequacy(float(plain.sum() / (plain + left).sum()), (plain / (plain + left)).tolist())


def bartlett(correlations: Floats, people: int) -> Sphericity:
    """Bartlett's test that no two items correlate."""
    items = len(correlations)
    weight = people - 1 - (2 * items + 5) / 6
    chi_square = max(0.0, -weight * float(np.linalg.slogdet(correlations).logabsdet))
    df = items * (items - 1) // 2
    return Sphericity(chi_square, df, float(chdtrc(df, chi_square)))


def copies(correlations: Floats) -> dict[int, int]:
    """Each item that correlates perfectly with an earlier one, and the first such."""
    firsts = (np.abs(correlations) > 1 - SINGULAR).argmax(axis=0).tolist()
    return {place: first for place, first in enumerate(firsts) if first != place}


def redundant(correlations: Floats) -> list[int]:
    """The items that are an exact weighted sum of others, as a total and its parts are."""
    values, vectors = np.linalg.eigh(correlations)
    weights = (vectors[:, values < SINGULAR] ** 2).sum(axis=1)
    return [int(place) for place in np.flatnonzero(weights > SINGULAR)]
