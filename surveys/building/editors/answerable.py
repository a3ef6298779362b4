from functools import cached_property
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from surveys.building.editors import option_rows
from surveys.building.editors.base import error_slot, ticked
from surveys.building.editors.conditional import ConditionalEditor, condition_values
from surveys.building.widgets import Switch
from surveys.editing import questions
from surveys.models import Question, Response
from surveys.types.form import Values


class AnswerableEditor(ConditionalEditor):
    """What a question and a grid share: options, being required, and a show-if condition."""

    required = forms.BooleanField(label=_("Required"), required=False, widget=Switch)
    order_confirmed = forms.BooleanField(label=_("This order is right"), required=False)
    options = error_slot()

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

    def shared_values(self, question: Question) -> Values:
        return {
            "required": ticked(question.required),
            **condition_values(question.show_if),
            **option_rows.stored_values(question.options),
        }

    def shared_fields(self) -> dict[str, Any]:
        return {"required": self.cleaned_data["required"], "show_if": self.condition}

    def confirm_order(self, question: Question, user: User) -> None:
        if self.cleaned_data["order_confirmed"]:
            questions.confirm_order(question, user)
