from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from surveys import bin
from surveys.access import Action, SurveyRequest, rights_of, survey_page, surveys_of
from surveys.building.home import with_counts
from surveys.building.purging import PURGE
from surveys.jobs import dispatch
from surveys.jobs.views import respond
from surveys.models import Survey

MOST_RESPONSES_INLINE = 5000


@login_required
@require_safe
def contents(request: HttpRequest) -> HttpResponse:
    binned = surveys_of(request.user, binned=True).order_by("-binned_at")
    rows = [(*row, rights_of(request.user, row[0])[Action.MANAGE]) for row in with_counts(binned)]
    return render(request, "surveys/building/bin.html", {"rows": rows})


@survey_page(Action.MANAGE)
@require_POST
def delete(request: SurveyRequest, survey: Survey) -> HttpResponse:
    bin.move_to_bin(survey)
    messages.success(request, _("“%(title)s” is in the bin.") % {"title": survey.title})
    return redirect("home")


@survey_page(Action.MANAGE, binned=True)
@require_POST
def restore(request: SurveyRequest, survey: Survey) -> HttpResponse:
    if not bin.restore(survey):
        messages.error(request, _("It is partly deleted already, so it cannot be restored."))
        return redirect("survey-bin")
    messages.success(request, _("“%(title)s” is back.") % {"title": survey.title})
    return redirect("home")


@survey_page(Action.MANAGE, binned=True)
@require_POST
def purge(request: SurveyRequest, survey: Survey) -> HttpResponse:
    job = dispatch.start(
        PURGE,
        user=request.user,
        title=_("Deleting “%(title)s” for good") % {"title": survey.title},
        arguments={"survey": survey.pk},
        small=survey.last_number <= MOST_RESPONSES_INLINE,
        back_url=reverse("survey-bin"),
    )
    return respond(request, job)
