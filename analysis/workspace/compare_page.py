"""Compare Responses as a page of its own, inside a card, and as a download."""

import io

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.text import slugify

from analysis.blocks.compare.block import CompareResponses, display_of
from analysis.blocks.compare.display import CHOICES
from analysis.blocks.compare.sides import name_of
from analysis.blocks.compare.workbook import workbook
from analysis.samples.sample import Sample
from analysis.workspace.exploring import explore
from analysis.workspace.filtering import sample_page
from analysis.workspace.replies import refuse
from surveys.access import SurveyRequest
from tabular.workbook_writing import CONTENT_TYPE, TooLargeError

PER_PAGE = 20
BLOCK = CompareResponses()


@sample_page
def compare(request: SurveyRequest, sample: Sample) -> HttpResponse:
    context = explore(request.GET, sample, BLOCK)
    if data := context.get("data"):
        page = Paginator(data["comparisons"], PER_PAGE).get_page(request.GET.get("page"))
        context |= BLOCK.present_some(data, list(page)) | {"page": page}
    context |= {"display": display_of(request.GET), "choices": CHOICES}
    return render(request, "analysis/workspace/compare_page.html", context)


@sample_page
def download(request: SurveyRequest, sample: Sample) -> HttpResponseBase:
    context, file = explore(request.GET, sample, BLOCK), io.BytesIO()
    if "problem" in context:
        return refuse(ValidationError(context["problem"]))
    by = name_of(context["data"]["by"])
    try:
        workbook(sample, by, context["data"]["comparisons"]).save(file)
    except TooLargeError as error:
        return refuse(ValidationError(str(error)))
    file.seek(0)
    name = slugify(f"{sample.survey.title[:80]} by {by[:40]}", allow_unicode=True)
    return FileResponse(
        file, as_attachment=True, filename=f"{name}.xlsx", content_type=CONTENT_TYPE
    )
