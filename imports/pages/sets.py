"""The columns of a questionnaire that share their labels, which the preview sets up together."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.http import QueryDict

from imports.pages.rows import Row, options_text, typed_options
from imports.planning import Plan
from imports.questions.building import missing_in
from imports.questions.sheet import type_or_role_named
from surveys.models import question_types
from surveys.types.reading.base import KeyControl
from surveys.types.reading.draft import Draft


@dataclass(frozen=True)
class Point:
    label: str
    count: int
    is_missing: bool


@dataclass(frozen=True)
class ColumnSet:
    """One column, or several. Its fields are named after the first."""

    rows: list[Row]

    @property
    def first(self) -> Row:
        return self.rows[0]

    @property
    def options(self) -> list[str]:
        """Some of its columns may lack a missing option that others have."""
        return list(dict.fromkeys(label for row in self.rows for label in row.draft.options))

    @property
    def options_text(self) -> str:
        return options_text(Draft("", options=self.options))

    @property
    def missing(self) -> set[str]:
        return {label for row in self.rows for label in missing_in(row.draft)}

    @property
    def takes_one(self) -> bool:
        return self.first.has_options and self.first.key_control is KeyControl.PICK_ONE

    @property
    def points(self) -> list[Point]:
        counts, missing = Counter[str](), self.missing
        for row in self.rows:
            counts.update({pill.label: pill.count for pill in row.pills})
        return [Point(label, counts[label], label in missing) for label in self.options]

    @property
    def grids(self) -> list[str]:
        return list(dict.fromkeys(row.draft.grid for row in self.rows if row.draft.grid))

    @property
    def order_guessed(self) -> bool:
        return self.takes_one and any(row.draft.order_guessed for row in self.rows)

    def changes(self, posted: QueryDict) -> dict[str, Any]:
        """The fields of its columns' drafts that the user has set."""
        prefix = f"shared-{self.first.place}-"
        kind = posted.get(f"{prefix}kind", self.first.draft.type_or_role)
        if kind != self.first.draft.type_or_role:
            return {"kind": kind} if type_or_role_named(kind) else {}
        if (typed := posted.get(f"{prefix}options")) is None:
            return {}
        changes: dict[str, Any] = {}
        ticked = posted.getlist(f"{prefix}missing")
        missing = [label for at, label in enumerate(self.options) if str(at) in ticked]
        if self.takes_one and set(missing) != self.missing:
            changes = {"missing": missing, "options": self.options}
        listed = typed_options(typed)
        if listed and listed != typed_options(self.options_text):
            changes |= {"options": listed, "order_guessed": False}
            if listed[: len(self.options)] != self.options:
                changes["codes"] = {}  # The file's codes would keep the old order in every mean.
        elif f"{prefix}ordered" in posted:
            changes["order_guessed"] = False
        return changes


def picks_one(kind: str) -> bool:
    """Between such types, a column keeps its options."""
    return kind in question_types and question_types[kind].reader.key_control is KeyControl.PICK_ONE


def column_sets(plan: Plan) -> list[ColumnSet]:
    """In the order of their first columns."""
    sets: dict[object, ColumnSet] = {}
    for place, entry in enumerate(plan.entries):
        row, draft = Row(place, entry), entry.draft
        shared: object = place
        if ColumnSet([row]).takes_one and not draft.other:
            missing = missing_in(draft)
            shared = draft.type, *(label for label in draft.options if label not in missing)
        sets.setdefault(shared, ColumnSet([])).rows.append(row)
    return list(sets.values())
