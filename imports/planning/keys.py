"""Recovering a question's key from the points that the source gave for each answer."""

from collections import defaultdict

from django.utils.translation import gettext as _

from common.text import folded
from imports.layout import ROUNDING, Entry
from imports.planning.options import options_of
from surveys.types.long_text import LongText
from surveys.types.multiple import MultipleChoice
from surveys.types.number import Number
from surveys.types.reading.draft import CHOICES, Draft
from surveys.types.score import Score
from surveys.types.text import ShortText
from tabular.column import Column
from tabular.errors import CellError
from tabular.numbers import number_or_none


def recover_key(entry: Entry) -> list[Entry]:
    """The entry with its key; or, if no key gives those points, the points as a question too."""
    draft, earned = entry.draft, entry.earned
    is_written = draft.type in (ShortText.key, LongText.key) and not draft.answer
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
    if _fit_key(entry, points_for):
        return [entry]
    draft.answer = []
    return [entry, _points_as_question(entry, earned)]


def _fit_key(entry: Entry, points_for: dict[str, set[float]]) -> bool:
    draft = entry.draft
    if any(points_for.pop("", ())) or any(len(points) > 1 for points in points_for.values()):
        return False
    earned = {answer: points.pop() for answer, points in points_for.items()}
    best = max(earned.values(), default=0)
    right = [answer for answer, points in earned.items() if points == best]
    lower = set(earned.values()) - {best}
    all_or_nothing = len(lower) <= 1 and max(lower, default=0) <= 0
    if best <= 0 or draft.type == LongText.key:
        return False
    if draft.points is None:  # The best answer seen need not be a full one, unless a key says so.
        if not all_or_nothing or (draft.type not in CHOICES and not draft.answer and not lower):
            return False
    elif abs(best - draft.points) > ROUNDING:
        return False
    if draft.type == MultipleChoice.key:
        if not _fit_selections(entry, earned, best, all_or_nothing):
            return False
    elif (
        not all_or_nothing
        or (draft.type == Number.key and len(right) > 1)
        or (draft.type == ShortText.key and _case_matters(right, earned))
    ):
        return False
    else:
        draft.answer = right
    draft.points, draft.penalty = best, abs(min(0, *earned.values()))
    return True


def _case_matters(right: list[str], earned: dict[str, float]) -> bool:
    """An imported key ignores case, so it would accept a wrong answer that differs only in that."""
    return not set(map(folded, right)).isdisjoint(map(folded, earned.keys() - set(right)))


def _fit_selections(
    entry: Entry, earned: dict[str, float], best: float, all_or_nothing: bool
) -> bool:
    """Whether one set of options earns the most, and our partial credit gives all the rest."""
    options = options_of(entry)
    try:
        ticked = {answer: frozenset(options.several(answer)) for answer in earned}
    except CellError:
        return False
    keys = {ticked[answer] for answer, points in earned.items() if points == best}
    if len(keys) > 1:
        return False
    key = keys.pop()
    wrong = max(len(options.labels) - len(key), 1)
    for answer, points in earned.items():
        credit = len(ticked[answer] & key) / max(len(key), 1) - len(ticked[answer] - key) / wrong
        if not all_or_nothing and abs(max(credit, 0) * best - points) > ROUNDING:
            return False
    entry.draft.answer = [label for label in options.labels if label in key]
    entry.draft.partial_credit = not all_or_nothing
    return True


def points_name(entry: Entry) -> str:
    return _("%(question)s points") % {"question": entry.draft.name}


def _points_as_question(entry: Entry, earned: Column) -> Entry:
    draft = entry.draft
    name = points_name(entry)
    scored = Entry(
        Draft(name, draft.text or draft.name, Score.key, points=draft.points), earned, name
    )
    scored.notes.append(
        _("No key gives these points, so they are imported as they are, beside the answers.")
    )
    draft.points = None
    return scored
