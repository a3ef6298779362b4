"""Finding and ordering responses, for the Responses tab and the API."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from analysis.samples.sample import Sample
from common.searching import contains, matching_ids
from grading.cohort import Cohort
from grading.marked_response import Standing
from surveys.models import Question, Response
from surveys.table.names import sort_keys
from surveys.table.storage import Mask
from surveys.types.search import Search

SORTS = ("number", "submitted", "name", "score")


@dataclass(frozen=True)
class Row:
    response: Response
    name: str | None
    standing: Standing | None
    # False if another attempt by the same person is the one that counts.
    counts: bool
    not_asked: list[Question]


class Listing:
    """A sequence that a paginator can slice: only the slice's responses leave the database."""

    def __init__(self, sample: Sample, words: str = "", sort: str = "-number") -> None:
        self.everyone = cohort = (sample.with_prose if words else sample).stored
        keep = sample.filter.mask(cohort)
        if sample.filter.is_on_score:
            keep &= ~cohort.table.did_not_sit
        if words:
            keep &= _matches(cohort, words)
        order = _order(cohort, sort)
        self._order = order[keep[order]]

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, window: slice) -> list[Row]:
        wanted = self.everyone.table.numbers[self._order[window]]
        shown = self.everyone.take(np.isin(self.everyone.table.numbers, wanted))
        places = {number: place for place, number in enumerate(shown.table.numbers.tolist())}
        stored = self.everyone.survey.responses.filter(number__in=places)
        responses = {response.number: response for response in stored}
        outranked = self._outranked()
        return [
            Row(
                response,
                shown.names[places[number]].as_py(),
                None if response.did_not_sit else Standing.of(shown.scores, places[number]),
                counts=number not in outranked,
                not_asked=shown.not_asked(places[number]),
            )
            for number in wanted.tolist()
            if (response := responses.get(number))
        ]

    def _outranked(self) -> set[int]:
        if not self.everyone.has_repeats:
            return set()
        sat = self.everyone.sat
        return set(sat.table.numbers[~sat.attempts(sat.survey.counted_attempt)].tolist())


def blank_numbers(cohort: Cohort) -> list[int]:
    """Responses that count as zeros, though their owners may not have sat the test."""
    return [
        int(number) for number in cohort.table.numbers[cohort.blank & ~cohort.table.did_not_sit]
    ]


def _matches(cohort: Cohort, words: str) -> Mask:
    if words.startswith("#") and words[1:].isdecimal() and len(words) < 10:
        return np.asarray(cohort.table.numbers == int(words[1:]))
    found = contains(cohort.names, words).copy()
    if cohort.table.participants.any():
        people = matching_ids(
            cohort.survey.participants.all(), words, "person__email", "person__student_id"
        )
        found |= np.isin(cohort.table.participants, people)
    search = Search(words, cohort.questions)
    for question in cohort.questions:
        found |= question.kind.matches(question, cohort.table, search)
    return found


def _order(cohort: Cohort, sort: str) -> NDArray[np.intp]:
    by, descending = sort.removeprefix("-"), sort.startswith("-")
    if by == "name":
        direction = "descending" if descending else "ascending"
        return np.asarray(pc.array_sort_indices(sort_keys(cohort.names), direction), np.intp)
    if by == "score":
        totals = cohort.scores.comparable.totals
        return np.lexsort([-totals if descending else totals, cohort.table.did_not_sit])
    column = cohort.table.submitted_at if by == "submitted" else cohort.table.numbers
    return np.argsort(column, kind="stable")[:: -1 if descending else 1]
