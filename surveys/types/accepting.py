r"""Which typed answers a key accepts.

A key's spellings are plain words, unless it has one of these switches:

wildcards   `*` stands for any text, and `\*` for an asterisk
tolerances  `3.1 ± 0.1` stands for any number from 3 to 3.2, however it is written
"""

import fnmatch
import glob
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.text import folded, tidied
from surveys.table.storage import Column, Credit, Mask
from surveys.types.base import Key
from surveys.types.inputs import Input
from tabular.errors import CellError
from tabular.numbers import PLUS_OR_MINUS, number_or_none, read_number

WILDCARD = re.compile(r"(?<!\\)\*")
MATCH_CASE = Input("match_case", gettext_lazy("Capitals must match"), "tick", refines=True)
WILDCARDS = Input("wildcards", gettext_lazy("* stands for any text"), "tick", refines=True)
TOLERANCES = Input(
    "tolerances",
    gettext_lazy("Numbers have a tolerance"),
    "tick",
    gettext_lazy("Write one as 3.1 ± 0.1, or as 3.1 +/- 0.1."),
    refines=True,
)


def as_compared(key: Key, text: str) -> str:
    """Two spellings are the same to this key if this makes them equal."""
    return tidied(text) if key.get("match_case") else folded(text)


def as_spelling(key: Key, typed: str) -> str:
    """The entry of this key that accepts these words and no others."""
    return typed.replace("*", r"\*") if key.get("wildcards") else typed


def switches_in(key: Mapping[str, Any], *inputs: Input) -> Key:
    """Those that are on. The others are not stored, so a key from before them stays as it is."""
    return {each.name: True for each in inputs if key.get(each.name) is True}


def comparison_notes(key: Key) -> list[str]:
    notes = {"match_case": _("case matters"), "wildcards": _("* is any text")}
    return [note for name, note in notes.items() if key.get(name)]


def accepts(key: Key, accepted: list[str], column: Column) -> Mask:
    """Who typed one of these spellings."""
    return np.asarray(by_spelling(column, judge(key, accepted)), bool)


def by_spelling(column: Column, verdict: Callable[[str], float]) -> Credit:
    """Each person's verdict, or False for a blank. Each distinct answer is judged once."""
    encoded = column.dictionary_encode(null_encoding="encode")
    verdicts = [typed is not None and verdict(typed) for typed in encoded.dictionary.to_pylist()]
    return np.asarray(np.take(verdicts or [False], encoded.indices.to_numpy()))


def judge(key: Key, accepted: list[str]) -> Callable[[str], bool]:
    """What says whether a typed answer is right."""
    words, patterns, ranges = set(), [], []
    for spelling in accepted:
        if key.get("tolerances") and (ends := range_in(spelling)):
            ranges.append(ends)
        elif key.get("wildcards") and "*" in spelling:
            pieces = WILDCARD.split(as_compared(key, spelling))
            patterns.append("*".join(glob.escape(piece.replace(r"\*", "*")) for piece in pieces))
        else:
            words.add(as_compared(key, spelling))
    if not patterns and not ranges:
        return lambda typed: as_compared(key, typed) in words

    def is_right(typed: str) -> bool:
        compared, numbers = as_compared(key, typed), _readings(typed) if ranges else []
        return (
            compared in words
            or any(fnmatch.fnmatchcase(compared, pattern) for pattern in patterns)
            or any(low <= number <= high for number in numbers for low, high in ranges)
        )

    return is_right


def range_in(spelling: str) -> tuple[float, float] | None:
    """The ends of `3.1 ± 0.1`, or None for any other spelling."""
    match [number_or_none(piece.strip()) for piece in PLUS_OR_MINUS.split(spelling)]:
        case [float(value), float(tolerance)]:
            return ends_of(value, abs(tolerance))
    return None


def ends_of(value: float, tolerance: float) -> tuple[float, float]:
    """Found in decimal: in binary, 1.1 − 1.0 exceeds a tolerance of 0.1."""
    middle, spread = Decimal(str(value)), Decimal(str(tolerance))
    return float(middle - spread), float(middle + spread)


def _readings(typed: str) -> list[float]:
    """A box for words cannot ask what 3,142 means, so it may mean either."""
    numbers = []
    for mark in ("point", "comma") if "," in typed else ("point",):
        with suppress(CellError):
            numbers.append(read_number(typed, mark))
    return numbers
