"""Charts that are tables: rows of words beside a strip of drawing, or tinted cells."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest

from bs4 import Tag

from analysis.charts.markup import tag
from exports.pictures.lettering import LINE, label, width_of, words_in, wrapped
from exports.pictures.marks import drawing
from exports.pictures.picture import WIDTH, Layer
from exports.pictures.styles import classes, pixels, style_of, token

PADDING = 5
WIDEST_NAME, WIDEST_FIGURE, WIDEST_HEADING = 270, 170, 64
NARROWEST_STRIP = 180


def table_layers(table: Tag) -> Iterator[Layer]:
    rows = [row.find_all(["th", "td"], recursive=False) for row in table.find_all("tr")]
    widths = _widths([row for row in rows if not _is_heading(row)])
    for row in rows:
        yield _row(row, [sum(widths)] if _is_heading(row) else widths)


def _is_heading(row: Sequence[Tag]) -> bool:
    return len(row) == 1


def _widths(rows: Sequence[Sequence[Tag]]) -> list[float]:
    """Words get the room that they need. The strips share the rest, or else the figures do."""
    columns = [[cell for cell in column if cell] for column in zip_longest(*rows)]
    widths = [
        max(_needed(cell, WIDEST_FIGURE if place else WIDEST_NAME) for cell in column)
        for place, column in enumerate(columns)
    ]
    strips = [place for place, column in enumerate(columns) if any(c.svg for c in column)]
    stretching = strips or range(1, len(columns))
    spare = max(WIDTH - sum(widths), NARROWEST_STRIP * len(strips))
    for place in stretching:
        widths[place] += spare / len(stretching)
    return widths


def _needed(cell: Tag, most: float) -> float:
    if cell.svg:
        return 0
    most = WIDEST_HEADING if cell.get("scope") == "col" else most
    return min(width_of(words_in(cell)) + 1, most) + 2 * PADDING


def _row(cells: Sequence[Tag], widths: Sequence[float]) -> Layer:
    is_heading = _is_heading(cells)
    texts = [
        [] if cell.svg else list(wrapped(words_in(cell), width - 2 * PADDING, is_heading))
        for cell, width in zip(cells, widths, strict=False)
    ]
    strips = [_strip_height(cell.svg) for cell in cells if cell.svg]
    height = max([LINE, *strips, *(len(lines) * LINE for lines in texts)]) + PADDING
    marks: list[str] = []
    lefts = accumulate(widths, initial=0.0)
    for cell, lines, left, width in zip(cells, texts, lefts, widths, strict=False):
        if cell.svg:
            strip = _strip_height(cell.svg)
            marks.append(drawing(cell.svg, left, (height - strip) / 2, width, strip))
            continue
        if "heat" in classes(cell):
            marks.append(_tint(cell, left, width, height))
        x, anchor = _alignment(cell, left, width)
        top = (height - len(lines) * LINE) / 2
        marks.extend(
            label(line, x, top + place * LINE, token("text"), anchor, is_heading)
            for place, line in enumerate(lines)
        )
    return Layer(height, marks, sum(widths), keeps_with_next=is_heading)


def _strip_height(svg: Tag) -> float:
    return pixels(style_of(svg).get("height", "1rem"))


def _alignment(cell: Tag, left: float, width: float) -> tuple[float, str]:
    if not left:
        return 0, "start"
    if "chart-value" in classes(cell):
        return left + width, "end"
    return left + width / 2, "middle"


def _tint(cell: Tag, left: float, width: float, height: float) -> str:
    outline = token("text") if "heat-outlined" in classes(cell) else None
    box = {"x": round(left + 1, 1), "y": 1, "width": round(width - 2, 1), "height": height - 2}
    return tag("rect", **box, fill=style_of(cell)["background"], stroke=outline)
