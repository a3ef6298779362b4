"""A row as plain JSON and back. A field added to a model travels with no change here."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeVar

import orjson
from django.db import models

from common.text import clean_text

Record = dict[str, Any]
Row = TypeVar("Row", bound=models.Model)


def _carried(model: type[models.Model]) -> list["models.Field[Any, Any]"]:
    """The fields to save: not ids, links, or uneditable ones such as tokens and counters."""
    return [
        field
        for field in model._meta.concrete_fields
        if field.editable and not field.primary_key and not field.is_relation
    ]


def record_of(row: models.Model, **more: object) -> Record:
    return {field.name: getattr(row, field.name) for field in _carried(type(row))} | more


def row_from(model: type[Row], record: Mapping[str, Any], **links: object) -> Row:
    """A checked, unsaved row. Raises `ValidationError` for a value that its field refuses."""
    row = model(**links)
    for field in _carried(model):
        if field.name in record:
            value = field.clean(record[field.name], row)
            if value is None and not field.null:
                value = field.get_default()
            if isinstance(value, str):
                clean_text(value, 100_000)
            setattr(row, field.name, value)
    return row


def dumps(value: object, option: int = 0) -> bytes:
    return orjson.dumps(value, _decimal_as_text, option)


def _decimal_as_text(value: object) -> str:
    if not isinstance(value, Decimal):
        raise TypeError(type(value))
    return str(value)
