from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.merging import MergingForm
from surveys.models import Participant


class PersonForm(MergingForm, forms.ModelForm[Participant]):
    class Meta:
        model = Participant
        fields = ["name", "email", "student_id", "extra_minutes"]
        labels = {
            "name": _("Name"),
            "email": _("Email"),
            "student_id": _("ID"),
            "extra_minutes": _("Extra minutes"),
        }
        help_texts = {
            "extra_minutes": _(
                "Added to the time limit and the closing time. If time has run out, "
                "adding minutes reopens the attempt for that long."
            )
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.survey.is_anonymous:
            del self.fields["extra_minutes"]

    def apply(self) -> None:
        self.instance.emailed &= "email" not in self.changed_data
        self.instance.save(update_fields=[*self.fields, "emailed"])
