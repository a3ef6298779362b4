from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from analysis.charts.bars import segment
from analysis.charts.markup import at, ink, legend, numbers, tag
from analysis.charts.ordered import ordered_tones
from analysis.charts.parts import Chart, Scale
from analysis.charts.rows import rows
from analysis.formatting import DASH, number


@dataclass(frozen=True)
class Spread:
    """How one set of people answered one question."""

    label: str
    counts: Sequence[int]
    """One for each of the chart's answers, or none if they cannot be shown."""
    figures: Sequence[str] = ()
    """One for each of the chart's columns."""
    heading: str = ""
    """Stands once above the neighbouring rows that share it."""
    note: str = ""

    @property
    def shares(self) -> list[float]:
        total = sum(self.counts)
        return [count / total for count in self.counts] if total else []

    @property
    def start(self) -> float:
        """Where its bar begins, with the middle of the answers at 0."""
        shares = self.shares
        half, has_middle = divmod(len(shares), 2)
        return -sum(shares[:half]) - (shares[half] / 2 if has_middle else 0)


@dataclass(frozen=True)
class DivergingBars(Chart):
    """Low answers run left from a centre line and high ones right. A middle one lies across it."""

    answers: Sequence[str]
    """From the lowest to the highest."""
    spreads: Sequence[Spread]
    columns: Sequence[str] = ()

    @property
    def tones(self) -> list[str]:
        return ordered_tones(len(self.answers))

    @property
    def scale(self) -> Scale:
        """In shares, just wide enough for every bar."""
        starts = [spread.start for spread in self.spreads if spread.shares] or [-0.5]
        return Scale(min(starts), max(starts) + 1)

    def draw(self) -> Iterator[SafeString]:
        tones = self.tones
        yield legend(zip(self.answers, map(ink, tones), strict=True))
        yield rows(self.title, self._rows(self.scale, tones))
        yield numbers(self.title, ["", *self.answers], map(self._counts, self.spreads))

    def _rows(self, scale: Scale, tones: list[str]) -> Iterator[SafeString]:
        names = (tag("th", name, scope="col", class_="chart-value") for name in self.columns)
        yield tag("tr", tag("td"), tag("td", aria_hidden="true"), *names, class_="chart-columns")
        middle = at(scale(0))
        centre = tag("line", x1=middle, x2=middle, y1=-4, y2=24, class_="chart-baseline")
        heading = ""
        for spread in self.spreads:
            if spread.heading != heading:
                heading = spread.heading
                above = tag("th", tag("bdi", heading), colspan=len(self.columns) + 2)
                yield tag("tr", above, class_="chart-group")
            note = tag("small", " ", spread.note) if spread.note else ""
            strip = tag("svg", centre, *self._segments(spread, scale, tones))
            yield tag(
                "tr",
                tag("th", tag("bdi", spread.label, note), scope="row"),
                tag("td", strip, class_="chart-strip", aria_hidden="true"),
                *(tag("td", figure, class_="chart-value") for figure in spread.figures),
            )

    def _segments(self, spread: Spread, scale: Scale, tones: list[str]) -> Iterator[SafeString]:
        start = spread.start
        parts = zip(self.answers, spread.counts, spread.shares, tones, strict=False)
        for answer, count, share, tone in parts:
            yield from segment(scale(start), scale(start + share), ink(tone), answer, count, share)
            start += share

    def _counts(self, spread: Spread) -> list[str]:
        name = f"{spread.heading}: {spread.label}" if spread.heading else spread.label
        return [name, *(list(map(number, spread.counts)) or [DASH] * len(self.answers))]
