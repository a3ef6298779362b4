"""Adding and editing questions, for the builder, imports and the API alike.

Each takes the model's own fields, plus `options` (see `surveys.options.revised`), and raises
`ValidationError` keyed by field. Scoring fields go on to `surveys.keys`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from surveys import conditions, keys, options
from surveys.answers import field_names
from surveys.missing import with_usual_missing
from surveys.models import Question, Response, ScoreChange, Survey, Treatment
from surveys.table.loading import load_table
from surveys.types import question_types
from surveys.wording import clean_text

MOST_QUESTIONS = 2000
SCORING_FIELDS = ("key", "points", "penalty", "treatment")
TEXT_LIMITS = {"name": 255, "text": 20_000, "explanation": 20_000, "grid": 500}


@dataclass(frozen=True)
class Saved:
    """`proposal` is a change of scores that waits for its preview to be confirmed."""

    question: Question
    proposal: ScoreChange | None = None


class EditConflictError(Exception):
    """Somebody else saved the question after this editor loaded it."""


@transaction.atomic
def add(survey: Survey, user: User | None, *, confirmed: bool = False, **fields: Any) -> Saved:
    survey.advance("revision")
    names = set(survey.questions.values_list("name", flat=True))
    if len(names) >= MOST_QUESTIONS:
        raise ValidationError(_("A survey can have at most 2,000 questions."))
    question = Question(survey=survey, position=next_position(survey))
    question.name = next(f"Q{n}" for n in count(len(names) + 1) if f"Q{n}" not in names)
    return _save(question, user, confirmed, fields)


@transaction.atomic
def edit(
    question: Question,
    user: User | None,
    *,
    version: int | None = None,
    confirmed: bool = False,
    **fields: Any,
) -> Saved:
    question.survey.advance("revision")
    question.refresh_from_db()
    if version not in (None, question.version):
        raise EditConflictError
    question.version += 1
    new_kind = question_types.get(fields.get("type", question.type), question.kind)
    reads_alike = new_kind.has_options and new_kind.storage is question.kind.storage
    if new_kind is not question.kind and not reads_alike:
        return _replace(question, user, fields)
    return _save(question, user, confirmed, fields)


def remove(question: Question, user: User | None, *, confirmed: bool = False) -> Saved:
    proposal = set_removed(question.survey, [question], user, removed=True, confirmed=confirmed)
    return Saved(question, proposal)


def set_removed(
    survey: Survey,
    questions: Iterable[Question],
    user: User | None,
    *,
    removed: bool,
    confirmed: bool = False,
) -> ScoreChange | None:
    """Their answers are kept, and come back with them. Returns a change that needs its preview."""
    wanted = {question: {"removed": removed} for question in questions}
    return _waiting(keys.change(survey, user, wanted, confirmed=confirmed))


@transaction.atomic
def confirm_order(question: Question, user: User | None) -> None:
    """Accept its options' order, for every question whose guessed options are the same ones.

    Codes that merely counted along the guess count along the confirmed order instead.
    """
    labels = [option.label for option in question.options]
    for guessed in question.survey.questions.filter(order_is_guessed=True):
        codes = {option.label: option.code for option in guessed.options}
        if codes.keys() == set(labels):
            counted = all(o.code == o.id and not o.label.isdecimal() for o in guessed.options)
            ordered = sorted(codes.values()) if counted else [codes[label] for label in labels]
            drafts = [{"label": a, "code": b} for a, b in zip(labels, ordered, strict=True)]
            edit(guessed, user, options=drafts, order_is_guessed=False)


def as_fields(question: Question) -> dict[str, Any]:
    """What `add` needs to make a copy, in the same survey, under a name of its own."""
    own = {"id", "survey", "position", "name", "version", "superseded", "former_id", "removed"}
    copied = (field.name for field in Question._meta.fields if field.name not in own)
    return {name: getattr(question, name) for name in copied}


def next_position(survey: Survey) -> int:
    rows = (Question.with_removed.filter(survey=survey), survey.sections.all())
    return max(int(row.aggregate(last=Max("position"))["last"] or 0) for row in rows) + 1


def _save(question: Question, user: User | None, confirmed: bool, fields: dict[str, Any]) -> Saved:
    scoring = {name: fields.pop(name) for name in SCORING_FIELDS if name in fields}
    drafts = fields.pop("options", None)
    if fields.get("show_if") not in (None, question.show_if):
        fields["show_if"] = conditions.cleaned(question, fields["show_if"])
    was_scale = bool(question.pk) and question.kind.is_ungraded_scale(question.key)
    for name, value in fields.items():
        setattr(question, name, value)
    scoring.setdefault("key", question.key)
    _check(question, drafts, scoring["key"])
    if question.pk and not was_scale and question.kind.is_ungraded_scale(scoring["key"]):
        question.all_options = with_usual_missing(question.all_options)
    is_credited = scoring.get("treatment", question.treatment) == Treatment.CREDITED
    if question.show_if and (scoring["key"] is not None or is_credited):
        message = _("Everybody must see a graded question, so it cannot have a condition.")
        raise ValidationError({"show_if": message})
    if question.pk is None:
        keys.weigh_new(question, scoring)
    question.save()
    scoring["key"] = _without_retired_options(question, scoring["key"])
    change = keys.change(question.survey, user, {question: scoring}, confirmed=confirmed)
    question.refresh_from_db(fields=["version"])
    return Saved(question, _waiting(change))


def _check(question: Question, drafts: list[options.Draft] | None, key: Any) -> None:
    if question.type not in question_types:
        known = ", ".join(question_types)
        raise ValidationError({"type": _("The types are: %(known)s.") % {"known": known}})
    field = "options"
    try:
        if drafts is not None and question.kind.has_options:
            question.all_options = options.revised(
                question.all_options, drafts, is_ungraded_scale=question.kind.is_ungraded_scale(key)
            )
        field = "settings"
        question.settings = question.kind.clean_settings(question.settings)
        field = "topics"
        topics = (clean_text(topic, 100) for topic in question.topics)
        question.topics = list(dict.fromkeys(filter(None, topics)))
        for field, limit in TEXT_LIMITS.items():
            setattr(question, field, clean_text(getattr(question, field), limit))
        field = "name"
        if question.survey.questions.filter(name=question.name).exclude(pk=question.pk).exists():
            raise ValidationError(_("Another question has this short name."))
    except ValidationError as error:
        raise ValidationError({field: error.messages}) from None
    question.clean_fields(exclude=["survey"])


def _without_retired_options(question: Question, key: Any) -> Any:
    """A right option can go only while no score rests on it."""
    if not isinstance(key, dict) or not isinstance(key.get("options"), list):
        return key
    retired = [option.id for option in question.all_options if option.retired]
    right = [option for option in key["options"] if option not in retired]
    if right == key["options"]:
        return key
    if _has_answers(question):
        message = _("People have answered, so change the key before you remove a right option.")
        raise ValidationError({"options": message})
    return key | {"options": right} if right else None


def _replace(question: Question, user: User | None, fields: dict[str, Any]) -> Saved:
    """A type that reads answers differently gets a new id, so that none is ever misread."""
    if _has_answers(question):
        message = _("People have answered this question. Add a new one of the other type instead.")
        raise ValidationError({"type": message})
    if remove(question, user).proposal:
        message = _("This question counts in people’s scores. Remove its key first.")
        raise ValidationError({"type": message})
    carried = ["name", "text", "position", "required", "explanation", "topics", "points"]
    kept = {name: getattr(question, name) for name in carried}
    successor = Question(survey=question.survey, stored_options=question.stored_options)
    if not question_types[fields["type"]].has_options:
        successor.stored_options = []
    successor.show_if = question.show_if
    Question.with_removed.filter(pk=question.pk).update(superseded=True)
    saved = _save(successor, user, False, kept | fields)
    conditions.hand_over(question, successor)
    return saved


def _has_answers(question: Question) -> bool:
    if question.survey.attempts.filter(entries__has_key=field_names(question)[0]).exists():
        return True
    if not Response.objects.filter(survey=question.survey).exists():
        return False
    return bool(load_table(question.survey).answered(question).any())


def _waiting(change: ScoreChange | None) -> ScoreChange | None:
    return change if change and not change.applied_at else None
