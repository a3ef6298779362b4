from dataclasses import dataclass, field

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analysis.naming import listed
from analysis.reliability.ratings import usual_ratings
from analysis.reliability.wording import BADGE_LOOKS, coefficient
from analysis.samples.groups import can_measure
from analysis.samples.sample import Sample, UnavailableError
from analysis.stats.items import looking_reversed
from analysis.stats.reliability import badge, cronbach_alpha
from analysis.workspace.scales.form import ScaleForm
from common.direction import isolated
from common.undefined import Undefined
from surveys.access import Action, SurveyRequest, survey_page
from surveys.editing import scales
from surveys.editing.context import editing
from surveys.models import Question, Scale, Survey, scales_of


@dataclass(frozen=True)
class Check:
    """What the responses so far say of a scale."""

    alpha: str = ""
    looks: object = None
    suspects: list[Question] = field(default_factory=list)
    alpha_if_turned: str = ""

    @property
    def names(self) -> str:
        return listed(self.suspects)


@survey_page(Action.ANALYSE)
@require_safe
def list_scales(request: SurveyRequest, survey: Survey) -> HttpResponse:
    sample = Sample(survey)
    context = {
        "tab": "questions",
        "scales": [(each, _check(sample, each)) for each in scales_of(survey, sample.questions)],
        "has_items": sum(map(can_measure, sample.questions)) > 1,
    }
    return render(request, "analysis/workspace/scales/list.html", context)


def _check(sample: Sample, scale: Scale) -> Check:
    if len(scale.questions) < 2:
        return Check()
    try:
        summary, _from_pairs = usual_ratings(sample, scale)
    except UnavailableError:
        return Check()
    alpha, places = cronbach_alpha(summary), looking_reversed(summary)
    label = badge(alpha)
    return Check(
        "" if isinstance(alpha, Undefined) else coefficient(alpha),
        BADGE_LOOKS[label] if label else None,
        [scale.questions[place] for place in places],
        coefficient(cronbach_alpha(summary.reversing(places))),
    )


@survey_page(Action.EDIT)
@require_http_methods(["GET", "POST"])
def edit_scale(request: SurveyRequest, survey: Survey, scale_id: int | None = None) -> HttpResponse:
    if request.method == "GET":
        return _form_page(request, _form(survey, scale_id, None), scale_id)
    with editing(survey, request.user):
        form = _form(survey, scale_id, request.POST)
        if form.is_valid():
            try:
                if scale_id is None:
                    scales.add(survey, request.user, **form.cleaned_data)
                else:
                    scales.edit(survey, request.user, scale_id, **form.cleaned_data)
            except ValidationError as error:
                form.add_error(None, error)
    if form.errors:
        return _form_page(request, form, scale_id)
    messages.success(
        request, _("Saved “%(name)s”.") % {"name": isolated(form.cleaned_data["name"])}
    )
    return redirect("scales", survey.pk)


def _form(survey: Survey, scale_id: int | None, data: object) -> ScaleForm:
    scale = None if scale_id is None else _scale(survey, scale_id)
    return ScaleForm(list(survey.questions.all()), scale, data)


def _form_page(request: SurveyRequest, form: ScaleForm, scale_id: int | None) -> HttpResponse:
    context = {"tab": "questions", "form": form, "is_new": scale_id is None}
    status = 422 if form.errors else 200
    return render(request, "analysis/workspace/scales/form.html", context, status=status)


@survey_page(Action.EDIT)
@require_POST
def reverse_items(request: SurveyRequest, survey: Survey, scale_id: int) -> HttpResponse:
    """The form says which way round each question should be, so a stale one turns none back."""
    reverse, restore = request.POST.getlist("reverse"), request.POST.getlist("restore")
    try:
        with editing(survey, request.user):
            scale = _scale(survey, scale_id)
            kept = [question for question in scale.reverse if question.column not in restore]
            added = [question for question in scale.questions if question.column in reverse]
            scales.edit(survey, request.user, scale_id, reverse=[*kept, *added])
        messages.success(request, _("Saved “%(name)s”.") % {"name": isolated(scale.name)})
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect("scales", survey.pk)


@survey_page(Action.EDIT)
@require_POST
def delete_scale(request: SurveyRequest, survey: Survey, scale_id: int) -> HttpResponse:
    scale = _scale(survey, scale_id)
    scales.remove(survey, request.user, scale_id)
    messages.success(request, _("Deleted “%(name)s”.") % {"name": isolated(scale.name)})
    return redirect("scales", survey.pk)


def _scale(survey: Survey, scale_id: int) -> Scale:
    for scale in scales_of(survey):
        if scale.id == scale_id:
            return scale
    raise Http404
