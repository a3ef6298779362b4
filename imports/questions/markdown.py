"""The texts of a question file, HTML or plain, as the Markdown that shows the same thing."""

import re
import unicodedata
from functools import cache

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from common.formulas import LONGEST_FORMULA
from common.markup import literal

_INSIDE = f".{{1,{LONGEST_FORMULA}}}?"
FORMULA = re.compile(rf"\\\(({_INSIDE})\\\)|\\\[({_INSIDE})\\\]|\$\$({_INSIDE})\$\$", re.S)
# Markdown keeps the backslashes in code and formulas, and swallows those before punctuation.
BACKSLASH = re.compile(
    rf"(```.*?```|`[^`]+`|\$\$?[^\s$][^$]*(?<![\s\\])\$\$?|\\\({_INSIDE}\\\))|\\(?![^\W_]| )", re.S
)
# "What does <div> do?" is a question about HTML, not one written in it.
SIGNS_OF_HTML = re.compile(r"</[a-z]\w*>|<br ?/?>|<img |&(#\d+|amp|lt|gt|nbsp|quot);", re.I)
BLOCK_MARK = re.compile(r"^(\d*)([-+>#]|(?<=\d)[.)])(?=\s)")


def from_html(html: str) -> str:
    return (
        _Converter(heading_style="atx", bullets="-", table_infer_header=True).convert(html).strip()
    )


def words_of_html(html: str) -> str:
    return BeautifulSoup(html, "html.parser").get_text().strip()


def from_typed(text: str) -> str:
    """Emphasis, code and formulas work as in the builder, and every backslash stays."""
    return BACKSLASH.sub(lambda match: match[1] or "\\\\", text)


def from_plain(text: str) -> str:
    """Everything but formulas is shown exactly as written."""
    parts, end = [], 0
    for match in FORMULA.finditer(text):
        latex = match[1] or match[2] or match[3]
        parts += [literal(text[end : match.start()]), match[0] if match[1] else f"$${latex}$$"]
        end = match.end()
    return BLOCK_MARK.sub(r"\1\\\2", "".join([*parts, literal(text[end:])]))


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        escaped = from_plain(text)
        return escaped.replace("|", r"\|") if "table" in parent_tags else escaped

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _shifted(text, "<super>", "^")

    def convert_sub(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _shifted(text, "<sub>", "_")

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return literal(str(el.get("alt", "")))

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return " " if "_inline" in parent_tags else "\n"


def _shifted(text: str, direction: str, sign: str) -> str:
    """Raised or lowered characters where Unicode has them all, or else as in x^(p/q)."""
    plain, forms = text.strip().replace("\\-", "-").replace("-", "−"), _forms(direction)
    if all(character in forms for character in plain):
        return "".join(forms[character] for character in plain)
    return f"{sign}({text.strip()})"


@cache
def _forms(direction: str) -> dict[str, str]:
    decompositions = ((chr(n), unicodedata.decomposition(chr(n)).split()) for n in range(0x2100))
    return {
        chr(int(parts[1], 16)): character
        for character, parts in decompositions
        if len(parts) == 2 and parts[0] == direction
    }
