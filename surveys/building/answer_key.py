"""Every key and all points on one page, saved as one change."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from common.redirects import next_url
from surveys.access import Action, SurveyRequest, survey_page
from surveys.building import inputs
from surveys.editing import keys
from surveys.editing.context import editing
from surveys.editing.previews import to_preview
from surveys.models import Question, Response, Survey, Treatment
from surveys.types.form import Values, last


@dataclass
class KeyRow:
    """One question's part of the form. `loaded` is a digest of what its author first saw."""

    question: Question
    posted: Values | None
    errors: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.prefix = f"q{self.question.pk}"
        self.inputs = self.question.kind.key_boxes(self.question)
        self.stored: Values = {
            **inputs.scoring_shown(self.question, self.prefix),
            f"{self.prefix}-treatment": [self.question.treatment],
        }
        self.values: Values = self.stored
        self.loaded = self._digest(self.stored)
        # A question added since the page loaded has no fields in what was posted.
        if self.posted and (loaded := last(self.posted, f"{self.prefix}-loaded")):
            self.values, self.loaded = self.posted, loaded
        self.boxes = inputs.boxes(self.inputs, self.prefix, self.values)
        self.points, self.penalty, self.treatment = self._beside_key(self.values)

    def wanted(self) -> dict[str, Any]:
        """Nothing for a row that was left alone, so that a colleague's change to it stands."""
        if self._digest(self.values) in (self.loaded, now := self._digest(self.stored)):
            return {}
        if self.loaded != now:
            self.loaded = now
            changed = _("Somebody else has just changed this. Save again to replace their change.")
            self.errors = {"key": [changed]}
        elif self.treatment not in Treatment.values:
            self.errors = {"key": [_("Choose how this question counts.")]}
        else:
            try:
                scoring = inputs.read_scoring(self.question, self.prefix, self.values)
            except ValidationError as error:
                self.errors = error.message_dict
            else:
                return scoring | {"treatment": self.treatment}
        return {}

    def _digest(self, values: Values) -> str:
        key = inputs.read(self.inputs, self.prefix, values)
        return hashlib.sha256(repr((key, self._beside_key(values))).encode()).hexdigest()[:16]

    def _beside_key(self, values: Values) -> list[str]:
        names = ("points", "penalty", "treatment")
        return [last(values, f"{self.prefix}-{name}") for name in names]


@survey_page(Action.EDIT)
def answer_key(request: SurveyRequest, survey: Survey) -> HttpResponse:
    back = next_url(request, reverse("survey-questions", args=[survey.pk]))
    if request.method != "POST":
        return _page(request, survey, _rows(survey, None), back)
    try:
        with editing(survey, request.user) as edit:
            rows = _rows(survey, dict(request.POST.lists()))
            wanted = {row.question: fields for row in rows if (fields := row.wanted())}
            if any(row.errors for row in rows):
                return _page(request, survey, rows, back)
            keys.change(survey, request.user, wanted)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return _page(request, survey, rows, back)
    if edit.proposal:
        return to_preview(request, edit.proposal, back)
    messages.success(request, _("Answer key saved.") if edit.change else _("Nothing was changed."))
    return redirect(back)


def _rows(survey: Survey, posted: Values | None) -> list[KeyRow]:
    gradable = (question for question in survey.questions.all() if question.kind.key_inputs)
    return [KeyRow(q, posted) for q in gradable if q.earns_credit or not (q.show_if or q.grid)]


def _page(request: SurveyRequest, survey: Survey, rows: list[KeyRow], back: str) -> HttpResponse:
    context = {
        "tab": "questions",
        "rows": rows,
        "back": back,
        "has_errors": any(row.errors for row in rows),
        "has_responses": Response.objects.visible(survey).exists(),
        "treatments": [(value, str(label)) for value, label in Treatment.choices],
    }
    return render(request, "surveys/building/answer_key.html", context)
