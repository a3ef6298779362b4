from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from grading.cohort import Cohort
from grading.student_results.release import is_released, waits_for_release, what_is_shown
from surveys.access import Action, SurveyRequest, survey_page
from surveys.editing.survey_form import SurveyForm
from surveys.models import Survey


class ReleaseForm(SurveyForm):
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

    def clean(self) -> None:
        """Any other choice ends a release, so that switching back does not show results at once."""
        waits = waits_for_release(
            *map(self.cleaned_data.get, ("results_shown", "results_shown_when"))
        )
        if waits and "release" in self.data:
            self.instance.released_at = timezone.now()
        elif not (waits and is_released(self.instance)) or "withdraw" in self.data:
            self.instance.released_at = None

    def fields_to_save(self) -> list[str]:
        return [*self.changed_data, "released_at"]


@require_http_methods(["GET", "POST"])
@survey_page(Action.EDIT)
def release(request: SurveyRequest, survey: Survey) -> HttpResponse:
    form = ReleaseForm.for_request(request)
    if form.is_valid():
        messages.success(request, _("Saved."))
        return redirect("survey-release", survey.pk)
    sat = Cohort.load(survey, list(survey.questions.all())).sat
    context = {
        "tab": "gradebook",
        "form": form,
        "shown": what_is_shown(survey),
        "is_released": is_released(survey),
        "provisional": int(sat.counted_attempts.scores.provisional.sum()),
    }
    return render(request, "grading/student_results/release.html", context)
