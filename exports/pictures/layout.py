"""The parts of a chart, one below another, as a browser would lay them out."""

from collections.abc import Iterator

from bs4 import Tag

from analysis.charts.markup import tag
from exports.pictures.lettering import LINE, NOT_IN_XML, label, width_of, words_in, wrapped
from exports.pictures.marks import drawing
from exports.pictures.picture import WIDTH, Layer, Picture
from exports.pictures.rows import table_layers
from exports.pictures.styles import classes, pixels, style_of, token

# Room around a drawing for the ticks and captions that stand outside it.
ABOVE, BELOW, BESIDE = 20, 24, 16
SWATCH, KEY_GAP = 20, 14
# Paper is dearer than a screen.
PLOT_SHRINK = 0.8


def picture_of(chart: Tag) -> Picture:
    # A page sets an interval apart from its figure by size and colour.
    for aside in chart.select(".chart-value small"):
        if (words := words_in(aside)) and not words.startswith("("):
            aside.string = f"({words})"
    named = chart.select_one("[aria-label]")
    title = NOT_IN_XML.sub(" ", str(named["aria-label"])) if named else ""
    return Picture(title, list(_layers(chart)))


def _layers(parent: Tag) -> Iterator[Layer]:
    for part in parent.find_all(True, recursive=False):
        if part.name == "details":
            continue
        if "chart-plot" in classes(part):
            yield _plot(part)
        elif "chart-legend" in classes(part):
            yield from _legend(part)
        elif part.name == "svg":
            height = pixels(style_of(part).get("height", "1rem"))
            marks = drawing(part, BESIDE, ABOVE, WIDTH - 2 * BESIDE, height)
            yield Layer(ABOVE + height + BELOW, [marks])
        elif part.name == "table":
            yield from table_layers(part)
        elif part.find(["svg", "table"]):
            yield from _layers(part)
        else:
            for line in wrapped(words_in(part), WIDTH):
                yield Layer(LINE, [label(line, WIDTH / 2, 0, token("text-muted"), "middle")])


def _plot(plot: Tag) -> Layer:
    y_name, widest_tick, x_name = map(words_in, plot.find_all("span", recursive=False))
    (svg,) = plot.find_all("svg", recursive=False)
    height = pixels(style_of(svg)["height"]) * PLOT_SHRINK
    left, top = width_of(widest_tick) + 10, ABOVE + LINE * bool(y_name)
    width, bottom = WIDTH - left - BESIDE, top + height + BELOW
    marks = [
        label(y_name, 0, 0, token("text-muted")),
        drawing(svg, left, top, width, height),
        label(x_name, left + width / 2, bottom, token("text-muted"), "middle"),
    ]
    return Layer(bottom + LINE * bool(x_name), marks, keeps_with_next=True)


def _legend(legend: Tag) -> Iterator[Layer]:
    marks: list[str] = []
    left = 0.0
    for key in legend.find_all("li"):
        bold = "chart-strong" in classes(key)
        for place, line in enumerate(wrapped(words_in(key), WIDTH - SWATCH, bold)):
            width = SWATCH + width_of(line, bold)
            if marks and (place or left + width > WIDTH):
                yield Layer(LINE + 4, marks, keeps_with_next=True)
                marks, left = [], 0
            if not place:
                marks.append(_swatch(key, round(left, 1)))
            marks.append(label(line, left + SWATCH, 4, token("text-muted"), bold=bold))
            left += width + KEY_GAP
    yield Layer(LINE + 8, marks)


def _swatch(key: Tag, left: float) -> str:
    colour, names = style_of(key).get("--ink"), classes(key)
    if "chart-key-line" in names:
        dashes = "4 2" if "chart-dashed" in names else None
        ends = {"x1": left, "x2": left + 16, "y1": 11, "y2": 11}
        return tag("line", **ends, stroke=colour, stroke_width=2, stroke_dasharray=dashes)
    opacity = 0.3 if {"chart-key-band", "chart-faint"} & {*names} else None
    return tag("rect", x=left + 5, y=6, width=10, height=10, rx=2, fill=colour, opacity=opacity)
