"""The Results tab: what was answered, with nothing to set up."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from analysis.blocks import blocks
from analysis.blocks.base import Block
from analysis.models import Publication
from analysis.results import block_named, run
from analysis.samples.sample import Sample
from analysis.workspace import arranging
from analysis.workspace.cards import draw
from analysis.workspace.exploring import options_in
from analysis.workspace.filtering import filter_query, sample_page
from analysis.workspace.replies import go_to, refuse
from analysis.workspace.summaries import subjects_of, summaries
from common.direction import isolated
from surveys.access import SurveyRequest
from surveys.editing.scales import could_have_scales
from surveys.models import Question

CARDS_A_PAGE = 60


@sample_page
@require_safe
def results(request: SurveyRequest, sample: Sample) -> HttpResponse:
    page = Paginator(subjects_of(sample), CARDS_A_PAGE).get_page(request.GET.get("page"))
    if any(isinstance(each, Question) and each.kind.quoted_column(each) for each in page):
        sample = sample.with_prose  # From the start, so that the answers are read only once.
    context = {
        "tab": "results",
        "sample": sample,
        "filter": sample.filter,
        "query": filter_query(request),
        "page": page,
        "could_have_scales": could_have_scales(sample.questions),
    }
    if sample.size:
        context["summaries"] = list(summaries(request, sample, page))
    if sample.size and sample.scales and page.number == 1:
        block = blocks["scale-scores"]
        context["scales"] = draw(request, sample, block, partial(run, block, sample, {}))
    if sample.size and sample.survey.is_graded:
        shows_distribution = request.GET.get("show") == "distribution"
        block = blocks["score-distribution" if shows_distribution else "test-results"]
        context["test"] = draw(request, sample, block, partial(run, block, sample, {}))
        context["shows_distribution"] = shows_distribution
    return render(request, "analysis/workspace/results.html", context)


@sample_page
@require_http_methods(["GET", "POST"])
def save_to_view(request: SurveyRequest, sample: Sample, key: str) -> HttpResponse:
    views = sample.survey.views.all()
    try:
        block = block_named(key)
        if request.method == "GET":
            return render(request, "analysis/workspace/save_to_view.html", _choices(sample, block))
        with transaction.atomic():
            view = forms.ModelChoiceField(views, required=False).clean(request.POST.get("view"))
            name = request.POST.get("name", "").strip() or str(block.title)
            view = view or arranging.create_view(sample.survey, name, filter=sample.filter.query)
            options, width = options_in(request.GET, block), request.GET.get("width", "")
            placement = arranging.add_block(view, key, options, width, reader=request.user)
    except ValidationError as error:
        return refuse(error)
    saved = [_("Saved to “%(name)s”.") % {"name": isolated(view.name)}]
    if view.filter != sample.filter.query:
        saved.append(_("It has its own filter.") if view.filter else _("It shows everybody."))
    messages.success(request, " ".join(saved))
    # With no filter in the address, so that it arrives as it will open from now on.
    return go_to(request, f"{view.get_absolute_url()}#block-{placement.pk}")


def _choices(sample: Sample, block: Block) -> dict[str, Any]:
    shared = Exists(Publication.objects.filter(view=OuterRef("pk")))
    views = sample.survey.views.annotate(is_shared=shared)
    return {"kind": block, "views": views, "filter": sample.filter}
