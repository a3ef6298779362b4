import numpy as np
import pyarrow.compute as pc
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from analysis.samples.sample import Sample
from analysis.workspace.filtering import sample_page
from common.redirects import next_url
from grading import marks
from grading.marked_response import marked_response
from responses.edit_fields import as_answered, fields_for
from responses.listing import Listing, Row, blank_numbers
from surveys.access import Action, SurveyRequest, survey_page
from surveys.answers import Checked, display, field_names, from_form
from surveys.models import Question, Response, Survey
from surveys.storing import responses
from surveys.table.loading import load_table
from surveys.taking import entries
from surveys.taking.fields import Filling, option_orders, values_from
from surveys.types.naming import naming_questions, other_questions
from surveys.versions import as_built, versions_of

PAGE_SIZE = 50
ANSWER_COLUMNS = 8


@sample_page
def responses_tab(request: SurveyRequest, sample: Sample) -> HttpResponse:
    words, sort = request.GET.get("search", "").strip()[:200], request.GET.get("sort", "-number")
    sample = sample.with_prose if words else sample  # One read, for the list and the counts.
    listing = Listing(sample, words, sort)
    page = Paginator(listing, PAGE_SIZE).get_page(request.GET.get("page"))
    asked = other_questions(sample.questions)
    columns = asked[:ANSWER_COLUMNS]
    context = {
        "tab": "responses",
        "sample": sample,
        "filter": sample.filter,
        "page": page,
        "words": words,
        "sort": sort,
        "stored": len(listing.everyone),
        "columns": columns,
        "more_columns": len(asked) - len(columns),
        "rows": [(row, [_cell(row, question) for question in columns]) for row in page],
        "is_named": any(row.name for row in page),
        "is_scored": sample.survey.is_graded and any(question.is_scored for question in asked),
    }
    return render(request, "responses/list.html", context)


def _cell(row: Row, question: Question) -> str | None:
    """None if it was not asked."""
    return None if question in row.not_asked else display(question, row.response.answers)


@survey_page(Action.ANALYSE)
def show(request: SurveyRequest, survey: Survey, number: int) -> HttpResponse:
    visible = Response.objects.visible(survey)
    numbers = visible.values_list("number", flat=True)
    response, questions = _response(survey, number), list(survey.questions.all())
    context = {
        "tab": "responses",
        "marked": marked_response(response, questions),
        "namesakes": _namesakes(response, questions) if request.can["edit"] else [],
        "previous": numbers.filter(number__lt=number).last(),
        "next": numbers.filter(number__gt=number).first(),
    }
    return render(request, "responses/response.html", context)


@survey_page(Action.EDIT)
def edit(request: SurveyRequest, survey: Survey, number: int) -> HttpResponse:
    response, questions = _response(survey, number), list(survey.questions.all())
    values, checked = values_from(questions, response.answers), Checked()
    seen = request.POST.get("seen") or entries.seen(values)
    if request.method == "POST":
        # Only what was touched is checked: limits may have tightened since the rest was given.
        touched = _touched(questions, request.POST, seen)
        values = dict(request.POST.lists())
        checked = from_form([as_answered(question, response) for question in touched], values)
        if not checked.errors:
            if unmarked := marks.edit_answers(response, touched, checked.answers, request.user):
                names = ", ".join(question.name for question in unmarked)
                withdrawn = _("The marks for the old answers to %(names)s are withdrawn.")
                messages.warning(request, withdrawn % {"names": names})
            messages.success(request, _("The answers are saved."))
            return redirect("survey-response", survey.pk, number)
    # As on their paper, and then whatever they were not asked.
    lines = sorted(marked_response(response, questions).lines, key=lambda line: not line.was_asked)
    shown = [as_answered(line.question, response) for line in lines]
    sat = (v for v in versions_of(survey, questions, with_removed=True) if v.id == response.version)
    filling = Filling(values, option_orders=option_orders(next(sat, as_built(questions)), shown))
    fields = [
        field.render(filling, checked.errors.get(field.question.column, ""), number=f"{place}.")
        for place, field in enumerate(fields_for(survey, shown), start=1)
    ]
    context = {
        "tab": "responses",
        "number": number,
        "fields": fields,
        "seen": seen,
        "has_errors": checked.errors,
        "has_marks": response.marks.exists(),
    }
    return render(request, "responses/edit.html", context, status=422 if checked.errors else 200)


@require_POST
@survey_page(Action.EDIT)
def delete(request: SurveyRequest, survey: Survey, number: int) -> HttpResponse:
    responses.delete(_response(survey, number), request.user)
    messages.success(request, _("Response %(number)d is deleted.") % {"number": number})
    return redirect("survey-responses", survey.pk)


@require_POST
@survey_page(Action.EDIT)
def erase(request: SurveyRequest, survey: Survey, number: int) -> HttpResponse:
    """Erase somebody who is on no roster: this response, and the others that the page listed."""
    response, named = _response(survey, number), request.POST.getlist("also")
    others = [n for n in _namesakes(response, list(survey.questions.all())) if str(n) in named]
    with transaction.atomic():
        for each in [number, *others]:
            responses.delete(_response(survey, each), request.user)
    messages.success(request, _("The person has been erased."))
    return redirect("survey-responses", survey.pk)


@require_POST
@survey_page(Action.EDIT)
def set_absence(request: SurveyRequest, survey: Survey, number: int) -> HttpResponse:
    response = _response(survey, number)
    responses.set_did_not_sit(survey, [response.number], "absent" in request.POST, request.user)
    return redirect("survey-response", survey.pk, number)


@require_POST
@survey_page(Action.EDIT)
def mark_blank_absent(request: SurveyRequest, survey: Survey) -> HttpResponse:
    numbers = blank_numbers(Sample(survey).stored)
    responses.set_did_not_sit(survey, numbers, True, request.user)
    done = ngettext(
        "%(count)d response is marked “did not sit”, and counts in no figure.",
        "%(count)d responses are marked “did not sit”, and count in no figure.",
        len(numbers),
    )
    messages.success(request, done % {"count": len(numbers)})
    return redirect(next_url(request, reverse("survey-responses", args=[survey.pk])))


def _response(survey: Survey, number: int) -> Response:
    return get_object_or_404(Response.objects.visible(survey), number=number)


def _namesakes(response: Response, questions: list[Question]) -> list[int]:
    """The numbers of the other responses, off the roster, with just the same names and IDs."""
    identifiers = naming_questions(questions)
    if response.participant_id or not any(q.column in response.answers for q in identifiers):
        return []
    table = load_table(response.survey)
    alike = (table.participants == 0) & (table.numbers != response.number)
    for question in identifiers:
        own = pc.utf8_lower(response.answers.get(question.column, ""))
        alike &= np.asarray(pc.equal(pc.utf8_lower(table[question].fill_null("")), own))
    return list(table.numbers[alike].tolist())


def _touched(questions: list[Question], posted: QueryDict, seen: str) -> list[Question]:
    """The questions that this user changed, so that a colleague's edits to the others are kept."""
    posted = posted.copy()
    posted["seen"] = seen
    names = {name for question in questions for name in field_names(question)}
    changed = entries.changed(entries.read(posted, names, now=1))
    return [q for q in questions if not changed.isdisjoint(field_names(q))]
