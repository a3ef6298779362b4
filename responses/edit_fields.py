"""The fields in which an instructor edits a response."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import lru_cache

from django.utils.translation import get_language

from surveys.models import Question, Response, Survey
from surveys.taking.fields import Field


def as_answered(question: Question, response: Response) -> Question:
    """The question for editing: not required, and with any retired option that was chosen."""
    shown = copy(question)
    shown.required = False
    if (answer := response.answers.get(question.column)) is not None:
        question.kind.offer_again(shown, answer)
    return shown


def fields_for(survey: Survey, questions: Iterable[Question]) -> Iterator[Field]:
    """As on the respondents' form, each field's templates are rendered once for a revision."""
    known = _known_fields(survey.token, survey.revision, get_language())
    for question in questions:
        # What `as_answered` offers again differs between responses.
        offered = question.pk, repr([question.stored_options, question.stored_parts])
        if offered not in known:
            known[offered] = Field(question)
        yield known[offered]


@lru_cache(maxsize=8)
def _known_fields(token: str, revision: int, language: str) -> dict[tuple[int, str], Field]:
    return {}
