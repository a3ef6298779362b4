"""Carrying out a plan: its questions, and its cells as the answers that a response stores."""

import datetime as dt
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pyarrow as pa
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from grading.models import Mark
from imports.layout import Entry, Problem
from imports.planning import Plan
from imports.questions.building import question_from
from surveys.editing.parts import Drafts
from surveys.models import Question
from surveys.storing.batches import Texts
from surveys.table.storage import Floats, Mask
from surveys.types.reading.draft import Role
from tabular.dates import date_order, parse_moment, zone_name
from tabular.errors import AmbiguousError, CellError, at_cell, shorten
from tabular.zones import SHARED, in_zone

MOST_FAILURES = 1000


@dataclass
class Converted:
    plan: Plan
    questions: list[Question] = field(default_factory=list)
    answers: list[Any] = field(default_factory=list)  # An Arrow array for each question.
    # Long texts, by the question's place. Its array says only who wrote one, to spare a copy.
    prose: dict[int, Texts] = field(default_factory=dict)
    # Credits, by the question's place and the round of marking.
    marks: dict[tuple[int, int], Floats] = field(default_factory=dict)
    # Who was not given a question, by its place.
    not_asked: dict[int, Mask] = field(default_factory=dict)
    others: dict[int, Any] = field(default_factory=dict)  # The words beside "Other", by place.
    # Whose comment has a tag, by the question's place and the tag's name.
    tags: dict[tuple[int, str], Mask] = field(default_factory=dict)
    submitted_at: Any = None
    problems: list[Problem] = field(default_factory=list)

    def columns(self, questions: list[Question]) -> dict[str, Any]:
        """As `surveys.storing.batches.fill` takes them. `questions` are its own, with their ids."""
        columns = {q.column: given for q, given in zip(questions, self.answers, strict=True)}
        for place, not_asked in self.not_asked.items():
            columns[questions[place].asked_column] = pa.array(~not_asked, mask=~not_asked)
        return columns | {questions[at].other_column: words for at, words in self.others.items()}


def convert(plan: Plan) -> Converted:
    converted = Converted(plan, problems=list(plan.problems))
    unbounded = []
    for entry in plan.entries:
        try:
            if entry.draft.role is Role.SUBMITTED:
                moments = pa.timestamp("us", "UTC")
                times = _parsed(entry, _moments(entry, plan), converted)
                converted.submitted_at = pa.array(times, moments).take(entry.cells.codes)
            elif entry.draft.role is not Role.SKIP:
                question = _question(entry)
                read = entry.reader_for(question, plan.choices.dialect)
                _add_answers(converted, question, entry, _parsed(entry, read, converted))
                rounds = {Mark.Round.FIRST: entry.credit, Mark.Round.OVERRIDE: entry.overrides}
                for round, credits in rounds.items():
                    if credits is not None and question.is_scored:
                        converted.marks[len(converted.questions), round] = credits
                if entry.not_asked is not None and entry.not_asked.any():
                    converted.not_asked[len(converted.questions)] = entry.not_asked
                if entry.other is not None:
                    words = pa.array([cell or None for cell in entry.other.values], pa.string())
                    converted.others[len(converted.questions)] = words.take(entry.other.codes)
                for name, tagged in entry.tags.items():
                    converted.tags[len(converted.questions), name] = tagged
                converted.questions.append(question)
        except CellError as error:
            if error.setting == "out_of":
                unbounded.append(entry.draft.name)
                continue
            message = _("Column “%(name)s”: %(reason)s")
            named = message % {"name": shorten(entry.draft.name), "reason": error}
            converted.problems.append(Problem(named, entry.draft.name))
    if unbounded:
        message = _("Give the most points that could be earned on %(names)s.")
        named = message % {"names": shorten(", ".join(unbounded))}
        converted.problems.insert(len(plan.problems), Problem(named, unbounded[0], "out_of"))
    return converted


def _question(entry: Entry) -> Question:
    if entry.question is None:
        blanks = entry.declared_missing if entry.draft.graded else []
        kept = [label for label in entry.draft.options if label not in blanks]
        return question_from(replace(entry.draft, options=kept))
    question = copy(entry.question)
    known = {option.label for option in question.all_options}
    if new := [label for label in entry.draft.options if label not in known]:
        try:
            present = [{"id": option.id, "label": option.label} for option in question.options]
            added = [{"label": label, "from_answers": True} for label in new]
            question.kind.revise(question, Drafts(question, [*present, *added], key=question.key))
        except ValidationError as error:
            raise CellError(error.messages[0]) from None
    return question


def _moments(entry: Entry, plan: Plan) -> Callable[[str], dt.datetime]:
    order = plan.choices.dialect.date_order or date_order(entry.cells.counts)
    zone = plan.survey.zone if plan.survey else timezone.get_default_timezone()
    stated = plan.choices.dialect.time_zone or plan.layout.time_zone
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        zone = ZoneInfo(stated)
    assumed: set[str] = set()

    def read(cell: str) -> dt.datetime:
        if (moment := parse_moment(cell, order)).tzinfo:
            return moment
        moment = in_zone(moment, name := zone_name(cell), zone, bool(stated))
        if name in SHARED - assumed and moment.tzinfo is not zone:
            assumed.add(name)
            message = _("%(name)s is read as %(offset)s, though other countries use it too.")
            named = message % {"name": name, "offset": moment.tzname()}
            plan.doubts.append(Problem(named, entry.draft.name, "time_zone"))
        return moment

    return read


def _parsed(entry: Entry, read: Callable[[str], object], converted: Converted) -> list[object]:
    """Read each distinct cell once. A cell that fails is reported, and is blank in the result."""
    values: list[object] = [None] * len(entry.cells.values)
    failures: dict[str, CellError] = {}
    for index, cell in enumerate(entry.cells.values):
        try:
            values[index] = read(cell) if cell else None
        except CellError as error:
            failures[cell] = error
        except ValidationError as error:
            failures[cell] = CellError(error.messages[0])
        if len(failures) == MOST_FAILURES:
            break
    if failures:
        converted.problems.append(_problem(entry, failures, converted.plan))
    return values


def _add_answers(
    converted: Converted, question: Question, entry: Entry, values: list[object]
) -> None:
    """`values` has the answer for each of the entry's distinct cells."""
    storage, codes = question.kind.storage, entry.cells.codes
    if storage.is_prose:
        converted.prose[len(converted.questions)] = np.array(values, object)[codes]
        answers = pa.array([None if text is None else True for text in values], pa.bool_())
    else:
        answers = pa.array(values, storage.arrow_type)
    converted.answers.append(answers.take(codes))


def _problem(entry: Entry, failures: dict[str, CellError], plan: Plan) -> Problem:
    rows = entry.cells.where(failures.__contains__).nonzero()[0]
    cell = entry.cells[rows[0]]
    row = int(plan.layout.row_numbers[rows[0]])
    message = at_cell(row, entry.header or entry.draft.name, cell, failures[cell])
    if (more := len(rows) - 1) and not isinstance(failures[cell], AmbiguousError):
        message += " " + ngettext(
            "%(count)s more cell in this column cannot be read.",
            "%(count)s more cells in this column cannot be read.",
            more,
        ) % {"count": f"{more:,}"}
    return Problem(message, entry.draft.name, failures[cell].setting, cell)
