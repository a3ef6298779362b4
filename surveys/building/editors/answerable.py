from functools import cached_property
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from surveys.building.editors import option_rows
from surveys.building.editors.base import Editor, error_slot, ticked
from surveys.building.widgets import Switch
from surveys.conditions import can_rest_on
from surveys.editing import questions
from surveys.models import Option, Question, Response
from surveys.types.form import Values, last


class AnswerableEditor(Editor):
    """What a question and a grid share: options, being required, and a show-if condition."""

    required = forms.BooleanField(label=_("Required"), required=False, widget=Switch)
    order_confirmed = forms.BooleanField(label=_("This order is right"), required=False)
    options = error_slot()
    show_if = error_slot()

    scales = staticmethod(option_rows.scales)

    @property
    def question(self) -> Question | None:
        """The stored question, or a grid's first row."""
        return self.item.questions[0] if self.item else None

    @cached_property
    def option_rows(self) -> list[option_rows.OptionRow]:
        return option_rows.rows_in(self.values)

    @cached_property
    def has_responses(self) -> bool:
        """Unfinished attempts count too, since rewording an option also changes what they mean."""
        return Response.objects.visible(self.survey).exists() or self.survey.attempts.exists()

    @cached_property
    def sources(self) -> list[Question]:
        """The questions that its condition could depend on, always including the current one."""
        own = self.question
        stored = str(((own and own.show_if) or {}).get("question"))
        return [
            other
            for other in self.outline.rows
            if isinstance(other, Question)
            and can_rest_on(other)
            and (
                other.column in (stored, self._source_id)
                or not (other.removed or (own and other.position >= own.position))
            )
        ]

    @property
    def source(self) -> Question | None:
        return next((other for other in self.sources if other.column == self._source_id), None)

    @property
    def source_options(self) -> list[tuple[Option, bool]]:
        """Each option with whether it is ticked.

        A removed option is listed only if it is ticked.
        """
        listed = self.source.all_options if self.source else []
        ticks = ((option, str(option.id) in self._source_ticks) for option in listed)
        return [(option, tick) for option, tick in ticks if tick or not option.retired]

    @property
    def _source_ticks(self) -> list[str]:
        """Named after their question, so that choosing another starts with none ticked."""
        return self.values.get(f"show_if-{self._source_id}", [])

    @property
    def _source_id(self) -> str:
        return last(self.values, "show_if")

    def shared_values(self, question: Question) -> Values:
        values = {"required": ticked(question.required)}
        if condition := question.show_if:
            values["show_if"] = [str(condition["question"])]
            values[f"show_if-{condition['question']}"] = list(map(str, condition["options"]))
        return {**values, **option_rows.stored_values(question.options)}

    def shared_fields(self) -> dict[str, Any]:
        condition = {"question": self._source_id, "options": self._source_ticks}
        return {
            "required": self.cleaned_data["required"],
            "show_if": condition if self._source_id else None,
        }

    def confirm_order(self, question: Question, user: User) -> None:
        if self.cleaned_data["order_confirmed"]:
            questions.confirm_order(question, user)
