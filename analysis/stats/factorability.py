"""Whether a correlation matrix can be factored, and into how many factors."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dimensions:
    eigenvalues: list[float]
    chance: list[float]
    count: int
