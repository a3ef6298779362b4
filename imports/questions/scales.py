"""Named scales as files describe them: each draft lists those that it is in."""

from collections.abc import Iterable
from typing import TypeVar

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from common.text import folded
from surveys.editing import scales
from surveys.models import Question, Survey, scales_of
from surveys.types.reading.draft import Draft, InScale
from tabular.errors import UnreadableError

Item = TypeVar("Item")


def check_scales(drafts: list[Draft]) -> None:
    """What a question sheet can get wrong, found before any response is read."""
    names = {folded(draft.name) for draft in drafts}
    for key, members in _members((draft, draft) for draft in drafts).items():
        named = {"name": members[0][1].name}
        if key in names:
            message = _("Question sheet: “%(name)s” names both a question and a scale.")
            raise UnreadableError(message % named)
        if len(members) < 2:
            message = _("Question sheet: the scale “%(name)s” needs at least two questions.")
            raise UnreadableError(message % named)


def add_scales(survey: Survey, user: User | None, built: Iterable[tuple[Question, Draft]]) -> None:
    """For questions that are stored. They join a scale of the same name, if the survey has one."""
    existing = {folded(scale.name): scale for scale in scales_of(survey)}
    for key, members in _members(built).items():
        questions, rule = [question for question, _place in members], members[0][1]
        reverse = [question for question, place in members if place.is_reversed]
        try:
            if scale := existing.get(key):
                questions, reverse = [*scale.questions, *questions], [*scale.reverse, *reverse]
                scales.edit(survey, user, scale.id, questions=questions, reverse=reverse)
            elif len(questions) > 1:  # The others may have been left out of the import.
                scoring = {"method": rule.method, "least_percent": rule.least_percent}
                scales.add(survey, user, rule.name, questions, reverse=reverse, **scoring)
        except ValidationError as error:
            message = _("The scale “%(name)s” cannot be made. %(why)s")
            raise UnreadableError(message % {"name": rule.name, "why": error.messages[0]}) from None


def _members(pairs: Iterable[tuple[Item, Draft]]) -> dict[str, list[tuple[Item, InScale]]]:
    members: dict[str, list[tuple[Item, InScale]]] = {}
    for item, draft in pairs:
        for place in draft.scales:
            members.setdefault(folded(place.name), []).append((item, place))
    return members
