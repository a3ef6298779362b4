from zlib import crc32

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from grading import marks
from grading.marking.forms import MarkForm
from grading.marking.queue import Queue
from grading.marking.written import answers_to, written_or_404
from grading.models import Mark
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Question, Response, Survey
from surveys.storing import responses

MOST_QUICK_POINTS = 10


@require_http_methods(["GET", "POST"])
@survey_page(Action.MARK)
def queue(
    request: SurveyRequest, survey: Survey, question_id: int, round: int, number: int | None = None
) -> HttpResponse:
    """One answer to mark; without a `number`, the first that waits."""
    question = written_or_404(survey, question_id)
    if round not in Mark.MARKING_ROUNDS:
        raise Http404
    line = Queue(
        question, answers_to(question), request.user, Mark.Round(round), request.can["edit"]
    )
    place = None if number is None else line.place_of(number)
    if number is None or (place is None and request.method == "GET"):
        return _go_on(request, line, line.next_waiting())

    response = get_object_or_404(Response.objects.visible(survey), number=number)
    with transaction.atomic():
        responses.lock(response)  # So that the second of two markers sees the first one's stamp.
        mark = response.marks.filter(question=question, round=round).first()
        stamp = mark.marked_at.isoformat() if mark else ""
        response.refresh_from_db(fields=["answers"])
        answer = response.answers.get(question.column, "")
        seen = str(crc32(answer.encode()))
        form = MarkForm(question, mark, request.POST or None)
        if form.is_bound and place is None:
            form.add_error(
                None, _("A colleague has just marked this answer, so yours was not saved.")
            )
        elif form.is_bound and request.POST.get("stamp", "") != stamp:
            form.add_error(
                None, _("This mark changed while you had it open. Save again to replace it.")
            )
        elif request.POST.get("seen", seen) != seen:
            form.add_error(None, _("This answer was edited while you had it open. Read it again."))
        if place is not None and form.is_valid():
            marks.give(response, question, request.user, round=round, **form.cleaned_data)
            return _go_on(request, line, line.next_waiting(place))

    context = {"tab": "marking", "question": question, "round": round, "form": form, "stamp": stamp}
    if place is not None:
        context |= {
            "answer": answer,
            "seen": seen,
            "is_marked": mark is not None,
            "is_overridden": response.marks.filter(
                question=question, round=Mark.Round.OVERRIDE
            ).exists(),
            "place": place + 1,
            "count": len(line.numbers),
            "done": int((~line.waiting).sum()),
            "previous": line.numbers[place - 1] if place else None,
            "next": line.numbers[place + 1] if place + 1 < len(line.numbers) else None,
            "quick_points": _quick_points(question),
        }
    return render(
        request, "grading/marking/queue.html", context, status=422 if form.errors else 200
    )


def _go_on(request: SurveyRequest, line: Queue, number: int | None) -> HttpResponse:
    question = line.question
    if number is None and request.method == "GET" and len(line.numbers):
        number = int(line.numbers[0])
    if number is not None:
        return redirect("marking-answer", question.survey_id, question.pk, line.round.value, number)
    if len(line.numbers):
        messages.success(request, _("Your marking of %(name)s is done.") % {"name": question.name})
    else:
        messages.info(
            request,
            _("Nothing is left for you there. Nobody marks the same answer in both rounds."),
        )
    return redirect("survey-marking", question.survey_id)


def _quick_points(question: Question) -> range:
    is_small_and_whole = question.points <= MOST_QUICK_POINTS and not question.points % 1
    return range(int(question.points) + 1 if is_small_and_whole else 0)
