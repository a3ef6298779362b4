from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from grading.cohort import Cohort
from grading.returning.release import what_is_shown
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Survey


class ReleaseForm(forms.ModelForm[Survey]):
    class Meta:
        model = Survey
        fields = ["results_shown", "results_shown_when", "keys_while_sitting"]
        widgets = {"results_shown": forms.RadioSelect, "results_shown_when": forms.RadioSelect}
        labels = {
            "results_shown": _("What respondents see"),
            "results_shown_when": _("When they see it"),
            "keys_while_sitting": _("Show right answers even while others can still sit"),
        }
        help_texts = {
            "keys_while_sitting": _(
                "For practice tests. Otherwise people see only their score until the test has "
                "closed, or everybody on the roster has used their attempts."
            )
        }


@require_http_methods(["GET", "POST"])
@survey_page(Action.EDIT)
def release(request: SurveyRequest, survey: Survey) -> HttpResponse:
    shown = what_is_shown(survey)
    form = ReleaseForm(request.POST or None, instance=survey)
    if form.is_valid():
        if "release" in request.POST or "withdraw" in request.POST:
            survey.released_at = timezone.now() if "release" in request.POST else None
        with survey.editing(request.user):
            survey.save(update_fields=[*form.fields, "released_at"])
        messages.success(request, _("Saved."))
        return redirect("survey-release", survey.pk)
    sat = Cohort.load(survey, list(survey.questions.all())).sat
    context = {
        "tab": "gradebook",
        "form": form,
        "shown": shown,
        "provisional": int(sat.counted_attempts.scores.provisional.sum()),
    }
    return render(request, "returning/release.html", context)
