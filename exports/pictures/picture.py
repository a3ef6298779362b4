from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import resvg_py
from django.utils.safestring import SafeString

from analysis.charts.markup import tag
from exports.pictures.lettering import FAMILY, FONTS, SIZE

# In pixels at 96 to the inch: the width of a document's text.
WIDTH = 640
MARGIN = 4


@dataclass(frozen=True)
class Layer:
    """A stretch of a picture's height that cannot be divided. Its marks start from its own top."""

    height: float
    marks: Sequence[str]
    width: float = WIDTH
    keeps_with_next: bool = False


@dataclass(frozen=True)
class Picture:
    title: str
    layers: Sequence[Layer]

    @property
    def size(self) -> tuple[int, int]:
        width = max((layer.width for layer in self.layers), default=WIDTH)
        height = sum(layer.height for layer in self.layers)
        return round(width) + 2 * MARGIN, round(height) + 2 * MARGIN

    def svg(self) -> str:
        width, height = self.size
        return tag(
            "svg",
            tag("title", self.title),
            tag("rect", width=width, height=height, fill="#fff"),
            *_stacked(self.layers),
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=f"0 0 {width} {height}",
            font_family=FAMILY,
            font_size=SIZE,
        )

    def png(self) -> bytes:
        """At 192 dots to the inch, in the shipped font alone, so every server draws the same."""
        fonts = [str(FONTS)]
        return resvg_py.svg_to_bytes(self.svg(), zoom=2, font_dirs=fonts, skip_system_fonts=True)

    def pieces(self, tallest: float) -> Iterator["Picture"]:
        """The picture cut between layers, so that a long one can run over several pages."""
        layers: list[Layer] = []
        height = 0.0
        for layer in self.layers:
            if layers and height > tallest and not layers[-1].keeps_with_next:
                yield Picture(self.title, layers)
                layers, height = [], 0
            layers.append(layer)
            height += layer.height
        yield Picture(self.title, layers)


def _stacked(layers: Iterable[Layer]) -> Iterator[SafeString]:
    top: float = MARGIN
    for layer in layers:
        yield tag("g", *layer.marks, transform=f"translate({MARGIN} {top:.1f})")
        top += layer.height
