"""Storing keyed-in ratings. Ratings given under one entry's name share one response."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction

from common.text import folded
from grading import marks
from surveys.models import Question, Response, Survey
from surveys.storing import responses
from surveys.table.loading import load_table
from surveys.types.base import Answer
from surveys.types.naming import naming_questions, other_questions

LEADING_ZEROS = re.compile(r"(?<![0-9.])0+(?=[0-9])")


@dataclass(frozen=True)
class Stored:
    response: Response
    is_new: bool = False
    changed: Sequence[Question] = ()


@dataclass
class RatedDifferentlyError(Exception):
    """The entry holds other ratings from these raters, so its name may have been mistyped."""

    response: Response
    raters: list[Question]


@transaction.atomic
def store(
    survey: Survey,
    questions: Sequence[Question],
    given: Mapping[str, Answer],
    user: User,
    *,
    receipt: str,
    replace_in: str = "",
) -> Stored:
    """`replace_in` is the number of a response whose earlier ratings may be replaced."""
    survey.lock()  # Two people may be keying in the same entry.
    if not (entry := _named(survey, questions, given)):
        return Stored(responses.submit_once(survey, given, receipt), is_new=True)
    raters = [q for q in other_questions(questions) if q.column in given]
    changed = [q for q in raters if entry.answers.get(q.column) != given[q.column]]
    differing = [q for q in changed if q.column in entry.answers]
    if differing and replace_in != str(entry.number):
        raise RatedDifferentlyError(entry, differing)
    marks.edit_answers(entry, changed, given, user)
    return Stored(entry, changed=changed)


def _named(
    survey: Survey, questions: Sequence[Question], given: Mapping[str, Answer]
) -> Response | None:
    names = naming_questions(questions)
    if not any(question.column in given for question in names):
        return None
    table = load_table(survey)
    same = ~table.did_not_sit
    for question in names:
        wanted = _plainly(given.get(question.column))
        same &= np.array([_plainly(name) == wanted for name in table[question].to_pylist()], bool)
    return survey.responses.get(number=table.numbers[same].max()) if same.any() else None


def _plainly(name: str | None) -> str:
    """“essay 007” is “Essay 7”."""
    return LEADING_ZEROS.sub("", folded(name or ""))
