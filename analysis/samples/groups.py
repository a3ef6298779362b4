"""Which questions can group people or measure them, and each person's group or value."""

from collections.abc import Iterable
from typing import cast

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from surveys.models import Question
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Floats, Mask
from surveys.types.figures import Grouping, Measurement

MOST_GROUPS = 12


def grouping_of(question: Question) -> Grouping | None:
    return question.kind.as_grouping(question)


def measure_of(question: Question) -> Measurement | None:
    return question.kind.as_measure(question)


def can_group(question: Question) -> bool:
    return grouping_of(question) is not None


def can_measure(question: Question) -> bool:
    return measure_of(question) is not None


def is_rating(question: Question) -> bool:
    """Whether its answers are options with an order that somebody has vouched for."""
    measure = measure_of(question)
    return measure is not None and not measure.is_guessed and can_group(question)


def gives_one_group(question: Question) -> bool:
    grouping = grouping_of(question)
    return grouping is not None and not grouping.overlaps


def is_graded(question: Question) -> bool:
    """A dropped question earns nothing, but it is still part of the test."""
    return question.survey.is_graded and (question.is_scored or question.key is not None)


def identifies_people(question: Question) -> bool:
    """Whether a rare answer could identify somebody: a department can, a wrong answer cannot."""
    return not (is_graded(question) or can_measure(question))


def divides_people(question: Question) -> bool:
    """Whether it is ungraded and puts each person into one group."""
    return gives_one_group(question) and not is_graded(question)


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
        and not can_measure(question)
        and 2 <= len(question.options) <= MOST_GROUPS
    ]


def group_numbers(question: Question, table: AnswerTable) -> NDArray[np.int16]:
    """Each person's one answer as its place among `table.options`, from 1; 0 for a blank."""
    (places,) = cast(Grouping, grouping_of(question)).layers(table)
    return places


def members(question: Question, table: AnswerTable, group_id: int) -> Mask:
    """For a question that `can_group`."""
    return cast(Grouping, grouping_of(question)).members(table, group_id)


def measured(question: Question, table: AnswerTable) -> Floats:
    """For a question that `can_measure`."""
    return cast(Measurement, measure_of(question)).values(table)
