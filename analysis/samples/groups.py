"""Questions that divide respondents into groups, and who is in which."""

from collections.abc import Iterable

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from surveys.models import Question
from surveys.table.answer_table import AnswerTable

MOST_GROUPS = 12


def is_graded(question: Question) -> bool:
    """A dropped question earns nothing, but it is still part of the test."""
    return question.survey.is_graded and (question.is_scored or question.key is not None)


def marks_out_people(question: Question) -> bool:
    """A rare department says who somebody is; a rare wrong answer or rating does not."""
    return not (is_graded(question) or question.kind.is_numeric)


def divides_people(question: Question) -> bool:
    """One answer each, and not an answer that is graded."""
    return question.kind.has_options and not question.kind.takes_several and not is_graded(question)


def why_no_groups(questions: Iterable[Question]) -> str | None:
    if any(map(divides_people, questions)):
        return None
    return _("This needs an ungraded Single choice question that puts people into groups.")


def grouping_questions(questions: Iterable[Question]) -> list[Question]:
    """Those that look like a department or a class: a few named options, not a rating."""
    return [
        question
        for question in questions
        if divides_people(question)
        and not question.kind.is_numeric
        and 2 <= len(question.options) <= MOST_GROUPS
    ]


def group_numbers(question: Question, table: AnswerTable) -> NDArray[np.int16]:
    """Each person's one answer as its place among `table.options`, from 1; 0 for a blank."""
    ids = [option.id for option in table.options(question)]
    places = np.zeros(max(ids, default=0) + 1, np.int16)
    places[ids] = range(1, len(ids) + 1)
    return np.asarray(places[table[question]])
