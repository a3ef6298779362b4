"""A whole set of answers, from a form or from JSON, checked question by question."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.datastructures import MultiValueDict

from common.text import clean_text
from surveys.models import Option, Question
from surveys.types.base import Answer

OTHER_LIMIT = 2000


@dataclass
class Checked:
    """The answers that can be stored, and a message for each question whose answer cannot."""

    answers: dict[str, Answer] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)


def field_names(question: Question) -> tuple[str, str]:
    """`q12`, and `q12.other` for the words beside an "Other" option."""
    return f"q{question.column}", f"q{question.other_column}"


def unread(question: Question, answers: Mapping[str, Answer]) -> str:
    return str(answers.get(question.unread_column, ""))


def columns_of(question: Question) -> tuple[str, ...]:
    """All that a response's answers can hold for one question."""
    return question.column, question.other_column, question.unread_column


def from_form(questions: Iterable[Question], posted: MultiValueDict[str, Any]) -> Checked:
    return _check(
        questions,
        lambda asked: asked.kind.parse_posted(asked, posted.getlist(field_names(asked)[0])),
        lambda asked: posted.get(field_names(asked)[1]),
    )


def from_json(questions: Iterable[Question], given: Mapping[str, object]) -> Checked:
    return _check(
        questions,
        lambda question: question.kind.clean(question, given.get(question.column)),
        lambda question: given.get(question.other_column),
    )


def display(question: Question, answers: Mapping[str, Answer]) -> str:
    """One stored answer in words; empty for a blank."""
    if (answer := answers.get(question.column)) is None:
        return ""
    shown = question.kind.display(question, answer)
    other = answers.get(question.other_column)
    return f"{shown}: {other}" if other else shown


def chosen(question: Question, answer: Answer | None) -> list[Option]:
    """The options that a stored answer picks, retired ones included."""
    if answer is None or not question.kind.has_options:
        return []
    ids = question.kind.posted(answer)
    return [option for option in question.all_options if str(option.id) in ids]


def _check(
    questions: Iterable[Question],
    answer_to: Callable[[Question], Answer | None],
    words_for: Callable[[Question], object],
) -> Checked:
    checked = Checked()
    for question in questions:
        try:
            if (answer := answer_to(question)) is None:
                continue
            checked.answers[question.column] = answer
            words = words_for(question)
            if (
                words
                and _chose_other(question, answer)
                and (text := clean_text(words, OTHER_LIMIT))
            ):
                checked.answers[question.other_column] = text
        except ValidationError as error:
            checked.errors[question.column] = error.messages[0]
    return checked


def _chose_other(question: Question, answer: Answer) -> bool:
    return any(option.is_other for option in chosen(question, answer))
