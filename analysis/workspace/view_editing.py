"""Pages that create and change views."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST

from analysis.models import View
from analysis.samples.filters import Filter
from analysis.samples.sample import Sample
from analysis.workspace import arranging
from analysis.workspace.addresses import posted_position, view_address, view_page
from analysis.workspace.filtering import sample_page
from analysis.workspace.presets import create_from_preset, offered_presets
from analysis.workspace.replies import go_to, refuse
from common.direction import isolated
from common.merging import MergingForm
from surveys.access import SurveyRequest


@sample_page
@require_http_methods(["GET", "POST"])
def new_view(request: SurveyRequest, sample: Sample) -> HttpResponse:
    if request.method == "GET":
        return render(
            request, "analysis/workspace/new_view.html", {"presets": offered_presets(sample)}
        )
    preset, name = request.POST.get("template", "blank"), request.POST.get("name", "")
    try:
        view = create_from_preset(sample.survey, preset, name)
    except ValidationError as error:
        return refuse(error)
    return go_to(request, view_address(request, view))


class RenameForm(MergingForm, forms.Form):
    name = forms.Field(
        label=gettext_lazy("View name"),
        required=False,  # `arranging` checks it, as it does for the API.
        widget=forms.TextInput(
            {"maxlength": arranging.LONGEST_NAME, "dir": "auto", "required": True}
        ),
    )


@view_page
@require_http_methods(["GET", "POST"])
def rename(request: SurveyRequest, view: View) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    form = RenameForm(posted, initial={"name": view.name})
    if not form.is_valid():
        status = 422 if form.errors else 200
        return render(request, "analysis/workspace/rename_view.html", {"form": form}, status=status)
    arranging.rename_view(view, form.cleaned_data["name"] or "")
    return go_to(request, view_address(request, view))


@view_page
@require_POST
def duplicate(request: SurveyRequest, view: View) -> HttpResponse:
    return go_to(request, view_address(request, arranging.duplicate_view(view)))


@view_page
@require_POST
def move(request: SurveyRequest, view: View) -> HttpResponse:
    arranging.move_view(view, posted_position(request))
    return go_to(request, view_address(request, view))


@view_page
@require_POST
def show_findings(request: SurveyRequest, view: View) -> HttpResponse:
    arranging.show_findings(view, request.POST.get("shown") == "yes")
    return go_to(request, view_address(request, view))


@view_page
@require_POST
def save_filter(request: SurveyRequest, view: View) -> HttpResponse:
    arranging.save_filter(view, Filter.from_query(view.survey, request.GET))
    saved = _("The view now opens with this filter.")
    messages.success(request, saved if view.filter else _("The view now opens with no filter."))
    return go_to(request, view.get_absolute_url())


@view_page
@require_POST
def delete(request: SurveyRequest, view: View) -> HttpResponse:
    view.delete()
    messages.success(request, _("Deleted “%(name)s”.") % {"name": isolated(view.name)})
    return go_to(request, reverse("survey-analysis", args=[view.survey_id]))
