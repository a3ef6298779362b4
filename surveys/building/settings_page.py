from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from common.redirects import next_url
from surveys.access import Action, SurveyRequest, survey_page
from surveys.building.widgets import MarkdownInput, Switch
from surveys.editing import keys
from surveys.editing.previews import to_preview
from surveys.editing.survey_form import SurveyForm
from surveys.models import Survey
from tabular.numbers import plain


class SettingsForm(SurveyForm):
    class Meta:
        model = Survey
        fields = ["title", "description", "thanks_text", "is_graded", "pass_percent", "purpose"]
        labels = {
            "title": _("Title"),
            "description": _("Introduction"),
            "thanks_text": _("Thank-you text"),
            "is_graded": _("Grade this survey"),
            "pass_percent": _("Pass mark (%)"),
            "purpose": _("This test is meant to"),
        }
        help_texts = {
            "description": _("Shown above the first question."),
            "thanks_text": _("Shown once somebody has submitted."),
            "is_graded": _("Questions get an answer key and points. Switching it off keeps them."),
            "pass_percent": _("A score exactly at the mark passes."),
            "purpose": _("On a mastery test, a question that nearly everybody gets right is fine."),
        }
        widgets = {
            "title": forms.TextInput({"dir": "auto"}),
            "description": MarkdownInput,
            "thanks_text": MarkdownInput,
            "is_graded": Switch,
            "purpose": forms.RadioSelect,
        }

    def __init__(self, survey: Survey, data: Any = None) -> None:
        super().__init__(survey, data)
        self.initial["pass_percent"] = plain(survey.pass_percent)


@survey_page(Action.EDIT)
def settings_tab(request: SurveyRequest, survey: Survey) -> HttpResponse:
    form = SettingsForm.for_request(request)
    if not form.is_valid():
        return render(request, "surveys/building/settings.html", {"form": form, "tab": "settings"})
    if form.proposal:
        return to_preview(request, form.proposal, request.path)
    messages.success(request, _("Settings saved."))
    return redirect(request.path)


@survey_page(Action.EDIT)
@require_POST
def enable_grading(request: SurveyRequest, survey: Survey) -> HttpResponse:
    keys.change(survey, request.user, is_graded=True)
    onward = next_url(request, reverse("survey-questions", args=[survey.pk]))
    gradable = [question for question in survey.questions.all() if question.kind.key_inputs]
    if gradable and not any(question.is_scored for question in gradable):
        messages.success(request, _("Grading is on. Now mark the right answers."))
        answer_key = reverse("survey-answer-key", args=[survey.pk])
        return redirect(f"{answer_key}?{urlencode({'next': onward})}")
    messages.success(request, _("Grading is on."))
    return redirect(onward)
