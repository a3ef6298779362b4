from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from analysis.blocks.item_analysis.block import item_at
from analysis.blocks.item_analysis.choices import choices_chart
from analysis.reliability.scored_test import why_withheld
from analysis.reliability.uneven_test import any_test
from analysis.samples.sample import Sample, UnavailableError
from analysis.workspace.filtering import sample_page
from surveys.access import SurveyRequest
from surveys.models import Question


@require_safe
@sample_page
def question_choices(request: SurveyRequest, sample: Sample, question_id: int) -> HttpResponse:
    """What is inside a row of Item Analysis, fetched when the row is opened."""
    survey = sample.survey
    question = get_object_or_404(Question.with_removed, survey=survey, pk=question_id)
    try:
        test = any_test(sample)
        place = test.items.questions.index(question)
    except (UnavailableError, ValueError):
        gone = _("The survey has changed. Reload the page to see these answers.")
        return HttpResponse(format_html('<div class="muted">{}</div>', gone))
    item = item_at(sample, test, place, judged=not why_withheld(sample))
    context = {
        "item": item,
        "chart": choices_chart(question.name, item.options),
        "is_newer": request.GET.get("as_of", survey.state) != survey.state,
    }
    return render(request, "analysis/blocks/item-analysis/choices.html", context)
