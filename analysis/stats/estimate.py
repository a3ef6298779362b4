from dataclasses import dataclass

from scipy.special import stdtrit

from common.undefined import Figure, Undefined


@dataclass(frozen=True)
class Interval:
    """A 95% confidence interval."""

    lower: float
    upper: float


@dataclass(frozen=True)
class Estimate:
    """A figure with its standard error and 95% interval."""

    value: float
    se: Figure
    interval: Interval | Undefined


def limits(interval: Interval | Undefined | None) -> tuple[float | None, float | None]:
    return (interval.lower, interval.upper) if isinstance(interval, Interval) else (None, None)


def t_estimate(value: float, sd: float, n: int) -> Estimate:
    """A mean of n values with sample SD `sd`: SE = sd / √n, interval by Student's t on n − 1."""
    if n < 2:
        single = Undefined("One value has no spread.")
        return Estimate(value, single, single)
    se = sd / n**0.5
    margin = float(stdtrit(n - 1, 0.975)) * se
    return Estimate(value, se, Interval(value - margin, value + margin))
