"""A change that lowers scores is previewed. The preview names people, so it is for editors: a
marker can only take back a spelling that they accepted themselves.
"""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from grading.marking import spellings
from grading.marking.written import answers_to, written_or_404
from surveys.access import Action, SurveyRequest, survey_page
from surveys.editing.previews import to_preview
from surveys.models import Question, ScoreChange, Survey

PAGE_SIZE = 100


@require_http_methods(["GET", "POST"])
@survey_page(Action.MARK)
def review_spellings(request: SurveyRequest, survey: Survey, question_id: int) -> HttpResponse:
    question = written_or_404(survey, question_id)
    if not spellings.has_spellings(question):
        raise Http404
    if request.method == "POST":
        try:
            if proposal := _change(request, question):
                return to_preview(request, proposal, request.get_full_path())
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect(request.get_full_path())
    found = spellings.spellings(question, answers_to(question), sees_marks=request.can[Action.EDIT])
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    own = spellings.accepted_by(question, request.user)
    context = {
        "tab": "marking",
        "question": question,
        "page": page,
        "rows": [(each, spellings.normal(question, each.text) in own) for each in page],
        "others": sum(each.count - each.marked_by_hand for each in found if not each.is_accepted),
    }
    return render(request, "grading/marking/spellings.html", context)


@transaction.atomic
def _change(request: SurveyRequest, question: Question) -> ScoreChange | None:
    """Returns a change that waits for its preview."""
    question.survey.lock()  # So that two markers' clicks both count.
    question.refresh_from_db(fields=["key"])
    if not spellings.has_spellings(question):
        raise Http404
    user, text, is_editor = request.user, request.POST.get("spelling", ""), request.can[Action.EDIT]
    if "accept" in request.POST:
        change = spellings.accept(question, text, user)
    elif "rest" in request.POST and (is_editor or not question.penalty):
        change = spellings.count_the_rest_wrong(question, user)
    elif is_editor or spellings.normal(question, text) in spellings.accepted_by(question, user):
        change = spellings.reject(question, text, user, confirmed=not is_editor)
    else:
        raise ValidationError(_("That would lower scores, so an editor has to do it."))
    return change if change and not change.applied_at else None
