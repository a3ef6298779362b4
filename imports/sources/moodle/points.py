"""What a Responses report leaves unsaid: each question's points, and what else was accepted.

Every person's grade is the sum of what their answers earned, so the grades are equations. A
solution is adopted only if it gives every grade and no other of its kind does.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np
from django.utils.translation import gettext as _

from common.text import folded
from imports.layout import ROUNDING, Total
from imports.sources.moodle.questions import Asked
from surveys.table.storage import Floats
from surveys.types.blanks import Blanks
from surveys.types.multiple import MultipleChoice
from tabular.errors import shorten
from tabular.numbers import numbers_in
from tabular.options import loosely
from tabular.selections import BETWEEN

MOST_ROWS = 2000
MOST_UNKNOWNS = 500
# How many grades must confirm each finding, if the points or the answers are taken as shown.
EVIDENCE = 4


@dataclass
class Solution:
    weights: Floats
    credits: list[Floats]  # For each question, what each of its distinct cells earns.


def fit_points(asked: list[Asked], total: Total, notes: list[str]) -> None:
    asked = [question for question in asked if question.entry.draft.answer]
    if not asked:
        return
    solution = _simplest(asked, numbers_in(total.cells), total.out_of) if total.out_of else None
    for place, question in enumerate(asked):
        if solution is None:
            _adopt(question, _expected(question))
            _point_out_others(question)
            continue
        _adopt(question, solution.credits[place])
    if solution and np.ptp(solution.weights):
        notes.append(_("Each question’s points are worked out from the grades."))
        for question, weight in zip(asked, solution.weights.tolist(), strict=True):
            question.entry.draft.points = weight


def _simplest(asked: list[Asked], grades: Floats, out_of: float) -> Solution | None:
    solve = partial(_solve, asked, grades, out_of)
    return (
        solve()
        or solve(frees_weights=True, frees_answers=True)
        or solve(frees_answers=True)
        or solve(frees_weights=True)
    )


def _expected(question: Asked) -> Floats:
    """What each distinct cell earns if the right answer in the file is the only one."""
    draft, cells = question.entry.draft, question.entry.cells.values
    if question.right_parts:
        same = folded if draft.type == Blanks.key else str
        right = set(map(same, question.right_parts))
        found = (right.intersection(map(same, cell.split(BETWEEN))) for cell in cells)
        return np.array([len(each) / len(right) for each in found])
    if draft.type != MultipleChoice.key:
        same = loosely if question.is_typed else str
        accepted = set(map(same, draft.answer))
        return np.array([same(cell) in accepted for cell in cells], float)
    key = set(draft.answer)
    ticks = [set(cell.split(BETWEEN)) - {""} for cell in cells]
    wrong = max(len(set(draft.options).union(*ticks) - key), 1)
    return np.array([max(len(t & key) / len(key) - len(t - key) / wrong, 0) for t in ticks])


def _doubtful(question: Asked) -> list[int]:
    """The distinct cells whose credit the file does not show."""
    draft = question.entry.draft
    if not (question.is_typed or draft.type == MultipleChoice.key):
        return []
    cells = enumerate(question.entry.cells.values)
    return [at for at, cell in cells if cell and set(cell.split(BETWEEN)) - {""} != {*draft.answer}]


def _solve(
    asked: list[Asked],
    grades: Floats,
    out_of: float,
    frees_answers: bool = False,
    frees_weights: bool = False,
) -> Solution | None:
    credits = [_expected(question) for question in asked]
    codes = [question.entry.cells.codes for question in asked]
    weights, given = np.ones(len(asked)), np.transpose([question.given for question in asked])
    if frees_answers or frees_weights:
        free = [(q, at) for q, each in enumerate(asked) for at in _doubtful(each) if frees_answers]
        if len(free) + len(asked) > MOST_UNKNOWNS:
            return None
        for q, at in free:
            credits[q][at] = 0
        rows = np.flatnonzero(np.isfinite(grades))[:MOST_ROWS]
        known = np.transpose([credit[c[rows]] for credit, c in zip(credits, codes, strict=True)])
        # Full credit on all that somebody was given earns the maximum.
        draws = np.unique(given[rows][given[rows].any(axis=1)], axis=0)
        known = np.vstack([known, draws])
        if not frees_weights:
            known = known.sum(axis=1, keepdims=True)
        gave = [np.pad(codes[q][rows] == at, (0, len(draws))) for q, at in free]
        sums = np.append(grades[rows], [out_of] * len(draws))
        points = _only_solution(np.column_stack([known, *gave]), sums)
        if points is None or (worth := points[: known.shape[1]] * weights).min() < 10 * ROUNDING:
            return None
        if frees_answers != frees_weights and len(rows) < EVIDENCE * np.sum(points > ROUNDING):
            return None
        for (q, at), earned in zip(free, points[known.shape[1] :], strict=True):
            credits[q][at] = min(_simple(earned / worth[q]), 1)
        # The grade may be scaled from the questions' own points, which are round numbers.
        is_round = np.allclose(worth * 4, np.round(worth * 4), atol=0.05)
        weights = np.array([_simple(each) for each in (worth if is_round else worth / worth.min())])
    totals = sum(w * credit[c] for w, credit, c in zip(weights, credits, codes, strict=True))
    maxima = given @ weights
    differs = abs(totals * out_of / np.where(maxima, maxima, 1) - grades) > ROUNDING
    return None if differs.any() else Solution(weights, credits)


def _only_solution(terms: Floats, sums: Floats) -> Floats | None:
    """The values, none negative, with which the terms give the sums; None if there is a choice."""
    from scipy.optimize import linprog, nnls  # Slow to load, and seldom needed.

    values = nnls(terms, sums, maxiter=50 * terms.shape[1])[0]
    used = values > 4 * ROUNDING
    if np.linalg.matrix_rank(terms[:, used]) < used.sum():
        return None
    exact = terms @ np.where(used, values, 0)
    if abs(exact - sums).max() > 10 * ROUNDING:
        return None
    rival = linprog(np.where(used, 0, -1), A_eq=terms, b_eq=exact)
    return np.asarray(values) if rival.fun is not None and -rival.fun < ROUNDING else None


def _simple(number: float) -> float:
    return float(Fraction(number).limit_denominator(12))


def _adopt(question: Asked, credits: Floats) -> None:
    """Change the key to give these credits where possible, and store the rest as overrides."""
    entry, draft = question.entry, question.entry.draft
    by_key = _expected(question)
    if question.is_typed:
        pairs = zip(entry.cells.values, credits, by_key, strict=True)
        if others := [cell for cell, credit, keyed in pairs if credit == 1 > keyed]:
            note = _("The grades show that Moodle also accepted: %(answers)s.")
            entry.notes.append(note % {"answers": shorten(" | ".join(others))})
            draft.answer += others
            by_key = _expected(question)
    elif not np.allclose(by_key, credits):
        draft.partial_credit, by_key = False, np.floor(by_key)
    entry.override(np.where(np.isclose(by_key, credits), np.nan, credits)[entry.cells.codes])


def _point_out_others(question: Asked) -> None:
    counts, cells = question.entry.cells.counts, question.entry.cells.values
    wrong = [cell for cell, credit in zip(cells, _expected(question), strict=True) if not credit]
    if question.is_typed and (others := sorted(filter(None, wrong), key=lambda c: -counts[c])):
        note = _("Moodle shows only one right answer. Add any of these that it accepted: %(list)s.")
        question.entry.notes.append(note % {"list": shorten(" | ".join(others))})
