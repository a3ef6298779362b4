"""Hiding rare option labels on a shared link: a label can be a name, or what one person typed."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace

import numpy as np
from django.utils.translation import gettext_lazy

from analysis.samples.groups import can_group, identifies_people, members
from common.text import folded
from surveys.models import Option, Question
from surveys.storing.typed_options import may_be_typed
from surveys.table.answer_table import AnswerTable

STAND_IN = gettext_lazy("Rare answer")


def without_rare_labels(question: Question, table: AnswerTable, fewest: int) -> Question:
    """A copy, never to be saved, with the same option ids and so the same figures.

    Rare options are retired in it, so that reports pass over those that nobody chose.
    """
    if not can_group(question):
        return question

    def is_rare(option: Option) -> bool:
        people = int(np.count_nonzero(members(question, table, option.id)))
        if identifies_people(question):
            return people < fewest
        # Even if nobody here chose it, somebody outside the filter or in another attempt may have
        # typed it.
        return people <= 1 and may_be_typed(question, option)

    rare = set(filter(is_rare, question.all_options))
    masked = copy(question)
    # They go last, since a place in an alphabetical list says how a name begins.
    masked.all_options = [
        stand_in(option) if option in rare else option
        for option in sorted(question.all_options, key=rare.__contains__)
    ]
    return masked


def shown_labels(labels: Iterable[str], questions: Iterable[Question]) -> list[str]:
    """Each label if at least one of the masked `questions` still shows it, or else the stand-in."""
    shown = {folded(option.label) for question in questions for option in question.all_options}
    return [label if folded(label) in shown else str(STAND_IN) for label in labels]


def stand_in(option: Option) -> Option:
    return replace(option, label=str(STAND_IN), retired=True)


def is_stand_in(option: Option) -> bool:
    return option.retired and option.label == str(STAND_IN)
