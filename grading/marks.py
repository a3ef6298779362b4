"""Giving and withdrawing marks. One that moves a score goes into the survey's history."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.dispatch import receiver
from django.utils.translation import gettext as _

from grading.models import Mark
from surveys.editing import history
from surveys.models import Question, Response
from surveys.storing import responses
from surveys.types.base import Answer
from tabular.numbers import parse_number, plain


def clean_points(question: Question, typed: str) -> Decimal:
    points = Decimal(str(parse_number(typed)))
    if not 0 <= points <= question.points:
        raise ValidationError(
            _("Give from 0 to %(most)s points.") % {"most": plain(question.points)}
        )
    return round(points, 4)


def scoring_marks(response: Response) -> defaultdict[int, list[Mark]]:
    """By question id, its first mark and then its override. The last one decides."""
    given = defaultdict(list)
    for mark in response.marks.exclude(round=Mark.Round.SECOND).order_by("round"):
        given[mark.question_id].append(mark)
    return given


@transaction.atomic
def give(
    response: Response,
    question: Question,
    marker: User,
    points: Decimal,
    *,
    round: int = Mark.Round.FIRST,
    comment: str = "",
    reason: str = "",
) -> Mark:
    responses.lock(response)
    mark, is_new = Mark.objects.get_or_create(
        response=response,
        question=question,
        round=round,
        defaults={"points": points, "out_of": question.points},
    )
    moves_score = is_new or mark.points * question.points != points * mark.out_of
    mark.points, mark.out_of, mark.marker = points, question.points, marker
    mark.comment, mark.reason = comment, reason
    mark.save()
    if round != Mark.Round.SECOND and moves_score:
        note = _("%(name)s marked %(points)s of %(most)s") % {
            "name": question.name,
            "points": plain(points),
            "most": plain(question.points),
        }
        history.add_entry(
            response.survey, marker, f"{note}: {reason}" if reason else note, response
        )
    return mark


@transaction.atomic
def withdraw_override(response: Response, question: Question, user: User) -> None:
    """The key, or the first marker, decides again."""
    responses.lock(response)
    for mark in response.marks.filter(question=question, round=Mark.Round.OVERRIDE):
        _withdraw(mark, user)


@transaction.atomic
def edit_answers(
    response: Response, questions: Iterable[Question], answers: Mapping[str, Answer], user: User
) -> list[Question]:
    """A mark goes with the answer that it was given to. Returns the questions that lost one."""
    changed = responses.edit(response, questions, answers, user)
    stale = list(response.marks.filter(question__in=changed).select_related("question"))
    for mark in stale:
        _withdraw(mark, user)
    return list(dict.fromkeys(mark.question for mark in stale))


@receiver(responses.resubmitted)
def withdraw_outdated(response: Response, changed: list[Question], **signal: object) -> None:
    for mark in response.marks.filter(question__in=changed):
        _withdraw(mark, None)


def _withdraw(mark: Mark, user: User | None) -> None:
    """The history keeps what it said."""
    mark.delete()
    note = _("Withdrew %(points)s of %(most)s for %(name)s (%(round)s)") % {
        "points": plain(mark.points),
        "most": plain(mark.out_of),
        "name": mark.question.name,
        "round": mark.get_round_display(),
    }
    text = f"{note}: {mark.comment}" if mark.comment else note
    history.add_entry(mark.response.survey, user, text, mark.response)
