"""Tags on written answers: making them, putting them on and taking them off."""

from collections.abc import Iterator, Sequence
from uuid import UUID

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from common.direction import isolated
from common.text import clean_text, folded, tidied
from surveys.models import Question, Response, Survey, Tag, Tagging
from surveys.models.tag import LONGEST_NAME

MOST_TAGS = 100
# Few enough that the write lock is soon free again.
AT_ONCE = 900


def tags_of(survey: Survey) -> QuerySet[Tag]:
    tags = Tag.objects.filter(question__survey=survey, question__removed=False)
    return tags.select_related("question")


def tagged_numbers(tag: Tag) -> NDArray[np.int32]:
    """Of the responses that carry it."""
    return np.array(list(tag.taggings.values_list("response__number", flat=True)), np.int32)


@transaction.atomic
def tag_named(question: Question, name: str) -> Tag:
    """The question's tag of this name, whatever its capitals. It is made if there is none."""
    name = checked_name(name)
    question.survey.lock()
    if found := find_tag(question, name):
        return found
    if question.tags.count() >= MOST_TAGS:
        message = _("A question can have at most %(most)d tags.")
        raise ValidationError(message % {"most": MOST_TAGS})
    return question.tags.create(name=name)


def find_tag(question: Question, name: str) -> Tag | None:
    return next((tag for tag in question.tags.all() if folded(tag.name) == folded(name)), None)


@transaction.atomic
def rename(tag: Tag, name: str) -> None:
    name = checked_name(name)
    tag.question.survey.lock()
    if find_tag(tag.question, name) not in (None, tag):
        message = _("This question already has a tag called “%(name)s”.")
        raise ValidationError(message % {"name": isolated(name)})
    tag.name = name
    Tag.objects.filter(pk=tag.pk).update(name=name)


def checked_name(name: str) -> str:
    if not (name := tidied(clean_text(name, LONGEST_NAME))):
        raise ValidationError(_("Give the tag a name."))
    return name


def delete(tag: Tag) -> None:
    with transaction.atomic():
        tag.question.survey.lock()
        Tag.objects.filter(pk=tag.pk).delete()


def has_comment(question: Question, number: int) -> bool:
    found = Response.objects.visible(question.survey).filter(number=number)
    return found.filter(answers__has_key=question.kind.comment_column(question)).exists()


def put_on(tag: Tag, numbers: Sequence[int], sweep: UUID | None = None) -> None:
    """Passes over responses that have it already, and any that a colleague has just deleted."""
    survey = tag.question.survey
    for some in _in_parts(numbers):
        with transaction.atomic():
            survey.lock()
            if not Tag.objects.filter(pk=tag.pk).exists():
                raise ValidationError(_("This tag has been deleted."))
            ids = survey.responses.filter(number__in=some).values_list("pk", flat=True)
            new = [Tagging(tag_id=tag.pk, response_id=pk, sweep=sweep) for pk in ids]
            Tagging.objects.bulk_create(new, ignore_conflicts=True)


def take_off(tag: Tag, numbers: Sequence[int]) -> None:
    for some in _in_parts(numbers):
        responses = tag.question.survey.responses.filter(number__in=some)
        tag.taggings.filter(response__in=responses).delete()


def latest_sweep(question: Question) -> Tagging | None:
    """One of those that the last "Tag all" added, unless that has been undone."""
    swept = Tagging.objects.filter(tag__question=question, sweep__isnull=False)
    return swept.select_related("tag").order_by("pk").last()


def undo_sweep(question: Question, sweep: UUID) -> int:
    """Comments that had the tag before keep it. Returns how many lost it."""
    return Tagging.objects.filter(tag__question=question, sweep=sweep).delete()[0]


def _in_parts(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    return (numbers[start : start + AT_ONCE] for start in range(0, len(numbers), AT_ONCE))
