"""Opening and closing a survey."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from common.redirects import next_url
from surveys.access import Action, SurveyRequest, survey_page
from surveys.building import readiness
from surveys.models import Survey

CONFIRMATIONS = {
    "open": _("The survey is open."),
    "closed": _("The survey is closed."),
    "draft": _("The survey is a draft again."),
}


@survey_page(Action.EDIT)
@require_safe
def check(request: SurveyRequest, survey: Survey) -> HttpResponse:
    found = readiness.problems(survey, list(survey.questions.all()))
    context = {"problems": found, "blocked": any(problem.blocks for problem in found)}
    page = "check_dialog" if getattr(request, "htmx", False) else "check"
    return render(request, f"surveys/building/{page}.html", context)


@survey_page(Action.EDIT)
@require_POST
def change(request: SurveyRequest, survey: Survey) -> HttpResponse:
    try:
        readiness.set_status(survey, request.POST.get("status", ""))
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("survey-open", survey.pk)
    messages.success(request, CONFIRMATIONS[survey.status])
    return redirect(next_url(request, survey.get_absolute_url()))
