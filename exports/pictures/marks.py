"""A page's SVG, which stretches and is coloured by CSS, as SVG that any program draws alike."""

import re
from collections.abc import Iterator

from bs4 import Tag
from django.utils.safestring import SafeString

from analysis.charts.markup import tag
from exports.pictures.lettering import words_in
from exports.pictures.styles import pixels, style_of

SHAPES = ("rect", "line", "circle", "path", "text")
ACROSS = ("x", "x1", "x2", "cx", "dx", "width", "r")
DOWN = ("y", "y1", "y2", "cy", "dy", "height")
PAINT = re.compile(r"fill.*|stroke.*|opacity|paint-order|text-anchor")
POINT = re.compile(r"(-?[\d.]+) (-?[\d.]+)")


def drawing(svg: Tag, left: float, top: float, width: float, height: float) -> SafeString:
    return tag("g", *_marks(svg, width, height), transform=f"translate({left:.1f} {top:.1f})")


def _marks(parent: Tag, width: float, height: float) -> Iterator[SafeString]:
    for child in parent.find_all(True, recursive=False):
        if child.name in SHAPES:
            yield _shape(child, width, height)
        elif child.name in ("g", "svg"):
            box = {"x": 0, "y": 0, "width": width, "height": height} | _place(child, width, height)
            yield drawing(child, box["x"], box["y"], box["width"], box["height"])


def _shape(shape: Tag, width: float, height: float) -> SafeString:
    style = style_of(shape)
    attributes: dict[str, object] = {"text-anchor": shape.get("text-anchor")}
    attributes |= {name: value for name, value in style.items() if PAINT.fullmatch(name)}
    attributes |= _place(shape, width, height)
    if "rx" in style:
        attributes["rx"] = pixels(style["rx"])
    if shape.name == "path":  # Its points are percentages, written without the sign.
        attributes["d"] = POINT.sub(
            lambda at: f"{float(at[1]) * width / 100:.1f} {float(at[2]) * height / 100:.1f}",
            str(shape.get("d", "")),
        )
    return tag(shape.name, words_in(shape) if shape.name == "text" else "", **attributes)


def _place(shape: Tag, width: float, height: float) -> dict[str, float]:
    return {
        name: _length(str(value), width if name in ACROSS else height)
        for name, value in shape.attrs.items()
        if name in ACROSS or name in DOWN
    }


def _length(value: str, whole: float) -> float:
    return round(float(value[:-1]) * whole / 100 if value.endswith("%") else float(value), 2)
