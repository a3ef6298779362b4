"""Text in a picture. The font ships with Scorelens, because a server may have none."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from bs4 import Tag
from PIL import ImageFont

from analysis.charts.markup import tag

FONTS = Path(__file__).parent / "fonts"
# DejaVu is wide, so the text also fits where a reader has only one of the others.
FAMILY = "DejaVu Sans, Arial, sans-serif"
SIZE, LINE = 11, 15
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def words_in(element: Tag) -> str:
    return " ".join(NOT_IN_XML.sub(" ", element.get_text(" ")).split())


def width_of(text: str, bold: bool = False) -> float:
    return sum(_advance(character, bold) for character in text)


def can_draw(text: str) -> bool:
    """Whether the shipped font has every character. It lacks Chinese and Thai, among others."""
    return not any(map(_is_lacking, set(text)))


def wrapped(text: str, room: float, bold: bool = False) -> Iterator[str]:
    """Lines that break between words, or inside one that is too long for a line."""
    line, width = "", 0.0
    for character in text:
        advance = _advance(character, bold)
        if line and width + advance > room and character != " ":
            before, _space, rest = line.rpartition(" ")
            yield before or rest
            line = rest if before else ""
            width = width_of(line, bold)
        line, width = line + character, width + advance
    if line:
        yield line


def label(
    text: str, x: float, y: float, colour: str, anchor: str = "start", bold: bool = False
) -> str:
    """One line, with its top at `y`."""
    weight = "bold" if bold else None
    place = {"x": round(x, 1), "y": round(y + SIZE, 1)}
    return tag("text", text, **place, fill=colour, text_anchor=anchor, font_weight=weight)


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    """Ten times the size, because widths are rounded to whole pixels."""
    file = FONTS / f"DejaVuSans{'-Bold' * bold}.ttf"
    return ImageFont.truetype(file, SIZE * 10, layout_engine=ImageFont.Layout.BASIC)


@cache
def _advance(character: str, bold: bool) -> float:
    return SIZE if _is_lacking(character) else _font(bold).getlength(character) / 10


@cache
def _is_lacking(character: str) -> bool:
    shape, empty_box = (bytes(_font(False).getmask(each)) for each in (character, "\uffff"))
    return shape == empty_box
