from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from common.searching import contains
from common.text import clean_text
from surveys.models import Question, question_types
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import TEXT, Column, Credit, Mask
from surveys.types.accepting import (
    MATCH_CASE,
    WILDCARDS,
    as_compared,
    by_spelling,
    comparison_notes,
    judge,
    switches_in,
)
from surveys.types.base import Key, QuestionType, Variable
from surveys.types.figures import Count, Overview
from surveys.types.form import Piece
from surveys.types.inputs import Input
from surveys.types.reading.base import Reader, join_list
from surveys.types.reading.draft import Draft
from surveys.types.search import Search
from surveys.types.spellings import MOST_LISTED, Spellings

# Stands for an answer that was written on paper and not typed up. Only a marker can score it.
HANDWRITTEN = "[handwritten]"


class TextType(QuestionType):
    storage = TEXT
    limit = 2000

    def field(self, question: Question) -> Piece:
        return replace(super().field(question), context={"limit": str(self.limit)})

    def clean(self, question: Question, value: object) -> str | None:
        return None if value is None else clean_text(value, self.limit) or None

    def written_column(self, question: Question) -> str:
        return question.column

    def texts(self, question: Question, table: AnswerTable) -> Column:
        return table.prose(question.column) if self.storage.is_prose else table[question]

    def comment_column(self, question: Question) -> str | None:
        return None if self.is_identifier else question.column

    def comments(self, question: Question, table: AnswerTable) -> Column:
        return self.texts(question, table)

    def spellings(self, question: Question, column: Column) -> Spellings | None:
        if self.storage.is_prose:
            return None
        return Spellings.of(column, partial(as_compared, question.key or {}))

    def quoted_column(self, question: Question) -> str:
        return question.column if self.storage.is_prose else ""

    def overview(self, question: Question, table: AnswerTable, correct: Mask | None) -> Overview:
        """A spelling is right if the key accepts it, or all who typed it were given full marks."""
        if not (spellings := self.spellings(question, table[question])):
            return Overview(is_typed=True, quoted_heading=_("Latest answers"))
        common, counts = spellings.commonest, spellings.counts()[:MOST_LISTED]
        right = np.zeros(len(common), bool)
        if correct is not None and common:
            right |= np.equal(spellings.counts(correct)[:MOST_LISTED], counts)
            right |= self.credit(pa.array(each.label for each in common), question.key or {}) == 1
        return Overview(
            list(map(Count, common, counts, right.tolist())),
            is_typed=True,
            note=_("The most common answers."),
        )

    def matches(self, question: Question, table: AnswerTable, search: Search) -> Mask:
        return contains(self.texts(question, table), search.words)

    def variables(self, question: Question, table: AnswerTable) -> list[Variable]:
        return [Variable(question.name, question.title, self.texts(question, table))]


class TextReader(Reader):
    def kept_as_typed(self, draft: Draft, cells: Mapping[str, int]) -> Mapping[str, int]:
        return cells

    def may_await_marker(self, draft: Draft) -> bool:
        return not draft.answer

    def is_graded(self, draft: Draft) -> bool:
        return bool(draft.answer) or draft.marks_others

    def key(self, draft: Draft, question: Question) -> Key:
        key = {"accepted": draft.answer, "mark_others": draft.marks_others}
        return question.kind.clean_key(question, key | draft.comparison)


@question_types.register
class ShortText(TextType):
    """The key is `{"accepted": [spellings], "match_case": bool, "mark_others": bool}`.

    With `mark_others`, an answer that is not accepted waits for a marker instead of being wrong.
    It may also have `wildcards`.
    """

    key = "text"
    position = 50
    label = _("Short text")
    description = _("Type a word or a line")
    icon = "text"
    reader = TextReader("text", "short text")
    key_inputs = (
        Input("accepted", _("Accepted spellings"), "lines", _("Put one on each line.")),
        MATCH_CASE,
        WILDCARDS,
        Input("mark_others", _("Mark other answers by hand"), "tick"),
    )

    def clean_key(self, question: Question, key: Mapping[str, Any]) -> Key:
        listed = key.get("accepted") or []
        if not isinstance(listed, list) or len(listed) > 1000:
            raise ValidationError(_("Give a list of at most 1,000 accepted spellings."))
        spellings = (clean_text(spelling, self.limit) for spelling in listed)
        accepted = list(dict.fromkeys(filter(None, spellings)))
        switches = {name: key.get(name) is True for name in ("match_case", "mark_others")}
        if not accepted and not switches["mark_others"]:
            raise ValidationError(_("Give at least one accepted spelling."))
        return {"accepted": accepted, **switches, **switches_in(key, WILDCARDS)}

    def parse_key(self, question: Question, text: str) -> Key:
        return self.clean_key(question, {"accepted": text.split("|")})

    def key_as_cell(self, question: Question, key: Key) -> str:
        return join_list(key["accepted"])

    def describe_key(self, question: Question, key: Key) -> str:
        by_hand = _("others are marked by hand") if key["accepted"] else _("marked by hand")
        notes = [*comparison_notes(key), *[by_hand] * key["mark_others"]]
        accepted = str(_(" or ")).join(key["accepted"])
        return " ".join([accepted, *(f"({note})" for note in notes)]).strip()

    def credit(self, column: Column, key: Key) -> Credit:
        is_right = judge(key, key["accepted"])
        otherwise = np.nan if key["mark_others"] else False
        return by_spelling(
            column, lambda typed: np.nan if typed == HANDWRITTEN else is_right(typed) or otherwise
        )
