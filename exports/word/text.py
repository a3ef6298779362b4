"""The words of a paragraph or a cell, with their emphasis."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from bs4 import Tag
from bs4.element import NavigableString, PageElement
from docx.shared import RGBColor
from docx.text.paragraph import Paragraph

from exports.pictures.lettering import NOT_IN_XML
from exports.pictures.styles import classes, token
from exports.word.paper import hex_digits

SPACES = re.compile(r"[ \t\r\n]+")
# They keep a name's direction to itself on a page, but Word draws them as boxes.
ISOLATES = re.compile("[\u2066-\u2069]")
TONES = ("good", "warn", "bad")
EMPHASIS = {"strong": "bold", "b": "bold", "em": "italic", "i": "italic", "s": "strike"}
EMPHASIS |= {"del": "strike", "sup": "superscript", "sub": "subscript"}
# On a page these stand apart without a space between them.
SET_APART = ("div", "p", "li", "dt", "dd", "small", "summary")


@dataclass(frozen=True)
class Words:
    text: str = ""
    emphasis: frozenset[str] = frozenset()
    tone: str = ""


def words_of(nodes: Iterable[PageElement]) -> list[Words]:
    """With white space collapsed, as a browser does."""
    found: list[Words] = []
    for words in (each for node in nodes for each in _words(node, Words())):
        after_space = not found or found[-1].text[-1] in " \n"
        if text := words.text.lstrip(" ") if after_space else words.text:
            found.append(replace(words, text=text))
    while found and not found[-1].text.strip():
        found.pop()
    return [*found[:-1], *(replace(last, text=last.text.rstrip()) for last in found[-1:])]


def write(paragraph: Paragraph, words: Iterable[Words], bold: bool = False) -> None:
    for each in words:
        font = paragraph.add_run(each.text).font
        for emphasis in each.emphasis | ({"bold"} if bold else set()):
            setattr(font, emphasis, True)
        if each.tone:
            font.color.rgb = RGBColor.from_string(hex_digits(token(each.tone)))


def storable(text: str) -> str:
    return NOT_IN_XML.sub(" ", ISOLATES.sub("", text))


def _words(node: PageElement, look: Words) -> Iterator[Words]:
    if type(node) is NavigableString:
        yield replace(look, text=SPACES.sub(" ", storable(node)))
    if not isinstance(node, Tag):
        return
    names = classes(node)
    if node.name == "br":
        yield Words("\n")
    elif node.name == "math":
        yield replace(look, text=storable(str(node.get("alttext") or node.get_text())))
    elif node.name == "img":
        yield replace(look, text=storable(f"[{node['alt']}]") if node.get("alt") else "")
    elif "stands-out" in names:
        yield Words("▼ " if "fewer" in names else "▲ ")
    else:
        if emphasis := "bold" if "badge" in names else EMPHASIS.get(node.name):
            tone = next((tone for tone in TONES if tone in names), look.tone)
            look = Words("", look.emphasis | {emphasis}, tone)
        gap = [Words(" ")] * (node.name in SET_APART or "badge" in names)
        yield from gap
        for child in node.children:
            yield from _words(child, look)
        yield from gap
