"""The double-coding sheet: a survey with one Single choice question for each rater."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from analysis.blocks.agreement.block import MOST_RATERS, RaterAgreement
from analysis.workspace.arranging import add_block, create_view
from common.text import clean_text, folded
from surveys.editing import questions
from surveys.editing.worded_scales import is_worded_scale
from surveys.models import Survey
from surveys.types.missing import sounds_missing

MOST_CATEGORIES = 100
LONGEST_LINE = 200


class LinesField(forms.CharField):
    """Cleans to a list of at least two distinct lines."""

    def __init__(self, most: int, rows: int, **kwargs: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows, "dir": "auto"}), **kwargs)
        self.most = most

    def clean(self, value: Any) -> list[str]:
        lines = [line for line in super().clean(value).splitlines() if line.strip()]
        if not 2 <= len(lines) <= self.most:
            raise forms.ValidationError(_("Give from 2 to %d, each on its own line.") % self.most)
        seen = set()
        for line in lines:
            if folded(line) in seen:
                raise forms.ValidationError(_("“%s” is listed twice.") % line.strip()[:60])
            seen.add(folded(line))
        return [clean_text(line, LONGEST_LINE) for line in lines]


class SheetForm(forms.Form):
    title = forms.CharField(
        label=_("What is being rated?"),
        max_length=200,
        widget=forms.TextInput({"autofocus": True, "dir": "auto"}),
    )
    raters = LinesField(
        MOST_RATERS,
        rows=3,
        label=_("Raters"),
        help_text=_("One on each line."),
        initial=_("Rater A\nRater B"),
    )
    categories = LinesField(
        MOST_CATEGORIES,
        rows=5,
        label=_("Categories"),
        help_text=_("One on each line. If they have an order, list them in it."),
        initial=_("Excellent\nGood\nFair\nPoor"),
    )
    is_ordered = forms.BooleanField(
        label=_("Give part credit for near misses"),
        help_text=_("For ordered categories: the report then leads with weighted kappa."),
        required=False,
    )

    @transaction.atomic
    def save(self, owner: User) -> Survey:
        given = self.cleaned_data
        survey = Survey.objects.create(title=given["title"], owner=owner)
        entry = gettext("Entry")
        while entry in given["raters"]:
            entry += "_"
        questions.add(survey, owner, type="identifier", name=entry, text=gettext("Entry"), points=0)
        is_scale = given["is_ordered"] or is_worded_scale(given["categories"])
        categories = [
            {"label": label, "missing": is_scale and sounds_missing(label)}
            for label in given["categories"]
        ]
        raters = [
            questions.add(
                survey,
                owner,
                type="single",
                name=name,
                text=name,
                options=categories,
                points=0,
            ).question
            for name in given["raters"]
        ]
        options = {
            "raters": [{"question": rater.pk} for rater in raters],
            "level": "ordinal" if given["is_ordered"] else "",
        }
        add_block(create_view(survey, str(RaterAgreement.title)), RaterAgreement.key, options)
        return survey
