"""Short answers, grouped as a key compares them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from surveys.models import Option
from surveys.table.storage import Mask

MOST_LISTED = 8


@dataclass(frozen=True)
class Spellings:
    """The commonest first, each as most people typed it."""

    texts: list[str]
    # Each response's place among `texts`, from 1; 0 for a blank.
    places: NDArray[np.intp]

    @classmethod
    def of(cls, column: pa.Array, normal: Callable[[str], str]) -> "Spellings":
        encoded = column.dictionary_encode()
        typed: list[str] = encoded.dictionary.to_pylist()
        rows = encoded.indices.fill_null(len(typed)).to_numpy()
        counts = np.bincount(rows, minlength=len(typed))[: len(typed)]
        # Each way of typing an answer stands under the commonest way.
        usual: dict[str, int] = {}
        heads = np.empty(len(typed), np.intp)
        order = np.argsort(-counts, kind="stable").tolist()
        heads[order] = [usual.setdefault(normal(typed[way]), way) for way in order]
        totals = np.bincount(heads, counts).tolist()
        ranked = sorted(usual.values(), key=lambda way: (-totals[way], typed[way]))
        places = np.zeros(len(typed), np.intp)
        places[ranked] = np.arange(1, len(ranked) + 1)
        return cls([typed[way] for way in ranked], np.append(places[heads], 0)[rows])

    @property
    def commonest(self) -> list[Option]:
        """As options, whose ids are their `places`."""
        return [
            Option(place, text, place) for place, text in enumerate(self.texts[:MOST_LISTED], 1)
        ]

    def counts(self, among: Mask | None = None) -> list[int]:
        places = self.places if among is None else self.places[among]
        counts: list[int] = np.bincount(places, minlength=len(self.texts) + 1)[1:].tolist()
        return counts
