"""A scoring change in words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from responses.key_changes.rubrics import Change, rubric_changes
from surveys.editing.design import SCORING_FIELDS, Fields, scoring_part, with_fields
from surveys.models import Question, ScoreChange, Survey, Treatment
from surveys.models.rubric import Rubric
from surveys.versions import version_names


@dataclass(frozen=True)
class Difference:
    question: Question | None
    what: str
    before: str
    after: str


def questions_changed(survey: Survey, changes: Iterable[ScoreChange]) -> dict[int, Question]:
    """By id, in the survey's order."""
    ids = {column for change in changes for column in change.after.get("questions", ())}
    return Question.with_removed.filter(survey=survey, pk__in=ids).in_bulk()


def differences(change: ScoreChange, questions: Mapping[int, Question]) -> list[Difference]:
    if not change.after:
        return []
    before, after = scoring_part(change.before, change.after)
    subjects: list[tuple[Question | None, Question | None, Fields, Fields]]
    subjects = [(None, None, before["survey"], after["survey"])]
    for old in questions.values():
        if fields := after["questions"].get(old.column):
            new = with_fields(old, change.after["questions"][old.column])
            subjects.append((old, new, before["questions"][old.column], fields))
    return [
        Difference(new, *words)
        for old, new, was, now in subjects
        for name in now
        for words in (
            rubric_changes(Rubric.read(was[name]), Rubric.read(now[name]))
            if name == "rubric"
            else _adjustments(change.survey, was[name], now[name])
            if name == "version_adjustments"
            else [(_label(name), _value(old, name, was[name]), _value(new, name, now[name]))]
        )
    ]


def _adjustments(survey: Survey, was: Fields, now: Fields) -> list[Change]:
    label = _("Points added to version %(name)s")
    return [
        (label % {"name": name}, was.get(str(id), "0"), now.get(str(id), "0"))
        for id, name in version_names(survey).items()
        if was.get(str(id)) != now.get(str(id))
    ]


def other_parts(proposal: ScoreChange, questions: Mapping[int, Question]) -> list[str]:
    """What else waits with the scoring, since an edit is made whole or not at all."""
    added, edited = [], []
    for question in questions.values():
        if proposal.before["questions"].get(question.column, {}).get("superseded"):
            added.append(question.name)
        elif (
            set(proposal.after["questions"].get(question.column, ()))
            - SCORING_FIELDS
            - {"position"}
        ):
            edited.append(question.name)
    parts = [
        (
            added,
            _("Adding %(names)s, for those who submit from now on") % {"names": ", ".join(added)},
        ),
        (edited, _("Your other changes to %(names)s") % {"names": ", ".join(edited)}),
        (proposal.after["survey"].keys() - SCORING_FIELDS, _("Your other changes to the settings")),
    ]
    return [words for is_there, words in parts if is_there]


def _label(name: str) -> str:
    return {
        "key": _("Key"),
        "points": _("Points"),
        "penalty": _("Penalty"),
        "treatment": _("Scoring"),
        "removed": _("Question"),
        "is_graded": _("Grading"),
        "pass_percent": _("Pass mark"),
        "counted_attempt": _("Attempt that counts"),
    }[name]


def _value(question: Question | None, name: str, value: Any) -> str:
    if question and name == "key":
        return question.kind.describe_key(question, value) if value else _("No key")
    words: dict[str, Mapping[Any, Any]] = {
        "treatment": dict(Treatment.choices),
        "counted_attempt": dict(Survey.CountedAttempt.choices),
        "removed": {True: _("Deleted"), False: _("In the survey")},
        "is_graded": {True: _("On"), False: _("Off")},
        "pass_percent": {value: f"{value}%"},
    }
    return str(words.get(name, {}).get(value, value))
