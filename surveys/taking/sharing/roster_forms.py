from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from common.merging import MergingForm
from surveys.models import Participant
from surveys.taking.sharing import roster
from tabular import limits, read_grid
from tabular.errors import UnreadableError

MOST_BYTES = 5 * 2**20


class PeopleForm(forms.Form):
    pasted = forms.CharField(
        label=_("Paste people, one to a line"),
        help_text=_("A name, an email address and an ID, or any of them. Spreadsheet cells work."),
        required=False,
        widget=forms.Textarea(
            {"rows": 6, "placeholder": "Student 1, a@example.org, 1001\nStudent 2, b@example.org"}
        ),
    )
    file = forms.FileField(
        label=_("Or upload a CSV or Excel file"),
        help_text=_("Its columns may be Name, First name, Last name, Email, ID and Extra minutes."),
        required=False,
    )

    def clean_pasted(self) -> list[Participant]:
        text = self.cleaned_data["pasted"]
        return _people(text.encode(), "utf_8") if text else []

    def clean_file(self) -> list[Participant]:
        file = self.cleaned_data["file"]
        return _people(file.read(MOST_BYTES + 1)) if file else []

    def clean(self) -> None:
        if not self.errors and not self.people:
            self.add_error("pasted", _("Paste a list or choose a file."))

    @property
    def people(self) -> list[Participant]:
        return [*self.cleaned_data["pasted"], *self.cleaned_data["file"]]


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


def _people(data: bytes, encoding: str = "") -> list[Participant]:
    try:
        limits.check_bytes(len(data), MOST_BYTES)
        grid = read_grid(data, encoding=encoding)
    except UnreadableError as error:
        raise ValidationError(str(error)) from None
    roster.check_size(grid.height - roster.HEADER_WITHIN)
    return roster.read_people([grid.row(index) for index in range(grid.height)])
