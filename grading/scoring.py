"""The one function that grades, whether for a million responses or for one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from grading.given import Marks
from grading.letters import Band, bands_of, letters_of, rounded_within
from grading.models import Mark
from surveys.models import Question, Survey, Treatment
from surveys.table.answer_table import NO_ROWS, AnswerTable
from surveys.table.storage import Credit, Floats, Mask, Points
from surveys.versions import adjustments_of

# Sums of points differ from their true values by far less than this, and true values from each
# other by far more. Rounding here makes equal totals tie, and a total on the pass mark pass.
DECIMALS = 9
# As many as `Question.points` has.
POINT_DECIMALS = 4
LARGEST_BYTE = 127


@dataclass(frozen=True)
class Items:
    """The scores that reliability and item figures rest on."""

    questions: list[Question]
    points: Points
    correct: Mask
    answered: Mask
    asked: Mask
    asked_counts: NDArray[np.intp]
    # Left out because some answers to them are still to be marked.
    unmarked: list[Question]

    @property
    def maxima(self) -> Floats:
        return np.array([float(question.points) for question in self.questions])

    @cached_property
    def totals(self) -> Floats:
        return _row_sums(self.points)

    @property
    def is_one_set(self) -> bool:
        """Whether everybody was given them all. Otherwise a 0 in `points` may be "not asked"."""
        return bool((self.asked_counts == len(self.points)).all())

    @cached_property
    def has_partial_credit(self) -> bool:
        # With whole scores, nothing lies between 0 and 1.
        places = np.flatnonzero((self.maxima != 1) | (self.points.dtype != np.int8))
        return any(((self.points[:, at] > 0) & ~self.correct[:, at]).any() for at in places)

    @cached_property
    def shared(self) -> Items:
        """Those that everybody was given."""
        if self.is_one_set:
            return self
        kept = self.asked_counts == len(self.points)
        return Items(
            list(compress(self.questions, kept)),
            self.points[:, kept],
            self.correct[:, kept],
            self.answered[:, kept],
            self.asked[:, kept],
            self.asked_counts[kept],
            self.unmarked,
        )


@dataclass(frozen=True)
class Comparable:
    """Totals that can be set side by side: in points, or in percent where maxima differ."""

    totals: Floats
    maximum: float
    pass_mark: float
    in_percent: bool


@dataclass(frozen=True)
class Scores:
    """A row per response and a column per scored question.

    An unmarked answer has 0 points. So has a question that was not asked, which is also no part of
    that person's maximum.
    """

    questions: list[Question]
    pass_percent: Decimal
    bands: list[Band]
    points: Points
    correct: Mask
    answered: Mask
    unmarked: Mask
    asked: Mask
    # For each question, how many were given it.
    asked_counts: NDArray[np.intp]
    # For each question, whether any answer to it is unmarked.
    waiting: Mask
    # Whose sheet has yet to find its person. The total is nobody's until then.
    awaits_person: Mask
    # The points that each person's version adds to their total, or None if no version adds any.
    offered: Floats | None = None

    @cached_property
    def places(self) -> dict[Question, int]:
        """Each question's column."""
        return {question: place for place, question in enumerate(self.questions)}

    @cached_property
    def is_one_set(self) -> bool:
        """Whether everybody was given the same questions."""
        return bool(np.isin(self.asked_counts, [0, len(self.points)]).all())

    @cached_property
    def _distinct_maxima(self) -> tuple[list[Decimal], NDArray[np.intp]]:
        """The maxima that occur, rising and exact, and which of them is each person's."""
        people = len(self.points)
        units = np.array([round(q.points * 10**POINT_DECIMALS) for q in self.questions], np.int64)
        shared = self.asked_counts == people
        distinct, whose = units[shared].sum(keepdims=True), np.zeros(people, np.intp)
        if not self.is_one_set:
            own = sum(self.asked[:, place] * units[place] for place in np.flatnonzero(~shared))
            distinct, whose = np.unique(distinct + own, return_inverse=True)
        return [Decimal(each) / 10**POINT_DECIMALS for each in distinct.tolist()], whose

    def _of_maxima(self, percent: Decimal | int) -> Floats:
        """This share of each person's maximum, in exact decimal arithmetic."""
        distinct, whose = self._distinct_maxima
        shares = np.array([round(float(each * percent / 100), DECIMALS) for each in distinct])
        return shares[whose] if self.maxima_differ else np.broadcast_to(shares, whose.shape)

    @cached_property
    def maxima(self) -> Floats:
        """Each person's own: the points of the questions that they were given."""
        return self._of_maxima(100)

    @property
    def maxima_differ(self) -> bool:
        return len(self._distinct_maxima[0]) > 1

    @property
    def maximum(self) -> Decimal:
        """Everybody's, or the highest if `maxima_differ`."""
        return self._distinct_maxima[0][-1]

    @property
    def pass_mark(self) -> Decimal:
        """In points, out of `maximum`."""
        return self.maximum * self.pass_percent / 100

    @cached_property
    def has_grade(self) -> Mask:
        """Who was given any points to earn. The others have no percentage, letter or verdict."""
        return self.maxima > 0

    @cached_property
    def comparable(self) -> Comparable:
        if self.maxima_differ:
            return Comparable(self.percents, 100.0, float(self.pass_percent), in_percent=True)
        return Comparable(self.totals, float(self.maximum), float(self.pass_mark), in_percent=False)

    @cached_property
    def totals(self) -> Floats:
        return self._adjusted(self._earned)

    @cached_property
    def adjustments(self) -> Floats:
        """The part of each total that is there because the version was harder."""
        return np.asarray((self.totals - self._earned).round(DECIMALS) + 0.0)

    @cached_property
    def _earned(self) -> Floats:
        return np.asarray(_row_sums(self.points).round(DECIMALS) + 0.0)

    def _adjusted(self, earned: Floats) -> Floats:
        """An adjustment stops at the person's maximum."""
        if self.offered is None:
            return earned
        added = np.minimum(self.offered, np.maximum(self.maxima - earned, 0))
        return np.asarray((earned + added).round(DECIMALS))

    @cached_property
    def provisional(self) -> Mask:
        """Who still has an answer to be marked or a doubt to be settled. There is no verdict."""
        return np.asarray(self.unmarked[:, self.waiting].any(axis=1) | self.awaits_person)

    @property
    def comparable_ceilings(self) -> Floats:
        """The `comparable` totals if every answer still to be marked earned full points."""
        at_stake = [float(question.points) for question in compress(self.questions, self.waiting)]
        ceilings = self._adjusted(
            (self._earned + self.unmarked[:, self.waiting] @ at_stake).round(DECIMALS)
        )
        return self._in_percent(ceilings, -np.inf) if self.maxima_differ else ceilings

    @cached_property
    def passed(self) -> Mask:
        return self.reached(self.pass_percent) & self._is_decided

    @property
    def failed(self) -> Mask:
        return ~self.reached(self.pass_percent) & self._is_decided

    @cached_property
    def _is_decided(self) -> Mask:
        return self.has_grade & ~self.provisional

    def reached(self, percent: Decimal) -> Mask:
        return self.totals >= self._of_maxima(percent)

    @cached_property
    def percents(self) -> Floats:
        """Of each person's own maximum. NaN for somebody with no grade, where others have one."""
        return self._in_percent(self.totals, np.nan if self.maximum else 0)

    def _in_percent(self, totals: Floats, without_grade: float) -> Floats:
        percents = np.full(len(totals), float(without_grade))
        np.divide(totals * 100, self.maxima, out=percents, where=self.has_grade)
        return percents.round(DECIMALS)

    @cached_property
    def shown_percents(self) -> Floats:
        """To one decimal, but never rounded across the pass mark or into another letter."""
        if not self.maximum:
            return self.percents
        thresholds = (self.pass_percent, *(band.start for band in self.bands[:-1]))
        return rounded_within(self.percents, thresholds, self.reached)

    @cached_property
    def letters(self) -> pa.Array:
        """Null with no bands, and for a provisional total."""
        return letters_of(self.bands, self.reached, self._is_decided)

    @cached_property
    def items(self) -> Items:
        worth = np.array([question.points > 0 for question in self.questions], bool)
        used = worth & ~self.waiting & (self.asked_counts >= min(len(self.points), 1))
        columns = slice(None) if used.all() else used
        return Items(
            list(compress(self.questions, used)),
            self.points[:, columns],
            self.correct[:, columns],
            self.answered[:, columns],
            self.asked[:, columns],
            self.asked_counts[used],
            list(compress(self.questions, self.waiting)),
        )


def grade(
    survey: Survey, questions: Sequence[Question], table: AnswerTable, marks: Marks
) -> Scores:
    """An item's score is credit × points. A given answer that earns nothing draws the penalty."""
    scored = [question for question in questions if question.is_scored and survey.is_graded]
    shape = (len(table), len(scored))
    points: Points = np.empty(shape, np.int8, order="F")
    correct, answered = (np.empty(shape, bool, order="F") for _ in range(2))
    unmarked = np.zeros(shape, bool, order="F")
    asked, asked_counts = _asked(scored, table, marks)
    waiting = np.zeros(len(scored), bool)
    for place, question in enumerate(scored):
        answered[:, place] = table.answered(question)
        credit = _credit(question, table, marks)
        penalised = None
        if question.points and question.kind.penalty(question):
            penalised = answered[:, place] & (credit == 0)
        rows, given = marked_rows(table, marks, question, Mark.Round.OVERRIDE)
        credit = _replaced(credit, rows, given)
        if asked_counts[place] < len(table):
            credit[~asked[:, place]] = 0
        if credit.dtype != bool and (is_unknown := np.isnan(credit)).any():
            credit[is_unknown] = 0
            if question.points:
                unmarked[:, place], waiting[place] = is_unknown, True
        correct[:, place] = credit if credit.dtype == bool else credit >= 1
        earned = np.multiply(credit, _narrowest(question.points))
        if penalised is not None:
            penalised[rows] = False
            earned = np.subtract(earned, penalised * _narrowest(question.penalty))
        if points.dtype == np.int8 and not _fits_bytes(earned):
            points = points.astype(np.float64)
        points[:, place] = earned
    arrays = points, correct, answered, unmarked, asked, asked_counts, waiting, table.awaits_person
    offered = _offered(survey, table)
    return Scores(scored, survey.pass_percent, bands_of(survey), *arrays, offered)


def _credit(question: Question, table: AnswerTable, marks: Marks) -> Credit:
    """What the key and the markers gave, before any override."""
    credit: Credit = np.ones(len(table), bool)
    if question.treatment != Treatment.CREDITED:
        credit = question.kind.credit(table[question], question.key or {})
        credit = _replaced(credit, table.pending_rows(question), np.nan)
    if marks:
        is_accepted = credit >= 1
        for round in (Mark.Round.FIRST, Mark.Round.SETTLED):
            rows, given = marked_rows(table, marks, question, round)
            credit = _replaced(credit, rows, np.where(is_accepted[rows], 1, given))
    return credit


def _replaced(credit: Credit, rows: NDArray[np.intp], given: Floats | float) -> Credit:
    if not len(rows):
        return credit
    shares = np.asarray(credit, np.float64)
    shares[rows] = given
    return shares


@lru_cache(maxsize=256)
def _narrowest(number: Decimal) -> np.int8 | np.float64:
    is_byte = number == int(number) and abs(number) <= LARGEST_BYTE
    return np.int8(int(number)) if is_byte else np.float64(float(number))


def _fits_bytes(earned: Points) -> bool:
    return earned.dtype == np.int8 or np.array_equal(earned, earned.astype(np.int8))


def _row_sums(points: Points) -> Floats:
    wide_enough = np.min_scalar_type(-(LARGEST_BYTE + 1) * points.shape[1])
    sums = points.sum(axis=1, dtype=wide_enough if points.dtype == np.int8 else np.float64)
    return np.asarray(sums, np.float64)


def _offered(survey: Survey, table: AnswerTable) -> Floats | None:
    if not (by_version := adjustments_of(survey)):
        return None
    return np.select([table.versions == id for id in by_version], list(by_version.values()))


def was_asked(table: AnswerTable, marks: Marks, question: Question) -> Mask:
    """Who was given the question, or has been given a mark for it all the same."""
    asked = table.asked(question)
    for round in (Mark.Round.FIRST, Mark.Round.OVERRIDE):
        asked[marked_rows(table, marks, question, round)[0]] = True
    return asked


def _asked(
    scored: Sequence[Question], table: AnswerTable, marks: Marks
) -> tuple[Mask, NDArray[np.intp]]:
    shape, counts = (len(table), len(scored)), np.full(len(scored), len(table))
    uneven = [place for place, q in enumerate(scored) if not table.asked_everybody(q)]
    if not uneven:
        return np.broadcast_to(True, shape), counts
    asked = np.ones(shape, bool, order="F")
    for place in uneven:
        asked[:, place] = was_asked(table, marks, scored[place])
        counts[place] = np.count_nonzero(asked[:, place])
    return asked, counts


def marked_rows(
    table: AnswerTable, marks: Marks, question: Question, round: int
) -> tuple[NDArray[np.intp], Floats]:
    """The table's rows that have a mark in this round, and the credit that each was given.

    That is NaN where the rubric has since gained a criterion, or lost the chosen level.
    """
    if (question.pk, round) not in marks:
        return NO_ROWS, np.empty(0)
    given = marks[question.pk, round]
    _, rows, found = np.intersect1d(table.numbers, given.numbers, True, return_indices=True)
    return rows, given.credits(question)[found]
