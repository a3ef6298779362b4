"""The Analysis tab."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from analysis.models import View
from analysis.results import block_named
from analysis.samples.sample import Sample
from analysis.workspace import arranging
from analysis.workspace.addresses import view_address, view_page, view_sample
from analysis.workspace.cards import headlines, placed_card
from analysis.workspace.exploring import options_in
from analysis.workspace.filtering import filter_query, refuse_filter, sample_page
from analysis.workspace.presets import offered_presets
from analysis.workspace.publishing import shared_at
from analysis.workspace.replies import is_htmx
from surveys.access import SurveyRequest


@sample_page
@require_safe
def analysis(request: SurveyRequest, sample: Sample) -> HttpResponse:
    if first := sample.survey.views.first():
        return redirect(view_address(request, first))
    context = {"tab": "analysis", "presets": offered_presets(sample), "filter": sample.filter}
    return render(request, "analysis/workspace/no_views.html", context)


@view_page
@require_safe
def show_view(request: SurveyRequest, view: View) -> HttpResponse:
    try:
        sample = view_sample(request, view)
    except ValidationError as error:
        # A saved filter that has gone stale is no fault of the request.
        return refuse_filter(request, error, status=400 if filter_query(request) else 200)
    views = list(view.survey.views.all())
    cards = [placed_card(request, sample, placement) for placement in view.placements.all()]
    context = {
        "tab": "analysis",
        "view": view,
        "sample": sample,
        "filter": sample.filter,
        "cards": cards,
        "headlines": headlines(cards, view),
        "shared_at": shared_at(view),
        "views": views,
        "place": views.index(view),
        "editing": "edit" in request.GET,
        "address": view.get_absolute_url(),
        "query": filter_query(request),
    }
    return render(request, "analysis/workspace/view.html", context)


@view_page
@require_safe
def show_card(request: SurveyRequest, view: View, placement_id: int) -> HttpResponse:
    placement = get_object_or_404(view.placements, pk=placement_id)
    if not is_htmx(request):
        # A form in a card sends its user back to the address that the card came from.
        return redirect(f"{view_address(request, view)}#block-{placement.pk}")
    card = placed_card(request, view_sample(request, view), placement, wait=True)
    return render(request, "analysis/workspace/card_content.html", {"card": card})


@view_page
@require_POST
def switch_display(request: SurveyRequest, view: View, placement_id: int) -> HttpResponse:
    """The switches on a card are options of its block, so they are kept like any other."""
    placement = get_object_or_404(view.placements, pk=placement_id)
    switched = options_in(request.POST, block_named(placement.block))
    arranging.configure_block(placement, placement.options | switched, reader=request.user)
    card = placed_card(request, view_sample(request, view), placement, wait=True)
    if card.problem:
        raise ValidationError(card.problem)
    return render(request, "analysis/workspace/card_content.html", {"card": card})
