"""Words such as "the" and "and", which say nothing of what a comment is about."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import stopwords
from numpy.typing import NDArray

from common.text import tidied

# A further language counts when this many of its own function words make up this share of the text.
FEWEST_SIGNS, LEAST_SHARE = 4, 0.005
# Function words that may begin a phrase, since "not clear" is the opposite of "clear".
QUALIFIERS = (
    *("not", "no", "too", "more", "less", "very", "nicht", "kein", "keine", "mehr", "sehr"),
    *("pas", "trop", "plus", "très", "más", "muy", "non", "più", "troppo", "não", "niet", "не"),
)
# Function words that comments are full of, and that the package's lists lack.
UNLISTED = {
    "english": "also will can just",
    "german": "war waren wäre hat haben habe hätte gab gibt wurde wurden man mir mich uns noch "
    "schon etwas sehr mehr kein keine diese um so nur",
    "dutch": "voor op niet zijn waren maar om heeft deze naar meer veel",
    "french": "un une de à aux ai était avait ne on me se cette plus",
    "spanish": "de un que y al del se me mi le no son han he hay está este más",
    "italian": "di in per non si mi è era più come dei delle gli",
    "portuguese": "de da do que em no na nas nos ao se me as era",
}
# Words in those lists that are often the point of a comment, such as "work", "time" and "good".
MEANINGFUL = {
    *("bon", "début", "essai", "sujet", "trabajo", "trabajar", "tiempo", "empleo", "valor"),
    *("largo", "buono", "lavoro", "tempo", "lungo", "meglio", "peggio", "rispetto", "persone"),
    *("bom", "trabalho", "trabalhar", "horas", "pessoas"),
}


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
    listed = [
        (tidied(word).lower(), number)
        for number, language in enumerate(sorted(set(stopwords.languages())))
        for word in [*stopwords.get_stopwords(language), *UNLISTED.get(language, "").split()]
        if word and word not in MEANINGFUL
    ]
    return pa.array([word for word, _n in listed]), np.array([number for _w, number in listed])
