from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from analysis.blocks.agreement.sources import marks_key
from analysis.workspace.arranging import add_block, create_view
from grading.models import Mark
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Survey


@require_POST
@survey_page(Action.ANALYSE)
def compare_markers(request: SurveyRequest, survey: Survey, question_id: int) -> HttpResponse:
    """Open a view with the agreement of a question's two markers, adding it if need be."""
    question = get_object_or_404(survey.questions, pk=question_id)
    raters = [marks_key(question, round) for round in Mark.MARKING_ROUNDS]
    if view := survey.views.filter(placements__options__raters__0=raters[0]).first():
        return redirect(view)
    try:
        with transaction.atomic():
            view = create_view(survey, _("Markers of %(name)s") % {"name": question.name[:60]})
            add_block(view, "agreement", {"raters": raters})
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("survey-marking", survey.pk)
    return redirect(view)
