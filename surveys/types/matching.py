import numpy as np
import pyarrow as pa
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from common.markup import plain_text
from common.searching import contains
from surveys.models import Part, Question, question_types
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import PARTS, Column, Mask
from surveys.types.base import Key, Revision, Variable
from surveys.types.figures import Decision
from surveys.types.parts import KeyedByPart, label_of, named, reported_options


@question_types.register
class Matching(KeyedByPart):
    """Each part is a prompt, and its value is the id of one of the question's options.

    An option may match several prompts; one that matches none is a distractor.
    """

    key = "matching"
    position = 72
    label = _("Matching")
    description = _("Pair each item with its match")
    icon = "link"
    storage = PARTS
    column_ending = " (match)"
    offered = False

    def revise(self, question: Question, revision: Revision) -> None:
        question.all_parts, question.all_options = revision.parts(), revision.options()

    def clean_value(self, question: Question, part: Part, value: object) -> int:
        if str(value) not in {str(stored["id"]) for stored in question.stored_options}:
            raise ValidationError(_("Choose from the options shown."))
        return int(str(value))

    def value_in_words(self, question: Question, part: Part, value: int) -> str:
        return label_of(question.all_options, value)

    def value_named(self, question: Question, part: Part, words: str) -> int:
        return named(question.all_options, words).id

    def right_parts(self, column: Column, key: Key) -> dict[int, Mask]:
        return {
            int(id): np.logical_or.reduce([column[:, int(id)] == option for option in options])
            for id, options in key["parts"].items()
        }

    def matches(self, question: Question, table: AnswerTable, words: str) -> Mask:
        labels = pa.array([option.label for option in question.all_options], pa.string())
        ids = np.array([option.id for option in question.all_options], int)
        return np.asarray(np.isin(table[question], ids[contains(labels, words)]).any(axis=1))

    def decisions(self, question: Question, table: AnswerTable) -> list[Decision]:
        accepted, options = self.accepted(question, question.key), question.all_options
        return [
            Decision(
                picks := table[question][:, part.id],
                {option.id: option for option in reported_options(options, picks)},
                accepted.get(part, ()),
                plain_text(part.label),
                is_keyed=part in accepted,
            )
            for part in self.reported_parts(question, table)
        ]

    def variables(self, question: Question, table: AnswerTable) -> list[Variable]:
        return [
            self.coded_variable(question, part, table[question][:, part.id], question.all_options)
            for part in self.reported_parts(question, table)
        ]
