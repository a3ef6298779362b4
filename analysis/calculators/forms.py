from dataclasses import replace
from typing import Any

import numpy as np
from django import forms
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from analysis.calculators.categories import squared
from tabular import pasted
from tabular.delimited import SEPARATOR_CHOICES
from tabular.errors import UnreadableError
from tabular.grid import Grid
from tabular.matrix import LARGEST, Matrix, read_counts, read_scores
from tabular.numbers import parse_number
from tabular.roles import ColumnRole, Given, Reading, RowRole
from tabular.roles.preview import COLUMN_NAMES, ROW_NAMES, Names, Preview, roles_for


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
    """A pasted table, and the roles that the user has given to its rows and columns."""

    row_names, column_names = ROW_NAMES, COLUMN_NAMES
    table: Preview | None = None

    separator = forms.ChoiceField(label=_("Separator"), choices=SEPARATOR_CHOICES, required=False)

    def read(self, grid: Grid, reading: Reading) -> Matrix | None:
        """None while a role is in doubt."""
        raise NotImplementedError

    def clean(self) -> None:
        if "matrix" not in self.cleaned_data:
            return
        text = self.cleaned_data.pop("matrix")
        try:
            grid = pasted.read_pasted(text, self.cleaned_data.get("separator", ""))
            roles = roles_for(grid, self.data, self.row_names, self.column_names)
            reading = Reading(Given(roles, holds_marks=True))
            unused = [role for role in ColumnRole if role not in (ColumnRole.DATA, ColumnRole.ID)]
            self.table = Preview(
                grid,
                reading,
                self.row_names,
                self.column_names,
                self.data.get("show_row", ""),
                unused_columns=unused,
            )
            self.cleaned_data["matrix"] = self.read(grid, reading)
        except UnreadableError as error:
            self.add_error("matrix", str(error))
        # Showing so long a text in the form again would stall the browser.
        if len(text) > pasted.CHARACTERS:
            self.data = {name: self.data[name] for name in self.data if name != "matrix"}


def _blanks_as_zero(matrix: Matrix) -> Matrix:
    count = int(np.isnan(matrix.values).sum())
    note = ngettext("%s empty cell counts as 0.", "%s empty cells count as 0.", count) % count
    return replace(matrix, values=np.nan_to_num(matrix.values), notes=[note] if count else [])


def _complete_rows(matrix: Matrix) -> Matrix:
    complete = ~np.isnan(matrix.values).any(axis=1)
    gone = np.array(matrix.row_numbers)[~complete].tolist()
    listed = ", ".join(map(str, gone[:10])) + ("…" if gone[10:] else "")
    note = ngettext(
        "%(count)s row is left out for an empty cell: %(rows)s.",
        "%(count)s rows are left out for an empty cell: %(rows)s.",
        len(gone),
    ) % {"count": len(gone), "rows": listed}
    return replace(matrix, values=matrix.values[complete], notes=[note] if gone else [])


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

    def read(self, grid: Grid, reading: Reading) -> Matrix | None:
        matrix = read_scores(grid, reading, lambda value: None)
        omits = self.cleaned_data.get("blanks") == "omit"
        return matrix and (_complete_rows if omits else _blanks_as_zero)(matrix)


class RightWrongForm(MatrixForm):
    matrix = _matrix_field(
        _("Right (1) and wrong (0) answers"),
        _(
            "A row for each person and a column for each question. Paste from Excel, with or "
            "without headings, names and totals."
        ),
    )

    def read(self, grid: Grid, reading: Reading) -> Matrix | None:
        fault = gettext("is neither 0 nor 1")
        matrix = read_scores(grid, reading, lambda value: None if value in (0, 1) else fault)
        return matrix and _blanks_as_zero(matrix)


class CountsForm(MatrixForm):
    row_names: Names = {
        RowRole.DATA: _("Category"),
        RowRole.HEADING: _("Headings"),
        RowRole.SUMMARY: _("Total"),
        RowRole.SKIP: _("Left out"),
    }
    column_names: Names = {
        ColumnRole.DATA: _("Category"),
        ColumnRole.ID: _("Labels"),
        ColumnRole.TOTAL: _("Total"),
        ColumnRole.SKIP: _("Left out"),
    }

    matrix = _matrix_field(
        _("Matrix of counts"),
        _(
            "One rater's categories down the side and the other's across the top. Paste from "
            "Excel, with or without headings, labels and totals."
        ),
    )

    def read(self, grid: Grid, reading: Reading) -> Matrix:
        fault = gettext("is not a whole count")
        return squared(read_counts(grid, reading, lambda n: fault if n < 0 or n % 1 else None))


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
