"""A column of the file, as the preview shows it."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from imports.layout import Entry
from imports.planning import Plan
from imports.planning.options import in_series, options_of
from surveys.models import question_types
from surveys.types.reading.base import KeyControl
from surveys.types.reading.draft import Draft, Role
from tabular import limits
from tabular.errors import CellError, shorten
from tabular.numbers import plain
from tabular.selections import BETWEEN

ROLES: dict[str, StrOrPromise] = {Role.SUBMITTED: _("Time submitted"), Role.SKIP: _("Leave out")}


@dataclass(frozen=True)
class Pill:
    label: str
    count: int
    is_right: bool


@dataclass(frozen=True)
class Row:
    place: int
    entry: Entry

    @property
    def draft(self) -> Draft:
        return self.entry.draft

    @property
    def examples(self) -> str:
        values = islice(filter(None, self.entry.cells.values), 4)
        return " · ".join(shorten(value.replace(BETWEEN, "; ").strip("; ")) for value in values)

    @property
    def key_control(self) -> KeyControl:
        return self.draft.reader.key_control if self.has_points else KeyControl.NONE

    @property
    def has_options(self) -> bool:
        is_picked = self.key_control in (KeyControl.PICK_ONE, KeyControl.PICK_SEVERAL)
        return is_picked and len(self.draft.options) <= limits.OPTIONS

    @property
    def has_typed_key(self) -> bool:
        return self.key_control is KeyControl.TYPE

    @property
    def has_points(self) -> bool:
        return self.draft.is_asked and bool(self.draft.reader.points_label)

    @property
    def takes_several(self) -> bool:
        return self.key_control is KeyControl.PICK_SEVERAL or len(self.draft.answer) > 1

    @property
    def partial_credit(self) -> bool | None:
        """None if its type gives none."""
        usual, given = self.draft.reader.partial_credit, self.draft.partial_credit
        return usual if None in (usual, given) else given

    @property
    def pills(self) -> list[Pill]:
        options, counts = options_of(self.entry), Counter[str]()
        for cell, count in islice(self.entry.cells.counts.items(), 5000):
            with suppress(CellError):
                counts.update(dict.fromkeys(self.draft.reader.chosen(options, cell), count))
        key = key_of(self.draft)
        return [Pill(label, counts[label], label in key) for label in self.draft.options]

    @property
    def options_text(self) -> str:
        return options_text(self.draft)

    @property
    def typed_key(self) -> str:
        return self.draft.reader.typed_key(self.draft)

    @property
    def points(self) -> str:
        return "" if self.draft.points is None else plain(self.draft.points)

    @property
    def penalty(self) -> str:
        return plain(self.draft.penalty) if self.draft.penalty else ""


def kind_choices() -> list[tuple[str, str]]:
    labels = {key: kind.label for key, kind in question_types.items()} | ROLES
    return [(str(value), str(label)) for value, label in labels.items()]


def key_of(draft: Draft) -> list[str]:
    """The right options in option order; none if the key names an option that is not there."""
    with suppress(CellError):
        right = draft.reader.right_options(draft)
        return [label for label in draft.options if label in right]
    return []


def options_text(draft: Draft) -> str:
    return "\n".join(" ".join(label.split()) for label in draft.options)


def typed_options(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, text.split("\n")))))


def lettered(plan: Plan) -> list[Entry]:
    """The questions answered by letter or number: Q1, Q2…, but not a column for the class."""
    short = [
        entry
        for place, entry in enumerate(plan.entries)
        if Row(place, entry).has_options
        and 2 * sum(len(label) == 1 for label in entry.draft.options) > len(entry.draft.options)
    ]
    return in_series(short)
