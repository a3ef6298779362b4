"""The base of every form over a survey's own settings."""

from copy import copy
from typing import Any, Self

from django import forms
from django.core.exceptions import ValidationError

from common.merging import MergingForm
from surveys.access import SurveyRequest
from surveys.editing.context import editing
from surveys.models import ScoreChange, Survey


class SurveyForm(MergingForm, forms.ModelForm[Survey]):
    # Set if nothing is saved yet, because the change waits for its preview.
    proposal: ScoreChange | None = None

    def __init__(self, survey: Survey, data: Any = None) -> None:
        # Its own copy, so that a refused value shows nowhere else on the page.
        super().__init__(data, instance=copy(survey))

    @classmethod
    def for_request(cls, request: SurveyRequest) -> Self:
        """The form to show. If it is valid, what was posted has been saved or proposed."""
        if request.method != "POST":
            return cls(request.survey)
        try:
            with editing(request.survey, request.user) as edit:
                form = cls(request.survey, request.POST)
                if form.is_valid():
                    form.instance.save(update_fields=form.fields_to_save())
        except ValidationError as error:
            form.add_error(None, ValidationError(error.messages))
        else:
            form.proposal = edit.proposal
        return form

    def fields_to_save(self) -> list[str]:
        return self.changed_data
