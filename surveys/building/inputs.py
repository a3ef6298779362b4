"""A type's settings, key and points, between what is stored and what a form holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError

from surveys.models import Question
from surveys.types.inputs import Input
from tabular.numbers import parse_number, plain

# What a browser posts: the values under each field's name.
Values = Mapping[str, list[str]]


@dataclass(frozen=True)
class Box:
    """An input as surveys/building/box.html draws it."""

    input: Input
    name: str
    values: list[str]


def last(values: Values, name: str) -> str:
    return "".join(values.get(name, [])[-1:])


def boxes(inputs: Iterable[Input], prefix: str, values: Values) -> list[Box]:
    named = ((each, f"{prefix}-{each.name}") for each in inputs)
    return [Box(each, name, values.get(name, [])) for each, name in named]


def shown(inputs: Iterable[Input], prefix: str, stored: Mapping[str, Any] | None) -> Values:
    return {f"{prefix}-{each.name}": each.shown((stored or {}).get(each.name)) for each in inputs}


def read(inputs: Iterable[Input], prefix: str, values: Values) -> dict[str, Any]:
    return {box.input.name: box.input.read(box.values) for box in boxes(inputs, prefix, values)}


def scoring_shown(question: Question, prefix: str) -> Values:
    return {
        **shown(question.kind.key_inputs, prefix, question.key),
        f"{prefix}-points": [plain(question.points)],
        f"{prefix}-penalty": [plain(question.penalty) if question.penalty else ""],
    }


def read_scoring(question: Question, prefix: str, values: Values) -> dict[str, Any]:
    """Its key, points and penalty, or a ValidationError keyed by those names."""
    scoring: dict[str, Any] = {}
    errors = {}
    for name in ("key", "points", "penalty"):
        try:
            if name == "key":
                scoring[name] = _key(question, read(question.kind.key_inputs, prefix, values))
            else:
                scoring[name] = _amount(question, name, last(values, f"{prefix}-{name}"))
        except ValidationError as error:
            errors[name] = error
    if errors:
        raise ValidationError(errors)
    return scoring


def _key(question: Question, given: Mapping[str, Any]) -> Any:
    if not any(given[each.name] for each in question.kind.key_inputs if not each.refines):
        return None
    return question.kind.clean_key(question, given)


def _amount(question: Question, name: str, typed: str) -> Any:
    field = next(field for field in Question._meta.fields if field.name == name)
    return field.clean(Decimal(plain(parse_number(typed.strip() or "0"))), question)
