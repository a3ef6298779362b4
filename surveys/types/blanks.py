import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from numpy.typing import NDArray

from common.searching import contains
from common.text import clean_text
from surveys.models import Option, Part, Question, question_types
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import PART_TEXTS, TEXT, Column, Mask
from surveys.types.base import Key, Revision, Variable
from surveys.types.figures import Decision
from surveys.types.parts import KeyedByPart, label_of, named, reported_options
from surveys.types.spellings import Spellings
from surveys.types.text import accepts, as_compared

MARKER = re.compile(r"\[blank ([0-9]{1,4})\]", re.IGNORECASE)


@question_types.register
class Blanks(KeyedByPart):
    """`[blank 1]` in the question's text stands for the part labelled 1.

    A part with choices is picked from a list, and its value is the choice's id, as text. The value
    of any other is what was typed. The key also has `match_case`.
    """

    key = "blanks"
    position = 76
    label = _("Fill in the blanks")
    description = _("Type or pick the missing words")
    icon = "minus"
    storage = PART_TEXTS
    column_ending = " (blank)"
    nothing = ""
    limit = 200
    offered = False

    def revise(self, question: Question, revision: Revision) -> None:
        """The text decides which blanks there are, and their order."""
        labels = MARKER.findall(question.text)
        if twice := [label for label in labels if labels.count(label) > 1]:
            message = _("[blank %(label)s] is in the text twice. Give one another number.")
            raise ValidationError({"text": message % {"label": twice[0]}})
        question.all_parts = revision.parts(labels)

    def clean_value(self, question: Question, part: Part, value: object) -> str:
        if not part.all_choices:
            return clean_text(value, self.limit)
        if str(value) not in {str(choice.id) for choice in part.all_choices}:
            raise ValidationError(_("Choose from the options shown."))
        return str(value)

    def value_in_words(self, question: Question, part: Part, value: str) -> str:
        return label_of(part.all_choices, value) if part.all_choices else value

    def value_named(self, question: Question, part: Part, words: str) -> str:
        return str(named(part.all_choices, words).id) if part.all_choices else words

    def texts(self, part: Part, column: Column) -> pa.Array:
        """What everybody put in one blank, in words."""
        if not part.all_choices:
            return column[part.id]
        ids = pa.array([str(choice.id) for choice in part.all_choices])
        labels = pa.array([choice.label for choice in part.all_choices])
        return labels.take(pc.index_in(column[part.id], ids))

    def matches(self, question: Question, table: AnswerTable, words: str) -> Mask:
        found = np.zeros(len(table), bool)
        for part in question.all_parts:
            found |= contains(self.texts(part, table[question]), words)
        return found

    def gave(self, column: Column, part: Part) -> Mask:
        return TEXT.answered(column[part.id])

    def decisions(self, question: Question, table: AnswerTable) -> list[Decision]:
        return [
            self._decision(question, part, table[question][part.id])
            for part in self.reported_parts(question, table)
        ]

    def _decision(self, question: Question, part: Part, given: pa.Array) -> Decision:
        accepted = self.accepted(question, question.key).get(part, [])
        label = _("Blank %(label)s") % {"label": part.label}
        if part.all_choices:
            picks = _choice_ids(given)
            choices = {each.id: each for each in reported_options([*part.all_choices], picks)}
            return Decision(picks, choices, [*map(int, accepted)], label, is_keyed=bool(accepted))
        normal = partial(as_compared, question.key or {})
        spellings, wanted = Spellings.of(given, normal), set(map(normal, accepted))
        right = [place for place, text in enumerate(spellings.texts, 1) if normal(text) in wanted]
        # A right spelling is listed however rare it is.
        listed = [*spellings.commonest, *(Option(at, spellings.texts[at - 1], at) for at in right)]
        answers = {each.id: each for each in listed}
        return Decision(spellings.places, answers, right, label, True, is_keyed=bool(accepted))

    def variables(self, question: Question, table: AnswerTable) -> list[Variable]:
        column = table[question]
        return [
            self.coded_variable(question, part, _choice_ids(column[part.id]), [*part.all_choices])
            if part.all_choices
            else self.part_variable(question, part, column[part.id])
            for part in self.reported_parts(question, table)
        ]

    def clean_key(self, question: Question, key: Mapping[str, Any]) -> Key:
        return super().clean_key(question, key) | {"match_case": key.get("match_case") is True}

    def right_parts(self, column: Column, key: Key) -> dict[int, Mask]:
        return {int(id): accepts(key, texts, column[int(id)]) for id, texts in key["parts"].items()}


def _choice_ids(given: pa.Array) -> NDArray[np.int16]:
    return np.asarray(given.cast(pa.int16()).fill_null(0))
