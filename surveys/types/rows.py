"""The rows in which parts and choices are typed. A row's token is its id, or anything if new."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from surveys.models import Option, Part
from surveys.types.form import Values


@dataclass(frozen=True)
class Row:
    """As surveys/types/editors/row.html draws it."""

    token: str
    label: str = ""
    is_right: bool = False
    # In a pair: the words on its right, and the id of the option that they were drawn from.
    match: str = ""
    option: str = ""


def rows_in(values: Values, name: str) -> list[Row]:
    tokens, right = values.get(name, []), set(values.get(f"{name}-right", []))
    columns = (
        values.get(f"{name}-{c}") or [""] * len(tokens) for c in ("label", "match", "option")
    )
    return [
        Row(token, label.strip(), token in right, match.strip(), option)
        for token, label, match, option in zip(tokens, *columns, strict=False)
    ]


def row_values(name: str, rows: Sequence[Row]) -> dict[str, list[str]]:
    """The reverse of `rows_in`."""
    return {
        name: [row.token for row in rows],
        f"{name}-label": [row.label for row in rows],
        f"{name}-right": [row.token for row in rows if row.is_right],
        f"{name}-match": [row.match for row in rows],
        f"{name}-option": [row.option for row in rows],
    }


def new_rows(labels: Iterable[str]) -> list[Row]:
    return [Row(f"new{place}", label) for place, label in enumerate(labels)]


def drafts(rows: Iterable[Row], stored: Sequence[Option] | Sequence[Part]) -> list[dict[str, Any]]:
    ids = {str(each.id): each.id for each in stored}
    return [{"id": ids.get(row.token), "label": row.label} for row in rows]
