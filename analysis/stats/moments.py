"""Means and covariances of item scores: the one pass over the data that most figures need."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.stats.arrays import Floats, Points

# Rows taken at a time: few enough to stay in the processor's cache.
CHUNK = 4096
# Whole numbers this small have a chunk's sums of products within 2²⁴, where single precision is
# exact and twice as fast.
LARGEST_EXACT = 64
# A sum of covariances this small, next to the variances in it, is rounding error.
NEGLIGIBLE = 1e-11


@dataclass(frozen=True, eq=False)
class Moments:
    """The items' means and sample covariances (divisor n − 1; all 0 below two respondents)."""

    respondents: int
    means: Floats
    covariance: Floats

    @property
    def items(self) -> int:
        return len(self.means)

    @property
    def variances(self) -> Floats:
        return self.covariance.diagonal()

    @property
    def total_variance(self) -> float:
        """The variance of the total score: exactly 0 when everybody has the same total."""
        variance = float(self.covariance.sum())
        return variance if variance > NEGLIGIBLE * self.variances.sum() else 0.0

    def of_items(self, positions: Sequence[int] | NDArray[np.intp]) -> "Moments":
        chosen = np.asarray(positions, dtype=np.intp)
        return Moments(self.respondents, self.means[chosen], self.covariance[chosen][:, chosen])

    def reversing(self, positions: Sequence[int]) -> "Moments":
        """With these items' scores negated."""
        signs = np.ones(self.items)
        signs[list(positions)] = -1
        covariance = self.covariance * np.outer(signs, signs)
        return Moments(self.respondents, self.means * signs, covariance)

    def varying(self) -> "Moments":
        """Without the items on which everybody has the same score."""
        return self.of_items(np.flatnonzero(self.variances))

    def standardised(self) -> "Moments":
        """The varying items as z scores, so that `covariance` holds their correlations."""
        varying = self.varying()
        sds = np.sqrt(varying.variances)
        return Moments(self.respondents, 0 * sds, varying.covariance / np.outer(sds, sds))


def moments(scores: Points) -> Moments:
    """Summarise a respondents × items matrix without copying it.

    Small whole numbers are summed exactly. Any others are taken relative to the first
    respondent's, which keeps large values precise and makes a constant item's variance exactly 0.
    """
    respondents, items = scores.shape
    sums, products = np.zeros(items), np.zeros((items, items))
    if respondents == 0:
        return Moments(0, sums, products)
    is_small = (
        scores.dtype == np.int8
        and max(int(scores.max(initial=0)), -int(scores.min(initial=0))) <= LARGEST_EXACT
    )
    origin = np.zeros(items) if is_small else scores[0].astype(np.float64)
    for start in range(0, respondents, CHUNK):
        chunk = scores[start : start + CHUNK]
        shifted = chunk.astype(np.float32) if is_small else chunk - origin
        sums += np.ones(len(shifted), shifted.dtype) @ shifted
        products += shifted.T @ shifted
    # Dividing last keeps whole numbers exact until then.
    covariance = (respondents * products - np.outer(sums, sums)) / respondents
    covariance /= max(respondents - 1, 1)
    return Moments(respondents, origin + sums / respondents, covariance)
