"""A view as a document and a chart as a picture. Their libraries are loaded only when used."""

from io import BytesIO

from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpResponse
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from analysis.models import View
from analysis.samples.sample import Sample
from analysis.workspace.addresses import view_page, view_sample
from analysis.workspace.replies import refuse
from common.repeats import repeatable
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Survey

WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
LONGEST_CHART = 1_000_000


def document_download(view: View, sample: Sample) -> FileResponse:
    from exports.word.report import word_report

    name = slugify(f"{view.survey.title[:80]} {view.name[:60]}", allow_unicode=True) or "report"
    file = BytesIO(word_report(view, sample))
    return FileResponse(file, as_attachment=True, filename=f"{name}.docx", content_type=WORD)


@view_page
@require_safe
def document(request: SurveyRequest, view: View) -> FileResponse:
    return document_download(view, view_sample(request, view))


@repeatable
@require_POST
@survey_page(Action.ANALYSE)
def chart_picture(request: SurveyRequest, survey: Survey) -> HttpResponse:
    """The browser sends a chart's markup, so the picture shows exactly what its page does."""
    from bs4 import BeautifulSoup

    from exports.pictures.layout import picture_of

    markup = request.POST.get("chart", "")
    if len(markup) > LONGEST_CHART:
        return refuse(ValidationError(_("This chart is too large to download as a picture.")))
    try:
        (chart,) = BeautifulSoup(markup, "html.parser").find_all(class_="chart")
        svg = picture_of(chart).svg()
    except (ValueError, KeyError, OverflowError, RecursionError):
        return refuse(ValidationError(_("That is not a chart. Reload the page and try again.")))
    return HttpResponse(svg, "image/svg+xml", headers={"Content-Disposition": "attachment"})
