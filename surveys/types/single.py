from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _
from numpy.typing import NDArray

from surveys.models import Question, question_types
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import CHOICE, Column, Floats, Mask
from surveys.types.base import Key, Variable
from surveys.types.choices import ByOption, ChoiceType, option_codes, option_named
from surveys.types.figures import Decision, Grouping
from surveys.types.inputs import Input
from surveys.types.reading.choices import OptionReader


class ByChoice(ByOption):
    def layers(self, table: AnswerTable) -> list[NDArray[np.int16]]:
        ids = [option.id for option in self.groups(table)]
        places = np.zeros(max(ids, default=0) + 1, np.int16)
        places[ids] = range(1, len(ids) + 1)
        return [places[table[self.question]]]


@question_types.register
class SingleChoice(ChoiceType):
    """The answer is an option id. The key is `{"options": [ids]}`, any of which is right."""

    key = "single"
    position = 10
    label = _("Single choice")
    description = _("Pick one option")
    icon = "radio"
    storage = CHOICE
    reader = OptionReader("single", "single choice")
    key_inputs = (Input("options", _("Right answer"), "options"),)
    first_options: tuple[str, ...] = ("", "", "")

    def clean(self, question: Question, value: object) -> int | None:
        return None if value in (None, "") else self.option_ids(question, [value])[0]

    def parse_posted(self, question: Question, values: Sequence[str]) -> int | None:
        return self.clean(question, values[-1] if values else None)

    def parse_cell(self, question: Question, text: str) -> int | None:
        return option_named(question, text) if text.strip() else None

    def display(self, question: Question, answer: int) -> str:
        return "".join(self.labels(question, [answer]))

    def chose(self, column: Column, option_id: int) -> Mask:
        return np.asarray(column == option_id)

    def as_grouping(self, question: Question) -> Grouping:
        return ByChoice(question)

    def decisions(self, question: Question, table: AnswerTable) -> list[Decision]:
        options = {option.id: option for option in table.options(question)}
        return [Decision(table[question], options, question.right_options)]

    def variables(self, question: Question, table: AnswerTable) -> list[Variable]:
        labels = {option.code: option.label for option in table.options(question)}
        codes = option_codes(table[question], question.all_options)
        return [
            Variable(question.name, question.title, codes, self.measure, labels),
            *self.other_variables(question, table),
        ]

    def clean_key(self, question: Question, key: Mapping[str, Any]) -> Key:
        return {"options": self.right_options(question, key)}

    def describe_key(self, question: Question, key: Key) -> str:
        return str(_(" or ")).join(self.labels(question, key["options"]))

    def credit(self, column: Column, key: Key) -> Floats:
        right = np.logical_or.reduce([column == option for option in key["options"]])
        return np.asarray(right, np.float64)
