"""Between a draft, as a file describes it, and a survey's question."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from surveys.editing import options
from surveys.editing.worded_scales import is_worded_scale
from surveys.models import Question
from surveys.types.multiple import MultipleChoice
from surveys.types.rating import Rating
from surveys.types.reading.draft import CHOICES, Draft
from surveys.types.score import Score
from surveys.types.single import SingleChoice
from surveys.types.text import ShortText
from tabular import limits
from tabular.errors import CellError
from tabular.numbers import plain


def question_from(draft: Draft) -> Question:
    """A checked question, not yet saved. Raises `CellError` with the reason if it cannot be one."""
    question = Question(
        type=draft.type,
        name=draft.name,
        text=draft.text,
        explanation=draft.explanation,
        topics=draft.topics,
    )
    try:
        if draft.type in CHOICES:
            if len(draft.options) > limits.OPTIONS or not draft.options:
                raise CellError(
                    _("A choice question needs from 1 to %(limit)s options. Make it a text.")
                    % {"limit": limits.OPTIONS}
                )
            question.all_options = options.revised(
                [], _coded(draft), is_scale=draft.type == Rating.key
            )
            question.order_is_guessed = draft.order_guessed
        if draft.graded:
            question.key = _key(draft, question)
            question.points = _decimal(1 if draft.points is None else draft.points)
            question.penalty = _decimal(draft.penalty)
        else:
            question.points = Decimal(0)
        question.clean_fields(exclude=["survey"])
    except ValidationError as error:
        raise CellError(" ".join(error.messages)) from None
    return question


def draft_of(question: Question) -> Draft:
    """As much of a question as reading cells needs."""
    listed = [*question.options, *(option for option in question.all_options if option.retired)]
    codes = {option.label: str(option.code) for option in reversed(listed)}
    return Draft(
        question.name,
        question.text,
        question.type,
        list(dict.fromkeys(option.label for option in listed)),
        codes,
        [option.label for option in listed if option.missing],
        question.order_is_guessed,
    )


def _coded(draft: Draft) -> list[Mapping[str, Any]]:
    """Options keep the file's codes, and those that are whole numbers are their own codes."""
    given = {label: draft.codes.get(label, label) for label in draft.options}
    codes = {
        label: int(code)
        for label, code in given.items()
        if len(code) < 10 and code.removeprefix("-").isdecimal()
    }
    points = given.keys() - _missing(draft)
    if not points <= codes.keys() or len(set(codes.values())) < len(codes):
        # Missing options are counted last, so that they leave no gap in the scale.
        in_turn = sorted(given, key=lambda label: label not in points)
        codes = {label: code for code, label in enumerate(in_turn, 1)}
    return [
        {"label": label, "code": codes.get(label), "missing": label not in points}
        for label in draft.options
    ]


def _missing(draft: Draft) -> set[str]:
    is_worded = draft.type == SingleChoice.key and is_worded_scale(draft.options)
    is_ungraded_scale = (draft.type == Rating.key or is_worded) and not draft.graded
    if draft.missing is None and not is_ungraded_scale:
        return set()
    return set(filter(draft.may_be_missing, draft.options))


def _key(draft: Draft, question: Question) -> dict[str, Any]:
    kind = question.kind
    match draft.type:
        case SingleChoice.key | Rating.key | MultipleChoice.key:
            ids = {option.label: option.id for option in question.options}
            right = [ids[label] for label in right_options(draft)]
            return kind.clean_key(question, {"options": right, "partial": draft.partial_credit})
        case ShortText.key:
            return kind.clean_key(question, {"accepted": draft.answer})
        case Score.key:
            return kind.clean_key(question, {"out_of": draft.points})
    tolerance = f"±{plain(draft.tolerance)}" if draft.tolerance else ""
    return kind.parse_key(question, normalize("NFKC", "|".join(draft.answer)) + tolerance)


def right_options(draft: Draft) -> list[str]:
    """The labels that the key names, whether by label, by code or by letter."""
    found = draft.options_in(draft.answer)
    if draft.type == MultipleChoice.key:
        return [label for part in draft.answer for label in found.several(part)]
    return [found.one(part) for part in draft.answer]


def _decimal(number: float) -> Decimal:
    return Decimal(plain(round(number, 4)))
