from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from surveys.editing.survey_form import SurveyForm
from surveys.models import Survey
from surveys.models.survey import time_zones


def _moment() -> forms.DateTimeInput:
    return forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")


class AccessForm(SurveyForm):
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=lambda: [(name, name) for name in time_zones()]
    )
    counted_attempt = forms.ChoiceField(
        label=_("Attempt that counts for the grade"), choices=Survey.CountedAttempt, required=False
    )

    class Meta:
        model = Survey
        fields = [
            "access",
            "access_code",
            "opens_at",
            "closes_at",
            "time_zone",
            "time_limit_minutes",
            "attempts_allowed",
            "counted_attempt",
            "shuffle_questions",
            "shuffle_options",
            "is_anonymous",
        ]
        widgets = {"access": forms.RadioSelect, "opens_at": _moment(), "closes_at": _moment()}
        labels = {
            "access": _("Who can answer"),
            "access_code": _("Access code"),
            "opens_at": _("Opens"),
            "closes_at": _("Closes"),
            "time_limit_minutes": _("Minutes allowed"),
            "attempts_allowed": _("Attempts for each person"),
            "shuffle_questions": _("Shuffle the questions"),
            "shuffle_options": _("Shuffle the options"),
            "is_anonymous": _("Keep answers anonymous"),
        }
        help_texts = {
            "access_code": _("Say it in the room. Capitals do not matter."),
            "closes_at": _("Answers that are saved by then are submitted."),
            "time_limit_minutes": _("From pressing Start. A roster lets you give extra time."),
            "shuffle_questions": _("Within each section."),
            "shuffle_options": _("Rating scales, pinned options and “Other” stay in place."),
            "is_anonymous": _(
                "Responses keep a date but no time, the roster only whether a link was used, "
                "and “Name or ID” questions are not asked. There is no extra time or second "
                "attempt. This cannot be changed after the first attempt."
            ),
        }

    def __init__(self, survey: Survey, data: Any = None) -> None:
        super().__init__(survey, data)
        self.fields["is_anonymous"].disabled = self.instance.has_been_attempted()
        for name in ("time_limit_minutes", "attempts_allowed"):
            self.fields[name].widget.attrs["min"] = 1

    def clean_merged(self) -> None:
        """Times are read in the zone that is chosen beside them."""
        chosen = self.data.get("time_zone")
        with timezone.override(chosen if chosen in time_zones() else self.instance.zone):
            super().clean_merged()
        if self.is_bound and not self.errors:
            try:
                self.instance.check_access()
            except ValidationError as error:
                self.add_error(None, error)

    def clean_counted_attempt(self) -> str:
        """Only a graded survey offers it."""
        return str(self.cleaned_data["counted_attempt"] or self.instance.counted_attempt)

    def fields_to_save(self) -> list[str]:
        changed = self.changed_data
        return [*changed, "opens_at", "closes_at"] if "time_zone" in changed else changed
