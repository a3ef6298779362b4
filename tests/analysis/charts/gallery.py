"""One example of every chart, with `text` in each place where a user's words can stand."""

from analysis import charts as c
from analysis.formatting import percent
from common.undefined import Undefined


def gallery(text):
    series = [
        c.Series(text, [0.2, 0.4, 0.6, 0.8, 0.95], strong=True, tone="good"),
        c.Series("B", [0.5, 0.4, None, 0.1, 0.05]),
        c.Series("C", [0.3, 0.2, 0.15, 0.1, 0], dashed=True),
    ]
    bands = ["Lowest", "Low", "Middle", "High", "Highest"]
    counts = [0, 1, 4, 9, 15, 28, 41, 36, 22, 8]
    edges = [n - 0.5 for n in range(11)]
    mark = c.Marker(6.5, text)
    scale = [
        c.Band(0, 0.7, "Questionable", "bad"),
        c.Band(0.7, 0.8, text, "warn"),
        c.Band(0.8, 0.9, "Good", "good"),
        c.Band(0.9, 1, "Excellent", "good"),
    ]
    bars = [
        c.Bar(text, 0.62, tone="good", note="✓ Key"),
        c.Bar("Apologise, then offer to put the matter right at once", 0.3),
        c.Bar("Never", Undefined("Nobody answered.")),
    ]
    points = [c.Point(n / 13, n * 7 % 10 / 15, f"Q{n}") for n in range(2, 13)]
    return [
        c.Bars(text, bars, percent, high=1, marker=c.Marker(0.5, text)),
        c.GroupedBars(text, bands[:2], [c.Series(text, [3, 5]), c.Series("B", [4, 1])]),
        c.StackedBars(text, bands, series),
        c.DivergingBars(
            text,
            [text, "Neither", "Agree"],
            [c.Spread(text, [2, 3, 9], [text, "14"], text, text), c.Spread("B", [], ["—", "—"])],
            [text, "n"],
        ),
        c.Histogram(text, edges, counts, c.Axis(text), markers=[mark], bands=[c.Band(5, 8, text)]),
        c.MirroredHistogram(
            text, edges, c.Series(text, counts), c.Series("Items", [1, 0, 2, 3, 1] * 2)
        ),
        c.Lines(text, bands, series, c.Axis(text), c.Axis(text, 0, 1, percent)),
        c.Scatter(
            text,
            [*points, c.Point(0.5, -0.1, text, "bad"), c.Point(1, None, "Q13")],
            c.Axis(text, 0, 1, percent),
            c.Axis(text),
            [c.Zone(text, "bad", y=(-1, 0.1))],
        ),
        c.Intervals(
            text,
            [c.Interval(text, 0.58, 0.42, 0.74), c.Interval("Linear", -0.1, -0.3, 0.2, tone="bad")],
            markers=[c.Marker(0, text)],
            bands=[c.Band(0.6, 1, text, "good")],
        ),
        c.Gauge(text, 0.688, scale, 0.63, 0.74, text="0.688"),
        c.Heatmap(text, [text, "Fail"], [text, "Fail"], [[40, 5], [0, 22]], diagonal=True),
    ]
