"""Some questions only say who is answering. They name a response, and are in no analysis."""

from collections.abc import Iterable

from surveys.models import Question


def naming_questions(questions: Iterable[Question]) -> list[Question]:
    return [question for question in questions if question.kind.is_identifier]


def other_questions(questions: Iterable[Question]) -> list[Question]:
    return [question for question in questions if not question.kind.is_identifier]
