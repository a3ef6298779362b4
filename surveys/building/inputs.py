"""A type's settings, key and points, between what is stored and what a form holds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError

from surveys.models import Question
from surveys.types.form import Values, last
from surveys.types.inputs import Input
from tabular.numbers import parse_number, plain


@dataclass(frozen=True)
class Box:
    """An input as `input_box` in surveys/building/keys.jinja draws it."""

    input: Input
    name: str
    values: list[str]


def boxes(inputs: Iterable[Input], prefix: str, values: Values) -> list[Box]:
    named = ((each, f"{prefix}-{each.name}") for each in inputs)
    return [Box(each, name, values.get(name, [])) for each, name in named]


def shown(inputs: Iterable[Input], prefix: str, stored: Mapping[str, Any] | None) -> Values:
    return {f"{prefix}-{each.name}": each.shown((stored or {}).get(each.name)) for each in inputs}


def read(inputs: Iterable[Input], prefix: str, values: Values) -> dict[str, Any]:
    return {box.input.name: box.input.read(box.values) for box in boxes(inputs, prefix, values)}


def scoring_shown(question: Question, prefix: str) -> Values:
    kind = question.kind
    first = {each.name: True for each in kind.key_inputs if each.refines and each.starts_ticked}
    stored = kind.key_in_boxes(question) if question.key else first
    return {
        **shown(kind.key_boxes(question), prefix, stored),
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
                scoring[name] = read_key(question, prefix, values)
            else:
                scoring[name] = _amount(question, name, last(values, f"{prefix}-{name}"))
        except ValidationError as error:
            errors[name] = error
    if errors:
        raise ValidationError(errors)
    return scoring


def read_key(question: Question, prefix: str, values: Values) -> Any:
    kind = question.kind
    given = read(wanted := kind.key_boxes(question), prefix, values)
    if not any(given[each.name] for each in wanted if not each.refines):
        return None
    return kind.clean_key(question, kind.key_from_boxes(question, given))


def _amount(question: Question, name: str, typed: str) -> Any:
    field = next(field for field in Question._meta.fields if field.name == name)
    return field.clean(Decimal(plain(parse_number(typed.strip() or "0"))), question)
