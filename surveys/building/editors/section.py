from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from surveys.building.editors.base import Editor, ticked
from surveys.building.widgets import MarkdownInput, Switch
from surveys.editing.outline import Item, Row
from surveys.editing.questions import next_position
from surveys.models import Section
from surveys.types.form import Values


class SectionEditor(Editor):
    kind = "section"

    title = forms.CharField(
        label=_("Section heading"),
        max_length=200,
        required=False,
        widget=forms.TextInput({"dir": "auto", "data-first": True}),
    )
    text = forms.CharField(
        label=_("Instructions"), max_length=20_000, required=False, widget=MarkdownInput
    )
    starts_page = forms.BooleanField(label=_("Start a new page"), required=False, widget=Switch)

    def first_values(self, preset: str) -> Values:
        return {"starts_page": ticked(preset == "page")}

    def stored_values(self, item: Item) -> Values:
        section = item.section or Section()
        return {
            "title": [section.title],
            "text": [section.text],
            "starts_page": ticked(section.starts_page),
        }

    def store(self, user: User) -> list[Row]:
        if not any(self.cleaned_data.values()):
            raise forms.ValidationError({"title": _("Give it a heading, or start a new page.")})
        section = self.item and self.item.section
        section = section or Section(survey=self.survey, position=next_position(self.survey))
        for name, value in self.cleaned_data.items():
            setattr(section, name, value)
        section.save()
        return [section]
