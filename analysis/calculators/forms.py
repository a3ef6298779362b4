from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from analysis.calculators.cells import LARGEST, MAX_CHARACTERS
from analysis.calculators.layout import Choice, Hints
from analysis.calculators.paste import Matrix, read_counts, read_scores
from tabular.numbers import parse_number

_DETECT = ("detect", _("Work it out"))


def _matrix_field(label: StrOrPromise, help_text: StrOrPromise) -> forms.CharField:
    attributes = {"rows": 12, "class": "mono matrix-box", "wrap": "off", "spellcheck": "false"}
    return forms.CharField(
        label=label,
        help_text=help_text,
        strip=False,  # A leading tab is an empty corner cell.
        widget=forms.Textarea(attributes),
        error_messages={"required": _("Paste or type a table.")},
    )


class MatrixForm(forms.Form):
    """A pasted table, and what the user may say about its layout."""

    headings = forms.ChoiceField(
        label=_("First row"),
        choices=[_DETECT, ("yes", _("Headings")), ("no", _("Data"))],
        required=False,
    )
    labels = forms.ChoiceField(
        label=_("First column"),
        choices=[_DETECT, ("yes", _("Labels")), ("no", _("Data"))],
        required=False,
    )
    totals = forms.ChoiceField(
        label=_("Last row and column"),
        choices=[_DETECT, ("yes", _("Totals")), ("no", _("Data"))],
        required=False,
    )

    @property
    def hints(self) -> dict[str, Choice]:
        """Where the user has overruled the detection."""
        given = {name: self[name].value() for name in ("headings", "labels", "totals")}
        return {name: choice for name, choice in given.items() if choice in ("yes", "no")}

    def read(self, text: str, hints: Hints) -> Matrix:
        raise NotImplementedError

    def clean(self) -> None:
        if "matrix" not in self.cleaned_data:
            return
        text = self.cleaned_data["matrix"]
        try:
            self.cleaned_data["matrix"] = self.read(text, Hints(**self.hints))
        except forms.ValidationError as error:
            self.add_error("matrix", error)
        if len(text) > MAX_CHARACTERS:  # Sending it back would only stall the browser.
            self.data = {name: self.data[name] for name in self.data if name != "matrix"}


class ScoresForm(MatrixForm):
    matrix = _matrix_field(
        _("Scores"),
        _(
            "A row for each person and a column for each item. Paste from Excel, with or "
            "without headings, names and totals."
        ),
    )
    blanks = forms.ChoiceField(
        label=_("An empty cell"),
        choices=[("zero", _("Counts as 0 (a test)")), ("omit", _("Leaves the row out (a scale)"))],
        required=False,
    )

    def read(self, text: str, hints: Hints) -> Matrix:
        return read_scores(text, hints, blank_is_zero=self.cleaned_data.get("blanks") != "omit")


class RightWrongForm(MatrixForm):
    matrix = _matrix_field(
        _("Right (1) and wrong (0) answers"),
        _(
            "A row for each person and a column for each question. Paste from Excel, with or "
            "without headings, names and totals."
        ),
    )

    def read(self, text: str, hints: Hints) -> Matrix:
        return read_scores(text, hints, right_or_wrong=True)


class CountsForm(MatrixForm):
    matrix = _matrix_field(
        _("Matrix of counts"),
        _(
            "One rater's categories down the side and the other's across the top. Paste from "
            "Excel, with or without headings, labels and totals."
        ),
    )

    def read(self, text: str, hints: Hints) -> Matrix:
        return read_counts(text, hints)


class NumberField(forms.FloatField):
    """Takes a decimal point or a decimal comma, as the pasted tables do."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def to_python(self, value: Any) -> Any:
        return parse_number(value) if value and value.strip() else None


class SemForm(forms.Form):
    sd = NumberField(label=_("Standard deviation of the scores"), min_value=0, max_value=LARGEST)
    reliability = NumberField(
        label=_("Reliability"),
        help_text=_("Cronbach's alpha, KR-20 or a test-retest correlation, from 0 to 1."),
        min_value=0,
        max_value=1,
    )
    score = NumberField(
        label=_("A person's score (optional)"),
        help_text=_("To see the band of uncertainty around it."),
        min_value=-LARGEST,
        max_value=LARGEST,
        required=False,
    )
