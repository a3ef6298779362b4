"""Show-if conditions: `{"question": id, "options": [ids]}`, met when any of those is chosen."""

from collections.abc import Iterable
from itertools import takewhile

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from surveys.models import Question


def can_rest_on(source: Question) -> bool:
    return source.kind.condition_options(source) is not None


def cleaned(question: Question, condition: object) -> dict[str, object]:
    """The checked condition.

    It may depend on a deleted question, and applies again if that returns.
    """
    given = condition if isinstance(condition, dict) else {}
    others = question.survey.questions(manager="with_removed").exclude(pk=question.pk)
    source = next((other for other in others if other.column == str(given.get("question"))), None)
    if source is None or not can_rest_on(source):
        raise ValidationError({"show_if": _("A condition needs another question with options.")})
    listed = given.get("options")
    wanted = set(map(str, listed)) if isinstance(listed, list) else set()
    options = source.kind.condition_options(source) or []
    chosen = [option.id for option in options if str(option.id) in wanted]
    if not chosen or len(chosen) < len(wanted):
        raise ValidationError({"show_if": _("Choose the answers that make this question appear.")})
    return {"question": source.pk, "options": sorted(chosen)}


def source_of(question: Question, questions: Iterable[Question]) -> Question | None:
    """The question that decides whether this one is shown, if its condition is in force.

    A condition must rest on an earlier one of `questions`, and never hides one that earns points.
    """
    if not question.show_if or (question.is_scored and question.survey.is_graded):
        return None
    earlier = takewhile(lambda other: other.pk != question.pk, questions)
    source = next((other for other in earlier if other.pk == question.show_if["question"]), None)
    return source if source and can_rest_on(source) else None


def hand_over(old: Question, new: Question) -> None:
    """Make the conditions that rest on `old` rest on the question that takes its place."""
    every = old.survey.questions(manager="with_removed")
    for dependent in every.filter(show_if__question=old.pk, superseded=False):
        if dependent.removed and not can_rest_on(new):
            continue  # It can still be restored, to be shown to everybody.
        dependent.show_if = (dependent.show_if or {}) | {"question": new.pk}
        dependent.save()
