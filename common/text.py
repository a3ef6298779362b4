"""Checking and comparing what people typed."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# Neither can be stored in PostgreSQL or Arrow.
NUL_OR_SURROGATE = re.compile("[\x00\ud800-\udfff]")
# A file converted twice has two carriage returns. Only the first of a run may start a match.
WINDOWS_NEWLINE = re.compile(r"\r(?<!\r\r)\r*+\n")


def clean_text(value: object, limit: int) -> str:
    if not isinstance(value, str):
        raise ValidationError(_("This must be text."))
    text = trimmed(value)
    if len(text) > limit:
        raise ValidationError(
            _("This is %(length)d characters long; the limit is %(limit)d.")
            % {"length": len(text), "limit": limit}
        )
    if not _is_storable(text):
        raise ValidationError(_("This holds a null or broken character, which cannot be stored."))
    return text


def trimmed(text: str) -> str:
    """As it is stored: with plain line breaks, and no spaces around it."""
    return (WINDOWS_NEWLINE.sub("\n", text) if "\r" in text else text).strip()


def _is_storable(text: str) -> bool:
    """Several times as fast on an essay as searching it for `NUL_OR_SURROGATE`."""
    try:
        return b"\0" not in text.encode()
    except UnicodeEncodeError:
        return False


def tidied(text: str) -> str:
    """Without the differences that keyboards make: spacing, curly apostrophes, split accents."""
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())


def folded(text: str) -> str:
    return tidied(text).casefold()


def natural_key(text: str) -> str:
    """For sorting: case is ignored, and "Student 2" comes before "Student 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(10), text.casefold())
