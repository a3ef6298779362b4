from functools import cached_property
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from surveys.building import inputs
from surveys.building.editors import option_rows
from surveys.building.editors.answerable import AnswerableEditor
from surveys.building.editors.base import error_slot, ticked
from surveys.building.widgets import MarkdownInput, Switch
from surveys.editing import options, questions
from surveys.editing.outline import Item, Row
from surveys.models import Question, question_types
from surveys.types.base import QuestionType

TRUE_FALSE = "true-false"
DEFAULT_TYPE = "single"
TEXTS = ("text", "explanation", "marking_notes")


class QuestionEditor(AnswerableEditor):
    kind = "question"

    text = forms.CharField(
        label=_("Question"),
        max_length=20_000,
        required=False,
        widget=MarkdownInput({"data-first": True}),
    )
    graded = forms.BooleanField(label=_("Graded"), required=False, widget=Switch)
    name = forms.CharField(
        label=_("Short name"),
        help_text=_("Names its column in tables and exports."),
        required=False,
        widget=forms.TextInput({"dir": "auto", "placeholder": _("Automatic")}),
    )
    topics = forms.CharField(
        label=_("Topics"),
        help_text=_("Separate them with commas. The gradebook adds up each topic."),
        required=False,
        widget=forms.TextInput({"dir": "auto"}),
    )
    explanation = forms.CharField(
        label=_("Explanation"),
        help_text=_("Respondents see it when you return their answers."),
        max_length=20_000,
        required=False,
        widget=MarkdownInput,
    )
    marking_notes = forms.CharField(
        label=_("Notes for markers"),
        help_text=_("Shown beside each answer while it is marked. Respondents never see them."),
        max_length=20_000,
        required=False,
        widget=MarkdownInput,
    )
    type = error_slot()
    key = error_slot()
    points = error_slot()
    penalty = error_slot()
    settings = error_slot()

    def completed(self, values: inputs.Values) -> inputs.Values:
        """A type that cannot be graded posts no points, and the next one starts with its own."""
        if "key-points" in values:
            return values
        kind = question_types.get(inputs.last(values, "type"))
        is_graded = kind and kind.first_points and not inputs.last(values, "show_if")
        return {"graded": ticked(is_graded), "key-points": ["1"], **values}

    def first_values(self, preset: str) -> inputs.Values:
        kind = question_types.get(preset) or question_types[DEFAULT_TYPE]
        labels = [str(_("True")), str(_("False"))] if preset == TRUE_FALSE else kind.first_options
        return {
            "type": [kind.key],
            "graded": ticked(kind.first_points),
            "key-points": ["1"],
            **option_rows.blank_values(labels),
        }

    def stored_values(self, item: Item) -> inputs.Values:
        question = item.questions[0]
        graded = question.key is not None or (question.points and not question.show_if)
        return {
            **self.shared_values(question),
            **{name: [getattr(question, name)] for name in TEXTS},
            "type": [question.type],
            "name": [question.name],
            "drawn-as": [question.type],
            "topics": [", ".join(question.topics)],
            "graded": ticked(graded),
            **inputs.shown(question.kind.setting_inputs, "setting", question.settings),
            **inputs.scoring_shown(question, "key"),
            **({} if graded else {"key-points": ["1"]}),
        }

    @cached_property
    def question_type(self) -> QuestionType:
        return question_types.get(inputs.last(self.values, "type")) or question_types[DEFAULT_TYPE]

    @property
    def types(self) -> list[QuestionType]:
        return [
            kind for kind in question_types.values() if kind.offered or kind is self.question_type
        ]

    @property
    def is_gradable(self) -> bool:
        return self.survey.is_graded and self.question_type.gradable

    @cached_property
    def option_rows(self) -> list[option_rows.OptionRow]:
        rows = option_rows.rows_in(self.values)
        if self._is_retyped and not any(row.label for row in rows):
            return option_rows.rows_in(option_rows.blank_values(self.question_type.first_options))
        return rows

    @property
    def key_boxes(self) -> list[inputs.Box]:
        """Right options are ticked in their own rows."""
        wanted = [each for each in self.question_type.key_inputs if each.control != "options"]
        fresh = {f"key-{each.name}": ticked(each.starts_ticked) for each in wanted}
        return inputs.boxes(wanted, "key", fresh if self._is_retyped else self.values)

    @property
    def setting_boxes(self) -> list[inputs.Box]:
        return inputs.boxes(self.question_type.setting_inputs, "setting", self.values)

    @property
    def amounts(self) -> dict[str, str]:
        return {name: inputs.last(self.values, f"key-{name}") for name in ("points", "penalty")}

    @property
    def _is_retyped(self) -> bool:
        return inputs.last(self.values, "drawn-as") != self.question_type.key

    def store(self, user: User) -> list[Row]:
        kind, given = self.question_type, self.cleaned_data
        if not given["text"] and not self.question:
            raise ValidationError({"text": _("Write the question.")})
        fields: dict[str, Any] = self.shared_fields() | {
            "type": kind.key,
            **{name: given[name] for name in TEXTS},
            "topics": self._topics(),
            "settings": inputs.read(kind.setting_inputs, "setting", self.values),
        }
        if given["name"]:
            fields["name"] = given["name"]
        draft = Question(type=kind.key)
        ids: dict[str, str] = {}
        if kind.has_options:
            fields["options"], ids = self._options(draft)
        fields |= self._scoring(draft, ids)
        if self.question:
            saved = questions.edit(self.question, user, **fields)
        else:
            saved = questions.add(self.survey, user, **fields)
        self.confirm_order(saved.question, user)
        return [saved.question]

    def _topics(self) -> list[str]:
        """An imported topic may hold a comma, and stays whole while the field is left alone."""
        typed: str = self.cleaned_data["topics"]
        stored: list[str] = self.question.topics if self.question else []
        return stored if typed == ", ".join(stored) else typed.split(",")

    def _options(self, draft: Question) -> tuple[list[dict[str, Any]], dict[str, str]]:
        """The options to store, and the id that each row's will have, which the key needs."""
        existing = self.question.all_options if self.question else []
        rows = option_rows.rows_in(self.values)
        drafts = option_rows.drafts(rows, existing)
        is_scale = draft.kind.is_numeric
        try:
            draft.all_options = options.revised(existing, list(drafts.values()), is_scale=is_scale)
        except ValidationError as error:
            raise ValidationError({"options": error}) from None
        ids = {token: str(option.id) for token, option in zip(drafts, draft.options, strict=True)}
        return list(drafts.values()), ids

    def _scoring(self, draft: Question, ids: dict[str, str]) -> dict[str, Any]:
        """With grading off the form shows no key, so a stored one is left as it is."""
        if not self.is_gradable:
            points = draft.kind.first_points if draft.kind.gradable else 0
            return {} if self.question else {"points": points}
        if not self.cleaned_data["graded"]:
            return questions.UNGRADED | {"points": 0}
        right = [ids[token] for token in self.values.get("key-options", []) if token in ids]
        return inputs.read_scoring(draft, "key", {**self.values, "key-options": right})
