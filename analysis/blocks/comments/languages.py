"""Words such as "the" and "and", which say nothing of what a comment is about."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

LISTS = Path(__file__).with_name("function_words.toml")
# A further language counts when this many of its own function words make up this share of the text.
FEWEST_SIGNS, LEAST_SHARE = 4, 0.005
# Function words that may begin a phrase, since "not clear" is the opposite of "clear".
QUALIFIERS = (
    *("not", "no", "too", "more", "less", "very", "nicht", "kein", "keine", "mehr", "sehr"),
    *("pas", "trop", "plus", "très", "más", "muy", "non", "più", "troppo", "não", "niet", "не"),
)


def function_words(vocabulary: pa.Array, uses: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Those of the languages that the comments are in: "war" and "die" are words in English."""
    listed, languages = _lists()
    places = np.asarray(pc.index_in(listed, vocabulary).fill_null(-1))
    candidates = [np.unique(places[(languages == n) & (places >= 0)]) for n in np.unique(languages)]
    found = np.zeros(len(vocabulary), bool)
    while True:
        new = max((each[~found[each]] for each in candidates), key=lambda each: uses[each].sum())
        is_faint = len(new) < FEWEST_SIGNS or uses[new].sum() < LEAST_SHARE * uses.sum()
        if not len(new) or (found.any() and is_faint):
            return found
        found[new] = True


@cache
def _lists() -> tuple[pa.Array, NDArray[np.int64]]:
    """Every language's function words, and a number for the language of each."""
    lists = tomllib.loads(LISTS.read_text(encoding="utf-8")).values()
    listed = [(word, number) for number, words in enumerate(lists) for word in words.split()]
    return pa.array([word for word, _n in listed]), np.array([number for _w, number in listed])
