"""Markdown with code, formulas and uploaded images, as HTML that is safe to show."""

import re
from functools import lru_cache
from html import escape

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import dollarmath_plugin

from common import formulas

IMAGE_ADDRESS = re.compile(r"/images/([0-9a-f]{32})")
# Exams are full of 2*3*4, __init__ and blanks to fill in, none of which is emphasis.
LITERAL_MARKS = re.compile(r"_+|(?<=[0-9A-Za-z)])\*+(?=[0-9A-Za-z(])")
SPECIAL = re.compile(r"[][\\`*$~]|<(?=\S)|&(?=#?\w+;)")
# "> 5", a Python prompt and "# of cases" are no quotation and no heading.
LITERAL_OPENING = re.compile(r" *(> *[=0-9]|>>>|# [a-z])")

_HTML_TAGS = {
    *("a", "blockquote", "br", "code", "em", "h3", "h4", "hr", "img", "li", "ol", "p", "pre"),
    *("s", "strong", "table", "tbody", "td", "th", "thead", "tr", "ul"),
}
_MATH_TAGS = {
    *("math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot"),
    *("mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext"),
    *("mtr", "munder", "munderover"),
}
_MATH_ATTRIBUTES = {
    *("accent", "alttext", "columnalign", "display", "displaystyle", "fence", "form"),
    *("lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "notation", "rspace"),
    *("linethickness", "scriptlevel", "stretchy", "width"),
}
_cleaner = nh3.Cleaner(
    tags=_HTML_TAGS | _MATH_TAGS,
    attributes={"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}}
    | dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
    url_schemes={"http", "https", "mailto"},
    # Following a link must not take a respondent away from a running test.
    set_tag_attribute_values={"a": {"target": "_blank"}},
)


def _literal_marks(state: StateInline, silent: bool) -> bool:
    marks = LITERAL_MARKS.match(state.src, state.pos, state.posMax)
    if marks:
        state.pending += "" if silent else marks.group()
        state.pos = marks.end()
    return bool(marks)


_parser = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,  # With the next line, keeps "$5 or $10" as prices.
        allow_digits=False,
        double_inline=True,
        renderer=formulas.typeset,
    )
)
_parser.inline.ruler.before("emphasis", "literal_marks", _literal_marks)
_parser.inline.ruler.before("escape", "bracketed_formula", formulas.read_bracketed)


def _parse(text: str) -> list[Token]:
    """A line that only looks like a list, quotation or heading, as "- 5 + 3" does, stays text."""
    tokens, lines = _parser.parse(text), re.split(r"\r\n?|\n", text)
    item_starts = {token.map[0] for token in tokens if token.map and token.type == "list_item_open"}
    as_text = set()
    for token in tokens:
        if token.map and token.level == 0:
            span = range(*token.map)
            if token.type.endswith("_list_open") and item_starts.isdisjoint(span[1:]):
                as_text.add(span[0])
            elif token.type in {"blockquote_open", "heading_open"}:
                as_text |= {number for number in span if LITERAL_OPENING.match(lines[number])}
    for number in as_text:
        # The backslash goes before the mark: after the digits of "1984. Who wrote it?".
        lines[number] = re.sub("^[0-9]*", r"\g<0>\\", lines[number].lstrip())
    return _parser.parse("\n".join(lines)) if as_text else tokens


def _words(tokens: list[Token]) -> str:
    return "".join(
        " " if token.type.endswith("break") else _words(token.children or []) or token.content
        for token in tokens
    )


def _html(tokens: list[Token]) -> SafeString:
    for token in tokens:
        if token.type in {"heading_open", "heading_close"}:  # The page has the first two levels.
            token.tag = "h3" if token.tag == "h1" else "h4"
        for image in (child for child in token.children or [] if child.type == "image"):
            image.content = _words([image])
            image.children = [Token("text", "", 0, content=image.content)]
            if not IMAGE_ADDRESS.fullmatch(str(image.attrs["src"])):
                image.type = "text"  # Pages load nothing from other sites.
    return mark_safe(_cleaner.clean(_parser.renderer.render(tokens, _parser.options, {})).strip())


@lru_cache(maxsize=4096)
def render(text: str) -> SafeString:
    """Paragraphs, lists, tables and code blocks."""
    return _html(_parse(text))


@lru_cache(maxsize=8192)
def render_inline(text: str) -> SafeString:
    """One line, for a label: `1. Paris` and `> 5` stay as typed."""
    # MathML alone gives a control no name, so here its source does.
    return mark_safe(_html(_parser.parseInline(text)).replace("<math alttext", "<math aria-label"))


@lru_cache(maxsize=8192)
def plain_text(text: str) -> str:
    """The words on one line, for tables, charts and files. Formulas stay as LaTeX."""
    blocks = _parse(text) if "\n" in text else _parser.parseInline(text)
    return " ".join(" ".join(_words([block]) for block in blocks).split()) or text.strip()


def preview(text: str) -> str:
    """Empty for plain words, which look just as they were typed."""
    html = render(text := text.strip())
    return "" if html == f"<p>{escape(text, quote=False)}</p>" else html


def image_code(description: str, address: str) -> str:
    """The Markdown that shows an image."""
    return f"![{literal(' '.join(description.split()))}]({address})"


def literal(text: str) -> str:
    """The Markdown that shows these words as they are."""
    return SPECIAL.sub(r"\\\g<0>", text)
