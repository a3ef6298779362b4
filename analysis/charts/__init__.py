"""Charts drawn on the server. Each is a frozen dataclass that renders with `{{ chart }}`."""

from analysis.charts.bars import Bar, Bars, GroupedBars, StackedBars
from analysis.charts.diverging import DivergingBars, Spread
from analysis.charts.heatmap import Heatmap, heat_class
from analysis.charts.histogram import Histogram, MirroredHistogram
from analysis.charts.intervals import Gauge, Interval, Intervals
from analysis.charts.lines import Lines
from analysis.charts.ordered import ordered_tones, rating_tones
from analysis.charts.parts import Axis, Band, Chart, Marker, Series
from analysis.charts.scatter import Point, Scatter, Zone

__all__ = [
    "Axis", "Band", "Bar", "Bars", "Chart", "DivergingBars", "Gauge", "GroupedBars", "Heatmap",
    "Histogram", "Interval", "Intervals", "Lines", "Marker", "MirroredHistogram", "Point",
    "Scatter", "Series", "Spread", "StackedBars", "Zone", "heat_class", "ordered_tones",
    "rating_tones",
]  # fmt: skip
