"""Adding a file's questions to a survey, all or none."""

from dataclasses import replace
from decimal import Decimal
from itertools import count

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from imports.draft import CHOICES, Draft, Kind
from imports.questions.building import question_from
from imports.questions.found import Found
from surveys import keys, questions
from surveys.models import Question, ScoreChange, Survey
from tabular.errors import CellError, UnreadableError
from tabular.numbers import is_numeric_key

NAME_LIMIT = 60


def questions_for(survey: Survey, found: Found) -> list[Question]:
    """Checked questions under names that are free. A draft that fails joins those left out."""
    taken = set(survey.questions.values_list("name", flat=True))
    numbered = (f"Q{number}" for number in count(len(taken) + 1))
    wanted = {draft.name for draft in found.drafts}
    built = []
    for draft in map(_completed, found.drafts):
        if not draft.name or draft.name in taken or len(draft.name) > NAME_LIMIT:
            draft.text = draft.text or draft.name
            draft.name = next(name for name in numbered if name not in taken | wanted)
        try:
            if draft.kind in (Kind.SUBMITTED, Kind.SKIP, Kind.SCORE):
                raise CellError(_("This type describes a column of a file, not a question."))
            built.append(question_from(draft))
            taken.add(draft.name)
        except CellError as error:
            found.leave_out(draft.line, draft.text or draft.name, error)
    if len(taken) > questions.MOST_QUESTIONS:
        raise UnreadableError(_("A survey can have at most 2,000 questions."))
    return built


@transaction.atomic
def add_questions(survey: Survey, found: Found, user: User) -> tuple[int, ScoreChange | None]:
    """How many were added, and their keys as a change, which may wait for its preview."""
    survey.advance("revision")
    built = questions_for(survey, found)
    scoring = []
    for position, question in enumerate(built, questions.next_position(survey)):
        scoring.append({"key": question.key, "penalty": question.penalty})
        question.survey, question.position = survey, position
        question.key, question.penalty = None, Decimal(0)
    Question.objects.bulk_create(built)
    graded = survey.is_graded or any(fields["key"] for fields in scoring)
    change = keys.change(survey, user, dict(zip(built, scoring, strict=True)), is_graded=graded)
    return len(built), change


def _completed(draft: Draft) -> Draft:
    """With no answers to look at, a row's type follows from its options and its key."""
    kind = draft.kind
    if kind is None and draft.options:
        kind = Kind.MULTIPLE if len(draft.answer) > 1 else Kind.SINGLE
    elif kind is None:
        kind = Kind.NUMBER if draft.answer and all(map(is_numeric_key, draft.answer)) else Kind.TEXT
    options = draft.options or (list("12345") if kind is Kind.RATING else [])
    return replace(draft, kind=kind, options=options if kind in CHOICES else [])
