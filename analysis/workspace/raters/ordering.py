"""Putting the raters' options into one order, which the ordinal figures need."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.contrib.humanize.templatetags.humanize import ordinal
from django.db import transaction
from django.utils.translation import gettext as _

from analysis.blocks.agreement.sources import shared_categories
from common.merging import MergingForm
from surveys.editing import questions
from surveys.models import Question


class OrderForm(MergingForm, forms.Form):
    """A menu of the categories for each place in the order."""

    def __init__(self, raters: Sequence[Question], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.raters = raters
        points = [[option for option in rater.options if not option.missing] for rater in raters]
        self.shared = shared_categories(raters, points)
        labels = self.shared.labels
        for place, label in enumerate(labels):
            self.fields[f"place{place}"] = forms.ChoiceField(
                label=ordinal(place + 1), choices=[(each, each) for each in labels], initial=label
            )

    def clean(self) -> None:
        chosen = set(self.cleaned_data.values())
        if missing := [label for label in self.shared.labels if label not in chosen]:
            raise forms.ValidationError(
                _("Choose each option once. “%s” has no place.") % missing[0]
            )

    @transaction.atomic
    def save(self, user: User) -> None:
        """Every rater gets the whole list, coded 1, 2, 3… so that exports follow the order too."""
        for rater, places in zip(self.raters, self.shared.places, strict=True):
            own = {self.shared.labels[place]: option for option, place in places.items()}
            drafts = [
                {"id": own[label].id if label in own else None, "label": label, "code": code}
                for code, label in enumerate(self.cleaned_data.values(), 1)
            ]
            missing = [option for option in rater.options if option.missing]
            drafts += [
                {"id": option.id, "label": option.label, "code": code}
                for code, option in enumerate(missing, len(drafts) + 1)
            ]
            questions.edit(rater, user, options=drafts, order_is_guessed=False)
