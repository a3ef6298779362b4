from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from surveys.conditions import source_of
from surveys.models import Option, Question
from surveys.table.encoding import PROSE_PREFIX
from surveys.table.storage import Column, Mask


class AnswerTable:
    """Responses as columns, each decoded when it is first asked for. Treat them as read-only."""

    def __init__(self, compact: pa.Table, prose: pa.Table | None = None) -> None:
        self._compact = compact
        self._prose = prose
        self._decoded: dict[str, Column] = {}

    def __len__(self) -> int:
        return len(self._compact)

    def __getitem__(self, question: Question) -> Column:
        """The answers, in the form that the question type's `storage` describes."""
        if question.column not in self._decoded:
            storage = question.kind.storage
            arrow_type = pa.bool_() if storage.is_prose else storage.arrow_type
            listed = question.stored_parts or question.stored_options
            width = max((stored["id"] for stored in listed), default=0) + 1
            column = self._column(self._compact, question.column, arrow_type)
            self._decoded[question.column] = storage.decode(column, width)
        return self._decoded[question.column]

    def answered(self, question: Question) -> Mask:
        return question.kind.storage.answered(self[question])

    def asked(self, question: Question, questions: Sequence[Question]) -> Mask:
        """Who was shown this one of the survey's `questions`. Only they can have left it blank."""
        if not (source := source_of(question, questions)):
            return np.ones(len(self), bool)
        met = [source.kind.chose(self[source], id) for id in (question.show_if or {})["options"]]
        # Somebody may have answered it before the condition was set.
        return np.asarray(np.any([self.answered(question), *met], axis=0))

    def blank(self, question: Question, questions: Sequence[Question]) -> Mask:
        return self.asked(question, questions) & ~self.answered(question)

    def options(self, question: Question) -> list[Option]:
        """The options to report on: all that are offered, and retired ones that were chosen."""
        return [
            option
            for option in question.all_options
            if not option.retired or question.kind.chose(self[question], option.id).any()
        ]

    def points(self, question: Question) -> list[Option]:
        """Those of its `options` that have a place on a scale."""
        return [option for option in self.options(question) if not option.missing]

    def prose(self, column: str) -> pa.Array:
        """A long text's `column`, or a choice question's `other_column`; null for a blank."""
        if self._prose is None:
            raise LookupError("This table was loaded without its prose.")
        return self._column(self._prose, PROSE_PREFIX + column, pa.string()).combine_chunks()

    def take(self, keep: Mask) -> AnswerTable:
        if keep.all():
            return self
        mask = pa.array(keep)
        prose = None if self._prose is None else self._prose.filter(mask)
        return AnswerTable(self._compact.filter(mask), prose)

    @cached_property
    def numbers(self) -> NDArray[np.int32]:
        return np.asarray(self._compact["number"])

    @cached_property
    def submitted_at(self) -> NDArray[np.datetime64]:
        """In UTC."""
        return np.asarray(self._compact["submitted_at"])

    @cached_property
    def participants(self) -> NDArray[np.int64]:
        """Roster ids; 0 for somebody who is not on a roster."""
        return np.asarray(self._compact["participant"].fill_null(0))

    @cached_property
    def did_not_sit(self) -> Mask:
        return np.asarray(self._compact["did_not_sit"])

    @cached_property
    def shuffle_seeds(self) -> NDArray[np.int32]:
        return np.asarray(self._compact["shuffle_seed"])

    def _column(self, table: pa.Table, name: str, arrow_type: pa.DataType) -> pa.ChunkedArray:
        if table.schema.get_field_index(name) < 0:
            return pa.chunked_array([pa.nulls(len(self), arrow_type)])
        return table[name]
