"""What every search box means by a match, on either database: case and accents do not count."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import QuerySet
from numpy.typing import NDArray

from common.text import NUL_OR_SURROGATE, folded

MOST_CHARACTERS = 200
ACCENTS = "[\u0300-\u036f]"
# Unicode does not take these apart into a letter and an accent.
UNDIVIDED = str.maketrans("øłđħı", "oldhi")
NO_LETTER = r"[^\pL\pM\pN]"
# Thai, Japanese and Chinese put no spaces between words.
UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"
PATTERNS = {" ": r"[\s\p{Zs}]+", "'": "['’]", "ss": "(?:[sśšş]{2}|ß)"}


def contains(texts: pa.Array, words: str, *, whole: bool = False) -> NDArray[np.bool_]:
    """Matches by a regular expression, so that accents need not be stripped from every text.

    With `whole`, the words may not be part of longer ones.
    """
    pattern = _pattern_of(words[:MOST_CHARACTERS])
    if whole and not re.search(UNSPACED, words):
        pattern = f"(?:^|{NO_LETTER}){pattern}(?:{NO_LETTER}|$)"
    return np.asarray(pc.match_substring_regex(texts, pattern, ignore_case=True).fill_null(False))


def matching_ids(rows: QuerySet[Any], words: str, *fields: str) -> list[int]:
    """Of the rows that hold the words in one of these fields."""
    listed = list(rows.values_list("pk", *fields))
    texts = pa.array([text for row in listed for text in row[1:]], pa.string())
    found = contains(texts, words).reshape(len(listed), len(fields)).any(axis=1)
    return [listed[place][0] for place in np.flatnonzero(found)]


def those_containing(texts: Iterable[str], words: str) -> set[str]:
    distinct = list(set(texts))
    return set(compress(distinct, contains(pa.array(distinct, pa.string()), words)))


@lru_cache(maxsize=1)  # One search looks through many columns.
def _pattern_of(words: str) -> str:
    pieces = re.findall("ss|.", _plain(NUL_OR_SURROGATE.sub("", words)))
    return f"{ACCENTS}*".join(PATTERNS.get(piece) or _any_form_of(piece) for piece in pieces)


def _plain(text: str) -> str:
    apart = unicodedata.normalize("NFD", folded(text))
    return unicodedata.normalize("NFC", re.sub(ACCENTS, "", apart)).translate(UNDIVIDED)


def _any_form_of(letter: str) -> str:
    forms = _forms().get(letter, [letter])
    return "[" + "".join(f"\\x{{{ord(form):x}}}" for form in forms) + "]"


@cache
def _forms() -> dict[str, list[str]]:
    """Each Latin, Greek and Cyrillic letter, with and without accents."""
    forms = defaultdict(list)
    for letter in map(chr, [*range(0x41, 0x530), *range(0x1E00, 0x2000)]):
        forms[_plain(letter)].append(letter)
    return dict(forms)
