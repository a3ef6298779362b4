"""What every chart is described with."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from analysis.charts.markup import tag
from analysis.formatting import Shown, number
from common.undefined import Undefined

Value = float | Undefined | None
Format = Callable[[Shown], str]


def known(value: Value) -> float | None:
    """The value, if it can be drawn."""
    if value is None or isinstance(value, Undefined) or not math.isfinite(value):
        return None
    return float(value)


def all_known(values: Iterable[Value]) -> list[float]:
    return [value for value in map(known, values) if value is not None]


@dataclass(frozen=True)
class Chart(ABC):
    title: str
    """The accessible name. It is not drawn: the card has its own heading."""

    @abstractmethod
    def draw(self) -> Iterable[SafeString]: ...

    def __str__(self) -> SafeString:
        return tag("div", *self.draw(), class_=f"chart chart-{type(self).__name__.lower()}")

    def __html__(self) -> SafeString:
        return self.__str__()


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[Value]
    tone: str = ""
    dashed: bool = False
    strong: bool = False


@dataclass(frozen=True)
class Marker:
    """A line across the chart, such as the pass mark."""

    value: float
    label: str = ""
    tone: str = "text"


@dataclass(frozen=True)
class Band:
    """A shaded stretch of an axis."""

    low: float
    high: float
    label: str = ""
    tone: str = "muted"


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()

    def __call__(self, value: float) -> float:
        """How far along the value lies, in percent. One beyond an end stays at that end."""
        return min(max((value - self.low) / ((self.high - self.low) or 1), 0), 1) * 100


@dataclass(frozen=True)
class Axis:
    """An end that is not given follows the data, out to a round number."""

    label: str = ""
    low: float | None = None
    high: float | None = None
    format: Format = number
    whole: bool = False
    """Ticks fall on whole numbers only."""

    def scale(self, values: Iterable[Value], ticks: int = 5) -> Scale:
        data = all_known([*values, self.low, self.high]) or [0]
        low = min(data) if self.low is None else self.low
        high = max(data) if self.high is None else self.high
        if high <= low:
            high = low + max(1, abs(low))
        step = _round_step(high / ticks - low / ticks)
        if self.whole:
            step = max(step, 1)
        # The slack keeps 0.6 / 0.2 = 2.9999999999999996 from costing a tick.
        first, last = low / step, high / step
        if self.low is None:
            first = math.floor(first + 1e-9)
            low = first * step
        if self.high is None:
            last = math.ceil(last - 1e-9)
            high = last * step
        steps = range(math.ceil(first - 1e-9), math.floor(last + 1e-9) + 1)
        marks = (float(f"{each * step:.12g}") for each in steps)
        return Scale(low, high, [(mark, self.format(mark)) for mark in marks])


def _round_step(rough: float) -> float:
    power = 10.0 ** math.floor(math.log10(rough))
    return next(m * power for m in (1, 2, 5, 10) if m * power >= rough * 0.8)
