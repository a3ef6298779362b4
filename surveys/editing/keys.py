"""Changes of scoring: making one, applying a proposal, and undoing. See `context`."""

from collections.abc import Collection, Mapping
from itertools import count
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from surveys.editing import rules
from surveys.editing.context import editing
from surveys.editing.design import Design, Fields, assign, field_named
from surveys.models import Question, ScoreChange, Section, Survey


def change(
    survey: Survey,
    user: User | None,
    questions: Mapping[Question, Fields] | None = None,
    *,
    confirmed: bool = False,
    **settings: Any,
) -> ScoreChange | None:
    """Change questions' key, points, penalty, treatment or removed, or the survey's settings.

    Returns None if no scoring would differ, or if this is part of a larger edit. A change that is
    only proposed has an empty `applied_at`, and its URL is the preview.
    """
    with editing(survey, user, confirmed=confirmed) as edit:
        assign(survey, cleaned(survey, settings)).save(update_fields=settings)
        for question, fields in (questions or {}).items():
            question.refresh_from_db()
            if fields.get("removed") is False and question.removed:
                taken = survey.questions.values_list("name", flat=True)
                question.name = free_name(question.name, set(taken))
            assign(question, cleaned(question, fields)).save()
    return edit.change


def cleaned(row: Survey | Question, fields: Fields) -> Fields:
    """Checked values, or a `ValidationError` keyed by field."""
    values = {}
    for name, value in fields.items():
        try:
            values[name] = _cleaned(row, name, value)
        except ValidationError as error:
            raise ValidationError({name: error.messages}) from None
    return values


def apply(proposal: ScoreChange, user: User | None) -> None:
    """Applying a change twice does nothing; one that meets an `obstacle` is refused."""
    survey, after = proposal.survey, proposal.after
    with editing(survey, user, confirmed=True) as edit:
        if not ScoreChange.objects.filter(pk=proposal.pk).exists():
            raise ValidationError(_("Somebody has just declined this change."))
        proposal.refresh_from_db(fields=["applied_at"])
        if proposal.applied_at:
            return
        design = _outcome(proposal)
        assign(survey, after["survey"]).save(update_fields=after["survey"])
        # Out of the way first, since one may be taking the name that another gives up.
        Question.with_removed.filter(pk__in=after["questions"]).update(removed=True)
        for column, fields in after["questions"].items():
            design.questions[column].save(update_fields={*fields, "name", "removed"})
        for key, fields in after.get("sections", {}).items():
            section = design.sections.get(key) or Section()
            if fields is None:
                section.delete()
            else:
                assign(section, fields).save()
        edit.change = proposal


def propose_undo(applied: ScoreChange, user: User) -> ScoreChange:
    before, after = applied.after, applied.before
    undo = ScoreChange(
        survey=applied.survey, author=user, before=before, after=after, undoes=applied
    )
    undo.propose()
    return undo


@transaction.atomic
def discard(proposal: ScoreChange) -> None:
    """If a colleague has just applied it, it stays in the history."""
    proposal.survey.lock()
    for waiting in ScoreChange.objects.proposed().filter(pk=proposal.pk):
        waiting.withdraw()


def obstacle(proposal: ScoreChange) -> str:
    """Why it cannot be applied as things now stand; empty if it can."""
    try:
        _outcome(proposal)
    except ValidationError as error:
        return error.messages[0]
    return ""


def free_name(wanted: str, taken: Collection[str]) -> str:
    candidates = (f"{wanted[:240]}_{number}" for number in count(2))
    return wanted if wanted not in taken else next(n for n in candidates if n not in taken)


def _outcome(proposal: ScoreChange) -> Design:
    """The survey as the proposal would leave it, unsaved."""
    now = Design.load(proposal.survey_id)
    if not now.matches(proposal.before):
        message = _("The survey has changed since. Undo the later change first, or make a new one.")
        raise ValidationError(message)
    outcome = now.as_if(proposal.after)
    returning = [question for question in outcome.asked if now.questions[question.column].removed]
    taken = {question.name for question in set(outcome.asked) - set(returning)}
    for question in returning:
        question.name = free_name(question.name, taken)
        taken.add(question.name)
    rules.check(now, outcome)
    return outcome


def _cleaned(row: Survey | Question, name: str, value: Any) -> Any:
    if not isinstance(row, Question) or name != "key":
        return field_named(row, name).clean(str(value) if isinstance(value, float) else value, row)
    if value is not None and not isinstance(value, Mapping):
        raise ValidationError(_("A key must be an object."))
    return None if value is None else row.kind.clean_key(row, value)
