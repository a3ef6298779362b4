"""An answer in parts as one cell of a file: `France -> Paris; Spain -> Madrid`."""

import re
from collections.abc import Iterator

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

ARROW = "->"


SPECIAL = re.compile(r"[;|]|(?<=-)>|\\(?=[;|>\\]|$)")


ESCAPED = re.compile(r"\\([;|>\\])")


def escaped(text: str) -> str:
    """With a backslash before whatever would otherwise separate the parts of a cell."""
    return SPECIAL.sub(r"\\\g<0>", text)


def unescaped(text: str) -> str:
    return ESCAPED.sub(r"\1", text.strip())


def split(text: str, separator: str) -> list[str]:
    """Split at each separator that is not escaped. The pieces keep their escapes."""
    pieces, start = [], 0
    for found in re.finditer(rf"{ESCAPED.pattern}|{re.escape(separator)}", text):
        if found[0] == separator:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]


def read_pairs(text: str) -> Iterator[tuple[str, str]]:
    """Each part's label, with the still escaped words after its arrow."""
    seen = set()
    for piece in filter(str.strip, split(text, ";")):
        label, *words = split(piece, ARROW if ARROW in piece else "→")
        if not words or (label := unescaped(label)) in seen:
            message = _("Write each part once, as “part -> answer”, with “;” between the parts.")
            raise ValidationError(message)
        seen.add(label)
        yield label, ARROW.join(words)
