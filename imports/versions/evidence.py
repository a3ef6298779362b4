"""Whether the answers show that a column is not the same question in every version."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from imports.layout import Entry
from imports.versions.sittings import Sitting
from tabular.column import Column

FEWEST_COLUMNS = 3
MOST_ANSWERS = 30  # A column with more holds free text.
CHANCE = 0.001
LEAST_CORRELATION = 0.7


def unlike_pair(entries: Iterable[Entry], sittings: list[Sitting]) -> tuple[str, str] | None:
    """The names of two versions whose people answer the same columns quite differently.

    A weaker group still finds the same questions hard and prefers the same options, so what is
    compared is how each column's answers differ from those of the other columns.
    """
    columns = [e.cells for e in entries if 0 < len(e.cells.counts) <= MOST_ANSWERS]
    if len(columns) < FEWEST_COLUMNS:
        return None
    counts = _counts([column.map(str.casefold) for column in columns], sittings)
    pairs = [*combinations(range(len(sittings)), 2)]
    for first, second in pairs:
        both = counts[[first, second]]
        if _differ(both[:, (both.sum(axis=2) > 1).all(axis=0)], CHANCE / len(pairs)):
            return sittings[first].name, sittings[second].name
    return None


def _counts(columns: list[Column], sittings: list[Sitting]) -> NDArray[np.float64]:
    """By version, column and answer. Answers that no two columns share are counted as one."""
    spread = Counter(answer for column in columns for answer in column.counts)
    usual = [answer for answer, count in spread.most_common(MOST_ANSWERS) if count > 1]
    places = {answer: place for place, answer in enumerate(usual, 1)}
    counts = np.zeros((len(sittings), len(columns), len(places) + 1))
    for version, sitting in enumerate(sittings):
        rows = np.flatnonzero(sitting.rows)
        for at, column in enumerate(columns):
            for answer, count in column.take(rows).counts.items():
                counts[version, at, places.get(answer, 0)] += count
    return counts


def _differ(counts: NDArray[np.float64], chance: float) -> bool:
    """Whether two versions differ beyond chance, and also correlate poorly once chance is out."""
    from scipy.special import chdtri  # It is slow to load, and few files have versions.

    if (freedom := counts.shape[1] - 1) < FEWEST_COLUMNS - 1:
        return False
    people = counts.sum(axis=2, keepdims=True)
    shares, pooled = counts / people, counts.sum(axis=0) / people.sum(axis=0)
    first, second = patterns = shares - shares.mean(axis=1, keepdims=True)
    by_chance = (pooled * (1 - pooled) / people).mean(axis=1).sum()
    if ((first - second) ** 2).sum() <= by_chance * chdtri(freedom, chance):
        return False
    noise = freedom * (shares * (1 - shares) / (people - 1)).mean(axis=1).sum(axis=1)
    signals = np.maximum((patterns**2).sum(axis=(1, 2)) - noise, 0)
    return bool((first * second).sum() < LEAST_CORRELATION * np.sqrt(signals.prod()))
