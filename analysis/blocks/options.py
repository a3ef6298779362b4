"""A block's options. People name questions; a saved view keeps their ids, to survive renaming."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from analysis.naming import short_titles
from analysis.samples.sample import Sample
from common.direction import isolated
from common.merging import MergingForm
from surveys.models import Option, Question

# A choice that is not a question, such as "@pass", with its label.
Extra = tuple[str, str]


class QuestionField(forms.Field):
    """Cleans to a `Question`, or to the key of one of `extras`."""

    widget: Any = forms.Select

    def __init__(
        self,
        accepts: Callable[[Question], bool],
        extras: Callable[[Sample], Iterable[Extra]] = lambda sample: (),
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.accepts, self.extras = accepts, extras

    def bind(self, sample: Sample) -> None:
        self.questions = sample.questions
        self.extra_labels = dict(self.extras(sample))
        accepted = list(filter(self.accepts, sample.questions))
        offered = zip((q.name for q in accepted), short_titles(accepted, 90), strict=True)
        self.widget.choices = [*self.empty_choice(), *offered, *self.extra_labels.items()]

    def empty_choice(self) -> list[Extra]:
        return [("", _("Choose…") if self.required else _("None"))]

    def to_python(self, value: Any) -> Any:
        if value in self.empty_values:
            return None
        if (question := self._find(value)) is None:
            if extra := next((k for k in self.extra_labels if k in (value, f"@{value}")), None):
                return extra
            if isinstance(value, Mapping):
                raise ValidationError(_("A question that this block used has been removed."))
            raise ValidationError(_("No question is named “%(name)s”.") % {"name": value})
        if not self.accepts(question):
            raise ValidationError(
                _("%(name)s is a %(type)s question, which cannot be used here.")
                % {"name": isolated(question.name), "type": question.kind.label}
            )
        return question

    def prepare_value(self, value: Any) -> Any:
        question = self._find(value)
        return question.name if question else value

    def _find(self, value: Any) -> Question | None:
        if isinstance(value, Mapping):
            return next((q for q in self.questions if q.pk == value.get("question")), None)
        return next((q for q in self.questions if q.name == str(value)), None)


class QuestionsField(QuestionField):
    """Cleans to a list. Commands and the API may give `Q1,Q2,Q3`."""

    widget = forms.CheckboxSelectMultiple

    def empty_choice(self) -> list[Extra]:
        return []

    def to_python(self, value: Any) -> list[Any]:
        one = super().to_python
        return list(dict.fromkeys(filter(None, map(one, self._listed(value)))))

    def prepare_value(self, value: Any) -> list[Any]:
        one = super().prepare_value
        return [one(each) for each in self._listed(value)]

    def _listed(self, value: Any) -> list[Any]:
        listed: list[Any] = []
        for each in value if isinstance(value, list | tuple) else [value] if value else []:
            if isinstance(each, str) and not self._find(each):
                listed += [name.strip() for name in each.split(",")]
            else:
                listed.append(each)
        return listed


class OptionsForm(MergingForm, forms.Form):
    def __init__(self, sample: Sample, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sample = sample
        for field in self.fields.values():
            if isinstance(field, QuestionField):
                field.bind(sample)

    @property
    def stored(self) -> dict[str, Any]:
        """The cleaned options as JSON, which this form takes back as data or as `initial`."""
        return {name: _stored(value) for name, value in self.cleaned_data.items()}


def _stored(value: Any) -> Any:
    if isinstance(value, Question):
        return {"question": value.pk}
    if isinstance(value, Option):
        return {"option": value.id}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_stored(each) for each in value]
    return value
