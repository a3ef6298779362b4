"""Adding, changing and removing named scales. Each raises `ValidationError` keyed by field."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from common.text import clean_text, folded
from surveys.editing.context import editing
from surveys.models import Question, Scale, Survey, scales_of

NAME_LIMIT = 100
MOST_SCALES = 200


def could_have_scales(questions: Iterable[Question]) -> bool:
    """Whether to offer them: a quiz has no use for scales."""
    return sum(bool(q.kind.as_measure(q)) and not q.earns_credit for q in questions) > 1


def add(
    survey: Survey, user: User | None, name: str, questions: Iterable[Question], **fields: Any
) -> Scale:
    """`fields` may give `reverse`, `method` and `least_percent`."""
    with editing(survey, user):
        if len(scales_of(survey)) >= MOST_SCALES:
            message = _("A survey can have at most %(most)d scales.") % {"most": MOST_SCALES}
            raise ValidationError({"name": message})
        scale = Scale(len(survey.stored_scales) + 1, name, tuple(questions), **fields)
        scale = _checked(survey, scale)
        _store(survey, scale.stored)
    return scale


def edit(survey: Survey, user: User | None, scale_id: int, **fields: Any) -> Scale:
    with editing(survey, user):
        scale = next((each for each in scales_of(survey) if each.id == scale_id), None)
        if scale is None:
            raise ValidationError({"name": _("Somebody has deleted this scale.")})
        scale = _checked(survey, replace(scale, **fields))
        # A deleted question keeps its place, so that restoring it restores the scale.
        present = set(survey.questions.values_list("pk", flat=True))
        before, stored = survey.stored_scales[scale_id - 1], scale.stored
        for name in ("questions", "reverse"):
            stored[name] += [pk for pk in before[name] if pk not in present]
        _store(survey, stored)
    return scale


def remove(survey: Survey, user: User | None, scale_id: int) -> None:
    with editing(survey, user):
        _store(survey, {"id": scale_id, "removed": True})


def _store(survey: Survey, stored: dict[str, Any]) -> None:
    scales, place = survey.stored_scales, stored["id"] - 1
    survey.stored_scales = [*scales[:place], stored, *scales[place + 1 :]]
    survey.save(update_fields=["stored_scales"])


def _checked(survey: Survey, scale: Scale) -> Scale:
    present = list(survey.questions.all())
    questions = tuple(question for question in present if question in scale.questions)
    if len(questions) < 2:
        raise ValidationError({"questions": _("Choose at least two questions.")})
    for question in questions:
        _check_item(question, is_reversed=question in scale.reverse)
    if strays := [question.name for question in scale.reverse if question not in questions]:
        message = _("Only questions in the scale can be reversed, not %(names)s.")
        raise ValidationError({"reverse": message % {"names": ", ".join(strays)}})
    check_rule(scale.method, scale.least_percent)
    others = [each for each in scales_of(survey, present) if each.id != scale.id]
    name = _checked_name(scale.name, [*map(str, present), *map(str, others)])
    reverse = tuple(question for question in questions if question in scale.reverse)
    return replace(scale, name=name, questions=questions, reverse=reverse, method=str(scale.method))


def check_rule(method: object, least_percent: object) -> None:
    if method not in Scale.Method.values:
        raise ValidationError({"method": _("A scale’s score is the mean or the sum.")})
    if type(least_percent) is not int or not 1 <= least_percent <= 100:
        raise ValidationError({"least_percent": _("Enter a whole number from 1 to 100.")})


def _check_item(question: Question, *, is_reversed: bool) -> None:
    named = {"name": question.name}
    if not (measurement := question.kind.as_measure(question)):
        message = _("The answers to %(name)s are not numbers or ratings.")
        raise ValidationError({"questions": message % named})
    if is_reversed and not measurement.ends:
        message = _("To reverse %(name)s, first give it a lowest and a highest allowed number.")
        raise ValidationError({"reverse": message % named})


def _checked_name(typed: str, taken: list[str]) -> str:
    try:
        name = " ".join(clean_text(typed, NAME_LIMIT).split())
    except ValidationError as error:
        raise ValidationError({"name": error.messages}) from None
    if not name or name.startswith("@"):
        raise ValidationError({"name": _("Give the scale a name that does not begin with @.")})
    if folded(name) in map(folded, taken):
        message = _("A question or another scale is already named “%(name)s”.")
        raise ValidationError({"name": message % {"name": name}})
    return name
