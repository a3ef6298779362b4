"""Working out which pieces of answers are right, from how many are right in each answer."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np

Piece = TypeVar("Piece", bound=Hashable)
MOST_ROUNDS = 20
MOST_ROWS = 2000
MOST_UNKNOWNS = 500


def right_among(rows: Sequence[tuple[set[Piece], int]]) -> set[Piece]:
    """The pieces that must be right, given each row's pieces and its count. None is guessed."""
    right: set[Piece] = set()
    wrong: set[Piece] = set()
    for _round in range(MOST_ROUNDS):
        unsettled = []
        for pieces, count in rows:
            unknown, lacking = pieces - right - wrong, count - len(pieces & right)
            if lacking == len(unknown):
                right |= unknown
            elif lacking == 0:
                wrong |= unknown
            else:
                unsettled.append((unknown, lacking))
        if len(unsettled) in (0, len(rows)):
            return right | _only_solution(unsettled[:MOST_ROWS])
        rows = unsettled
    return right


def _only_solution(rows: Sequence[tuple[set[Piece], int]]) -> set[Piece]:
    """For rows that settle nothing one by one. Empty unless exactly one choice fits them all."""
    unknown = list({piece for pieces, _count in rows for piece in pieces})
    if not 0 < len(unknown) <= MOST_UNKNOWNS:
        return set()
    from scipy.optimize import linprog  # Slow to load, and seldom needed.

    terms = np.array([[piece in pieces for piece in unknown] for pieces, _count in rows], float)
    counts = np.array([count for _pieces, count in rows], float)
    found = linprog(np.zeros(len(unknown)), A_eq=terms, b_eq=counts, bounds=(0, 1)).x
    if found is None:
        return set()
    is_right = found > 0.5
    furthest = linprog(np.where(is_right, 1, -1), A_eq=terms, b_eq=counts, bounds=(0, 1)).x
    if furthest is None or not np.allclose(furthest, is_right, atol=1e-6):
        return set()
    return {piece for piece, kept in zip(unknown, is_right, strict=True) if kept}
