from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from surveys.conditions import Clause, Condition, holds
from surveys.models import Option, Question
from surveys.table.encoding import FACTS, PERSON_PENDING, PROSE_PREFIX
from surveys.table.lineups import Lineups, Place
from surveys.table.storage import Column, Mask

# A longer table keeps only the column that it decoded last, or it would take twice the memory.
MOST_ROWS_KEPT = 200_000
NO_ROWS = np.empty(0, np.intp)


class AnswerTable:
    """Responses as columns, each decoded when it is first asked for. Treat them as read-only."""

    def __init__(
        self, compact: pa.Table, prose: pa.Table | None = None, lineups: Lineups | None = None
    ) -> None:
        self._compact = compact
        self._prose = prose
        self._lineups = lineups or Lineups()
        self._decoded: dict[str, Column] = {}
        self._height, self._names = len(compact), frozenset(compact.schema.names)

    def __len__(self) -> int:
        return self._height

    def __getitem__(self, question: Question) -> Column:
        """The answers, in the form that the question type's `storage` describes."""
        if (column := self._decoded.get(question.column)) is None:
            column = question.derive(self) if question.derive else self._decode(question)
            if len(self) > MOST_ROWS_KEPT:
                self._decoded.clear()
            self._decoded[question.column] = column
        return column

    def answered(self, question: Question) -> Mask:
        return question.kind.storage.answered(self[question])

    def asked(self, question: Question) -> Mask:
        """Who was given the question.

        Only they can have left it blank. Anybody with an answer was given it. For the rest, the
        response's `asked_column` decides if it is set, and otherwise its lineup.
        """
        if self.asked_everybody(question):
            return np.ones(len(self), bool)
        asked = np.ones(len(self), bool)
        for rows, places in zip(self._runs, self._lineups.places, strict=False):
            if (place := places.get(question.pk)) is None:
                asked[rows] = False
                continue
            if place.is_conditional:
                asked[rows] = self._met_condition(place, rows)
            for version in place.left_out_of:
                asked[rows] &= self.versions[rows] != version
        if self._has_asked_column(question):
            own = self._compact[question.asked_column]
            asked = np.asarray(pc.coalesce(own, pa.array(asked)))
        return asked | self.answered(question)

    def asked_everybody(self, question: Question) -> bool:
        """A quick check. If it is False, `asked` may still find that everybody was given it."""
        return self._lineups.gave_everybody(question) and not self._has_asked_column(question)

    def blank(self, question: Question) -> Mask:
        return self.asked(question) & ~self.answered(question) & ~self.pending(question)

    def pending(self, question: Question) -> Mask:
        """Whose answer is not known yet. It is neither given nor blank, and has no score."""
        return self._flagged(question.pending_column)

    def pending_rows(self, question: Question) -> NDArray[np.intp]:
        is_flagged = question.pending_column in self._names
        return np.flatnonzero(self.pending(question)) if is_flagged else NO_ROWS

    @cached_property
    def awaits_person(self) -> Mask:
        """The responses that belong to somebody on the list, though it is not known to whom."""
        flagged = self._flagged(PERSON_PENDING)
        return flagged & (self.participants == 0) if flagged.any() else flagged

    def about_person(self, name: str) -> pa.Array:
        """One of the `DETAILS` that came apart from the answers, or "matching". Null if none."""
        return self._column(self._compact, f"person.{name}", pa.string()).combine_chunks()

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
        return AnswerTable(self._compact.filter(mask), prose, self._lineups)

    def up_to_endings(self) -> AnswerTable:
        """Without what people answered below an ending that they met, on paper for instance."""
        beyond: dict[str, Mask] = {}
        for rows, places in zip(self._runs, self._lineups.places, strict=False):
            for unless, below in groupby(places.values(), attrgetter("unless")):
                if unless and (ended := self._meets(unless, rows)).any():
                    for place in below:
                        column = str(place.question)
                        beyond.setdefault(column, np.zeros(len(self), bool))[rows] = ended
        if not beyond:
            return self
        prose = None if self._prose is None else _emptied(self._prose, beyond)
        return AnswerTable(_emptied(self._compact, beyond), prose, self._lineups)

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
        return self._optional_fact("participant")

    @cached_property
    def did_not_sit(self) -> Mask:
        return np.asarray(self._compact["did_not_sit"])

    @cached_property
    def shuffle_seeds(self) -> NDArray[np.int32]:
        return self._optional_fact("shuffle_seed")

    @cached_property
    def versions(self) -> NDArray[np.int16]:
        """Version ids; 0 for a response that has none."""
        return self._optional_fact("version")

    @property
    def is_in_present_order(self) -> bool:
        """Whether everybody met the questions in the order that they now have."""
        return self._lineups.kept_order and not self.shuffle_seeds.any()

    @cached_property
    def _runs(self) -> list[slice]:
        return self._lineups.runs(self.numbers) if self._lineups.places else []

    def _decode(self, question: Question) -> Column:
        storage = question.kind.storage
        arrow_type = pa.bool_() if storage.is_prose else storage.arrow_type
        listed = question.stored_parts or question.stored_options
        width = max(map(itemgetter("id"), listed), default=0) + 1
        return storage.decode(self._column(self._compact, question.column, arrow_type), width)

    def _optional_fact(self, name: str) -> NDArray[Any]:
        return np.asarray(self._column(self._compact, name, FACTS.field(name).type).fill_null(0))

    def _flagged(self, name: str) -> Mask:
        if name not in self._names:
            return np.zeros(len(self), bool)
        return np.asarray(self._compact[name].fill_null(False))

    def _has_asked_column(self, question: Question) -> bool:
        return question.asked_column in self._names

    def _met_condition(self, place: Place, rows: slice) -> Mask:
        shown = np.ones(rows.stop - rows.start, bool)
        if place.show_if:
            shown &= self._meets(place.show_if, rows)
        if place.unless:
            shown &= ~self._meets(place.unless, rows)
        return shown

    def _meets(self, condition: Condition, rows: slice) -> Mask:
        def is_met(clause: Clause) -> Mask:
            source = self._lineups.sources[clause["question"]]
            chose = [source.kind.chose(self[source][rows], id) for id in clause["options"]]
            return np.asarray(np.any(chose, axis=0))

        return holds(condition, is_met)

    def _column(self, table: pa.Table, name: str, arrow_type: pa.DataType) -> pa.ChunkedArray:
        if (place := table.schema.get_field_index(name)) < 0:
            return pa.chunked_array([pa.nulls(len(self), arrow_type)])
        return table.column(place)


def _emptied(table: pa.Table, rows_of: Mapping[str, Mask]) -> pa.Table:
    """With these rows null in all the columns of each question, named by its `column`."""
    columns = dict(zip(table.column_names, table.columns, strict=True))
    for name, column in columns.items():
        rows = rows_of.get(name.removeprefix(PROSE_PREFIX).partition(".")[0])
        if rows is not None and np.asarray(column.is_valid())[rows].any():
            columns[name] = column.take(pa.array(np.arange(len(rows)), mask=rows))
    return pa.table(columns)
