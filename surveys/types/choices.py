"""What the types with options share."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from common.searching import contains
from common.text import clean_text, folded
from surveys.models import Option, Question
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Column, Floats, Mask
from surveys.types.base import Key, QuestionType, Revision, Variable
from surveys.types.figures import Count, Grouping, Overview
from tabular.selections import split_labels

LONGEST_LIST = 100_000


def find_option(question: Question, label: str) -> int | None:
    """The id of the option with this label. Case and spacing matter only if they must."""
    options = sorted(question.all_options, key=lambda option: option.retired)
    for option in options:
        if option.label == label.strip():
            return option.id
    alike = [option.id for option in options if folded(option.label) == folded(label)]
    return alike[0] if len(alike) == 1 else None


def option_named(question: Question, label: str) -> int:
    if (found := find_option(question, label)) is None:
        raise ValidationError(
            _("“%(label)s” is not an option of %(name)s. Its options are: %(options)s.")
            % {
                "label": label.strip()[:100],
                "name": question.name,
                "options": ", ".join(option.label for option in question.options[:20]),
            }
        )
    return found


def options_listed(question: Question, text: str) -> list[int]:
    labels = (option.label for option in question.all_options)
    find = cache(partial(find_option, question))
    parts = split_labels(clean_text(text, LONGEST_LIST), labels, find)
    return [find(part) or option_named(question, part) for part in parts]


def option_codes(column: Column, options: list[Option]) -> Floats:
    """NaN for whoever chose none of these."""
    codes = np.full(max([column.max(initial=0), *(option.id for option in options)]) + 1, np.nan)
    for option in options:
        codes[option.id] = option.code
    return np.asarray(codes.take(column))


@dataclass(frozen=True)
class ByOption(Grouping):
    question: Question

    def groups(self, table: AnswerTable) -> list[Option]:
        return table.options(self.question)

    def members(self, table: AnswerTable, group_id: int) -> Mask:
        return self.question.kind.chose(table[self.question], group_id)


class ChoiceType(QuestionType):
    has_options = True

    def revise(self, question: Question, revision: Revision) -> None:
        question.all_options = revision.options(is_scale=self.is_numeric)

    def option_ids(self, question: Question, values: object) -> list[int]:
        """Distinct ids, checked. A retired option passes: the form may predate its removal."""
        known = {str(stored["id"]) for stored in question.stored_options}
        if not isinstance(values, list) or not all(str(value) in known for value in values):
            raise ValidationError(_("Choose from the options shown."))
        return sorted({int(value) for value in values})

    def labels(self, question: Question, ids: list[int]) -> list[str]:
        return [option.label for option in question.all_options if option.id in ids]

    def right_options(self, question: Question, key: Any) -> list[int]:
        if not (ids := self.option_ids(question, key.get("options") or [])):
            raise ValidationError(_("Choose at least one right option."))
        return ids

    def parse_key(self, question: Question, text: str) -> Key:
        labels = [text] if find_option(question, text) else text.split("|")
        ids = [option_named(question, label) for label in labels]
        return self.clean_key(question, {"options": ids})

    def matches(self, question: Question, table: AnswerTable, words: str) -> Mask:
        found = np.zeros(len(table), bool)
        labels = pa.array([option.label for option in question.all_options], pa.string())
        for option, is_match in zip(question.all_options, contains(labels, words), strict=True):
            if is_match:
                found |= self.chose(table[question], option.id)
            if option.is_other:
                found |= contains(table.prose(question.other_column), words)
        return found

    def overview(self, question: Question, table: AnswerTable, correct: Mask | None) -> Overview:
        column, right = table[question], [] if correct is None else question.right_options
        has_other = any(option.is_other for option in question.all_options)
        return Overview(
            [
                Count(
                    option, int(np.count_nonzero(self.chose(column, option.id))), option.id in right
                )
                for option in table.options(question)
            ],
            quoted_column=question.other_column if has_other else "",
            quoted_heading=_("Latest answers under “Other”"),
        )

    def other_variables(self, question: Question, table: AnswerTable) -> list[Variable]:
        typed = table.prose(question.other_column)
        if typed.null_count == len(typed) and not any(o.is_other for o in question.options):
            return []
        label = _("%(question)s (other)") % {"question": question.title}
        return [Variable(f"{question.name}_other", label, typed)]
