"""Which questions belong to which factor."""

from dataclasses import dataclass

import numpy as np

from analysis.blocks.factors.answers import Answers
from analysis.stats.factor_fit import fit_factors, most_factors
from analysis.stats.rotation import oblimin
from common.undefined import Undefined
from surveys.models import Question
from surveys.table.storage import Floats

# A question loads on a factor from this size of loading.
SALIENT = 0.3
MOST_FACTORS = 20


@dataclass(frozen=True)
class Item:
    """`factor` is the number of the one that it loads on most, or None if it loads nowhere."""

    question: Question
    loadings: list[float]
    communality: float
    factor: int | None
    loads_twice: bool


@dataclass(frozen=True)
class Factor:
    """`questions` are those that load on it most, strongest first."""

    number: int
    variance_share: float
    questions: list[Question]
    reverse: list[Question]


@dataclass(frozen=True, eq=False)
class Solution:
    factors: list[Factor]
    items: list[Item]
    factor_correlations: Floats
    heywood: list[Question]


def solve(answers: Answers, count: int) -> Solution | Undefined:
    questions = answers.questions
    if len(questions) < 3:
        return Undefined("A factor needs at least three questions.")
    if not count:
        return Undefined("These questions have no more in common than chance would give them.")
    if count > most_factors(len(questions)):
        return Undefined("There are too few questions for this many factors. Try fewer factors.")
    fit = fit_factors(answers.correlations, count)
    if isinstance(fit, Undefined):
        return fit
    rotated = oblimin(fit.loadings)
    if isinstance(rotated, Undefined):
        return rotated
    items = list(map(_item, questions, rotated.loadings, fit.communalities.tolist()))
    factors = [_factor(n, share, items) for n, share in enumerate(rotated.shares.tolist(), 1)]
    return Solution(factors, items, rotated.correlations, [questions[at] for at in fit.collapsed])


def _item(question: Question, loadings: Floats, communality: float) -> Item:
    sizes = np.abs(loadings)
    salient = int(np.count_nonzero(sizes >= SALIENT))
    factor = int(sizes.argmax()) + 1 if salient else None
    return Item(question, loadings.tolist(), communality, factor, salient > 1)


def _factor(number: int, share: float, items: list[Item]) -> Factor:
    own = {item.question: item.loadings[number - 1] for item in items if item.factor == number}
    questions = sorted(own, key=lambda question: -abs(own[question]))
    return Factor(number, share, questions, [each for each in own if own[each] < 0])
