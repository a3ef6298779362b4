from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from analysis.blocks.agreement.block import RaterAgreement
from analysis.blocks.agreement.sources import can_rate
from analysis.samples.sample import Sample
from analysis.workspace.exploring import explore
from analysis.workspace.filtering import sample_page
from analysis.workspace.raters.ordering import OrderForm
from analysis.workspace.raters.sheet import MOST_CATEGORIES, SheetForm
from common.redirects import next_url
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Survey

BLOCK = RaterAgreement()


@sample_page
def agreement(request: SurveyRequest, sample: Sample) -> HttpResponse:
    context = explore(request.GET, sample, BLOCK)
    if data := context.get("data"):
        context |= BLOCK.present(data)
    return render(request, "analysis/workspace/raters/page.html", context)


@survey_page(Action.EDIT)
def confirm_order(request: SurveyRequest, survey: Survey) -> HttpResponse:
    names = request.GET.getlist("raters")
    named = [question for question in survey.questions.all() if question.name in names]
    raters = [question for question in named if can_rate(question) and question.options]
    if not raters or any(len(rater.options) > MOST_CATEGORIES for rater in raters):
        raise Http404
    page = reverse("survey-agreement", args=[survey.pk], query={"raters": [r.name for r in raters]})
    back = next_url(request, page)
    form = OrderForm(raters, request.POST or None)
    if form.is_valid():
        form.save(request.user)
        messages.success(request, _("The order is confirmed."))
        return redirect(back)
    return render(
        request,
        "analysis/workspace/raters/order.html",
        {"form": form, "back": back, "tab": "analysis"},
    )


@login_required
def create_sheet(request: SurveyRequest) -> HttpResponse:
    form = SheetForm(request.POST or None)
    if form.is_valid():
        return redirect("survey-key-in", form.save(request.user).pk)
    return render(request, "analysis/workspace/raters/create.html", {"form": form})
