from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Options
from analysis.blocks.options import OptionsForm
from analysis.samples.sample import Sample


class NoteOptions(OptionsForm):
    heading = forms.CharField(
        label=_("Heading"), required=False, max_length=200, widget=forms.TextInput({"dir": "auto"})
    )
    text = forms.CharField(
        label=_("Text"),
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 10, "dir": "auto"}),
        help_text=_("Markdown works here. A shared link shows the note as you write it."),
    )


@blocks.register
class Note(Block):
    key = "note"
    position = 900
    category = Category.LAYOUT
    title = _("Note")
    description = _("Your own words: context, conclusions or a committee’s decisions.")
    options_form = NoteOptions
    shows_responses = False

    def compute(self, sample: Sample, options: Options) -> Data:
        return {"heading": options["heading"], "text": options["text"]}

    def present(self, data: Data) -> dict[str, Any]:
        return {"heading": data["heading"]}
