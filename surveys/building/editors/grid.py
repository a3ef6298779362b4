from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from surveys.building.editors import option_rows
from surveys.building.editors.answerable import AnswerableEditor
from surveys.building.editors.base import error_slot
from surveys.editing import questions
from surveys.editing.outline import Item, Row, gather, next_grid_number
from surveys.models import Question
from surveys.types.form import Values

MOST_STATEMENTS = 100
ROW_TYPE = "rating"


@dataclass(frozen=True)
class Statement:
    """A row of the grid. Its token is its question's id, or anything if it is new."""

    token: str
    text: str
    name: str


class GridEditor(AnswerableEditor):
    """Each statement is stored as a rating question of its own, and all share one scale."""

    kind = "grid"
    error_places = {"text": "statement", "name": "statement"}

    grid = forms.CharField(
        label=_("Question above the grid"),
        max_length=500,
        error_messages={"required": _("Write the question.")},
        widget=forms.TextInput({"dir": "auto", "data-first": True}),
    )
    statement = error_slot()

    def first_values(self, preset: str) -> Values:
        agreement = next(iter(option_rows.scales().values())).split("\n")
        return {
            "statement": ["new0", "new1", "new2"],
            "statement-text": [""] * 3,
            "statement-name": [""] * 3,
            **option_rows.blank_values(agreement),
        }

    def stored_values(self, item: Item) -> Values:
        return {
            **self.shared_values(item.questions[0]),
            "grid": [item.questions[0].grid],
            "statement": [row.column for row in item.questions],
            "statement-text": [row.title for row in item.questions],
            "statement-name": [row.name for row in item.questions],
        }

    @property
    def statements(self) -> list[Statement]:
        names = ("statement", "statement-text", "statement-name")
        typed = zip(*(self.values.get(name, []) for name in names), strict=False)
        return [Statement(token, text.strip(), name.strip()) for token, text, name in typed]

    def store(self, user: User) -> list[Row]:
        stored = {row.column: row for row in self.item.questions} if self.item else {}
        wanted = [each for each in self.statements if each.text or each.token in stored]
        if not 1 <= len(wanted) <= MOST_STATEMENTS or not all(each.text for each in wanted):
            raise ValidationError({"statement": _("Give 1 to 100 statements, none of them blank.")})
        scale = self.question.all_options if self.question else []
        drafts = list(option_rows.drafts(self.option_rows, scale).values())
        labels = {option.id: option.label for option in scale}
        tokens = {each.token for each in wanted}
        left_out = [row for token, row in stored.items() if token not in tokens]
        questions.set_removed(self.survey, left_out, user, removed=True)
        number = self.question.grid_number if self.question else next_grid_number(self.survey)
        shared = self.shared_fields() | {"grid": self.cleaned_data["grid"], "grid_number": number}

        def save(row: Question | None, **own: Any) -> Question:
            fields: dict[str, Any] = shared | own | {"options": _in_terms_of(row, drafts, labels)}
            if row:
                saved = questions.edit(row, user, **fields)
            else:
                saved = questions.add(self.survey, user, type=ROW_TYPE, points=0, **fields)
            # Later rows take the first one's codes, so that their values can be compared.
            for draft, option in zip(drafts, saved.question.options, strict=True):
                draft.update(code=option.code, missing=option.missing)
            return saved.question

        rows: list[Row] = []
        for each in wanted:
            name = {"name": each.name} if each.name else {}
            rows.append(last := save(stored.pop(each.token, None), text=each.text, **name))
        span = self.item.span if self.item else []
        for place, row in enumerate(span):
            if isinstance(row, Question) and row.removed:
                rows.insert(rows.index(span[place - 1]) + 1 if place else 0, save(row))
        gather(self.survey, rows)
        self.confirm_order(last, user)
        return rows


def _in_terms_of(
    row: Question | None, drafts: list[dict[str, Any]], labels: dict[int, str]
) -> list[dict[str, Any]]:
    """The option drafts with another row's option ids, which may differ from the first row's."""
    own = {option.label: option.id for option in row.options} if row else {}
    return [draft | {"id": own.get(labels.get(draft["id"], ""))} for draft in drafts]
