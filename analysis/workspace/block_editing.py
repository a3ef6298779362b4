"""The Add blocks drawer, and the controls on each block of a view that is being edited."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import reswap, retarget, trigger_client_event

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category
from analysis.blocks.options import OptionsForm
from analysis.models import View
from analysis.results import block_named
from analysis.samples.sample import Sample
from analysis.workspace import arranging, removal
from analysis.workspace.addresses import posted_position, view_address, view_page
from analysis.workspace.cards import Card, deferred_card
from analysis.workspace.filtering import filter_query
from analysis.workspace.replies import is_htmx
from common.merging import MergingForm
from surveys.access import SurveyRequest


@view_page
@require_safe
def drawer(request: SurveyRequest, view: View) -> HttpResponse:
    sample = Sample(view.survey, reader=request.user)
    offers = {
        block: Card(str(block.title), block, problem=block.why_unavailable(sample) or "")
        for block in blocks.values()
    }
    context = {
        "shelves": [
            (category.label, [card for block, card in offers.items() if block.category == category])
            for category in Category
        ],
        "placed": set(view.placements.values_list("block", flat=True)),
        "address": view.get_absolute_url(),
        "query": filter_query(request),
        "back": view_address(request, view, editing=True) + "#add",
    }
    return render(request, "analysis/workspace/drawer.html", context)


@view_page
@require_http_methods(["GET", "POST"])
def add(request: SurveyRequest, view: View, key: str) -> HttpResponse:
    block, sample = block_named(key), Sample(view.survey, reader=request.user)
    form = block.options_form(sample, request.POST if request.method == "POST" else None)
    # A block that the survey rules out is refused below, whatever its options.
    if not form.is_valid() and not (form.is_bound and block.why_unavailable(sample)):
        return _options_dialog(request, view, block, form, adding=True)
    placement = arranging.add_block(view, key, form.stored, reader=request.user)
    return _board(request, view, show=f"#block-{placement.pk}")


@view_page
@require_http_methods(["GET", "POST"])
def configure(request: SurveyRequest, view: View, placement_id: int) -> HttpResponse:
    placement = get_object_or_404(view.placements, pk=placement_id)
    block = block_named(placement.block)
    posted = request.POST if request.method == "POST" else None
    form = block.options_form(
        Sample(view.survey, reader=request.user), posted, initial=placement.options
    )
    if not form.is_valid():
        return _options_dialog(request, view, block, form, adding=False)
    arranging.configure_block(placement, form.stored, reader=request.user)
    return _board(request, view)


class TitleForm(MergingForm, forms.Form):
    title = forms.CharField(
        label=_("Title"),
        help_text=_("Leave it empty for the block’s usual title."),
        required=False,
        max_length=arranging.LONGEST_TITLE,
        widget=forms.TextInput({"dir": "auto"}),
    )


@view_page
@require_http_methods(["GET", "POST"])
def retitle(request: SurveyRequest, view: View, placement_id: int) -> HttpResponse:
    placement = get_object_or_404(view.placements, pk=placement_id)
    posted = request.POST if request.method == "POST" else None
    form = TitleForm(posted, initial={"title": placement.title})
    if not form.is_valid():
        status = 422 if form.errors else 200
        return render(request, "analysis/workspace/block_title.html", {"form": form}, status=status)
    arranging.title_block(placement, form.cleaned_data["title"])
    return _board(request, view)


@view_page
@require_POST
def move(request: SurveyRequest, view: View, placement_id: int) -> HttpResponse:
    placement = get_object_or_404(view.placements, pk=placement_id)
    arranging.move_block(placement, posted_position(request))
    return _board(request, view)


@view_page
@require_POST
def resize(request: SurveyRequest, view: View, placement_id: int) -> HttpResponse:
    placement = get_object_or_404(view.placements, pk=placement_id)
    arranging.resize_block(placement, request.POST.get("width", ""))
    return _board(request, view)


@view_page
@require_POST
def remove(request: SurveyRequest, view: View, placement_id: int) -> HttpResponse:
    placement = view.placements.filter(pk=placement_id).first()
    return _board(request, view, removed=removal.remove(placement) if placement else None)


@view_page
@require_POST
def restore(request: SurveyRequest, view: View) -> HttpResponse:
    removal.restore(view, request.POST.get("block", ""))
    return _board(request, view)


def _options_dialog(
    request: SurveyRequest, view: View, block: Block, form: OptionsForm, *, adding: bool
) -> HttpResponse:
    context = {
        "kind": block,
        "form": form,
        "adding": adding,
        "address": view.get_absolute_url(),
        "query": filter_query(request),
    }
    return render(
        request, "analysis/workspace/options.html", context, status=422 if form.errors else 200
    )


def _board(
    request: SurveyRequest, view: View, show: str = "", removed: removal.Removed | None = None
) -> HttpResponse:
    """Frames only. The browser keeps the contents that it has, and fetches those that it lacks."""
    if not is_htmx(request):
        return redirect(view_address(request, view, editing=True))
    context = {
        "cards": [deferred_card(placement) for placement in view.placements.all()],
        "removed": removed,
        "editing": True,
        "address": view.get_absolute_url(),
        "query": filter_query(request),
    }
    response = retarget(render(request, "analysis/workspace/board.html", context), "#board")
    reswap(response, f"outerHTML show:{show}:top" if show else "outerHTML focus-scroll:true")  # type: ignore[arg-type]
    return trigger_client_event(response, "close-dialog")
