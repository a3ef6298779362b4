"""Recovering a question's key from the points that the source gave for each answer."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.dialect import Dialect
from imports.layout import ROUNDING, Entry
from imports.questions.building import credits_of, question_from
from surveys.types.reading.base import Earned
from surveys.types.reading.draft import Draft
from surveys.types.score import Score
from tabular.column import Column
from tabular.errors import CellError
from tabular.numbers import number_or_none


def recover_key(entry: Entry, dialect: Dialect) -> list[Entry]:
    """The entry with its key; or, if no key gives those points, the points as a question too."""
    draft, earned = entry.draft, entry.earned
    is_written = draft.reader.may_await_marker(draft)
    if earned and is_written and draft.points and (entry.cells.filled & ~earned.filled).any():
        entry.mark_by_hand(earned)
        return [entry]
    if earned is None or not earned.counts or draft.points == 0:
        return [entry]
    points_for: dict[str, set[float]] = defaultdict(set)
    for answer, points in entry.cells.pairs(earned)[0]:
        points_for[answer].add(number_or_none(points) or 0)
    if not any(map(any, points_for.values())) and (draft.answer or draft.points is None):
        if not draft.answer:
            entry.notes.append(_("Nobody earned points here. If it is graded, give its key."))
        return [entry]
    if keyed := _with_key(entry, points_for, dialect):
        entry.draft = keyed
        return [entry]
    draft.answer = []
    return [entry, _points_as_question(entry, earned)]


def _with_key(entry: Entry, points_for: dict[str, set[float]], dialect: Dialect) -> Draft | None:
    """The first key that the type proposes which gives everybody the points that they got."""
    draft = entry.draft
    if any(points_for.pop("", ())) or any(len(points) > 1 for points in points_for.values()):
        return None
    points = {answer: each.pop() for answer, each in points_for.items()}
    if (best := max(points.values(), default=0)) <= 0:
        return None
    most = draft.points if draft.points and abs(best - draft.points) > ROUNDING else best
    earned = Earned(points, most)
    # With no maximum, the best answer seen need not be a full one.
    is_full = draft.options or draft.answer or len(earned.right) < len(points)
    if draft.points is None and not (earned.is_all_or_nothing and is_full):
        return None
    worth = replace(draft, points=most, penalty=abs(min(0, *points.values())))
    with suppress(CellError, ValidationError):
        for keyed in draft.reader.possible_keys(worth, earned):
            question = question_from(keyed)
            credits = credits_of(question, [*map(entry.reader_for(question, dialect), points)])
            ours = np.where(credits == 0, -keyed.penalty, credits * most)
            if np.allclose(ours, list(points.values()), rtol=0, atol=ROUNDING):
                return keyed
    return None


def points_name(entry: Entry) -> str:
    return _("%(question)s points") % {"question": entry.draft.name}


def _points_as_question(entry: Entry, earned: Column) -> Entry:
    draft = entry.draft
    name = points_name(entry)
    scored = Entry(
        Draft(name, draft.text or draft.name, Score.key, points=draft.points), earned, name
    )
    scored.not_asked = entry.not_asked
    scored.notes.append(
        _("No key gives these points, so they are imported as they are, beside the answers.")
    )
    draft.points = None
    return scored
