"""Keying in ratings from paper, entry after entry."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from analysis.blocks.agreement.sources import can_rate
from common.direction import isolated
from common.tokens import new_token
from responses.key_in import entries
from surveys import answers
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Question, Response, Survey
from surveys.storing import responses
from surveys.types.aliases import alias
from surveys.types.base import Answer
from surveys.types.naming import naming_questions

RECENT = 6
# Longer lists than the digit keys can cover are picked from a menu, by typing the first letters.
MOST_BUTTONS = 9
# For options such as "Not applicable", which must not shift the digits of a scale.
MISSING_KEYS = "nmbvc"
_NUMBER = re.compile("[0-9]{1,9}")
_RECEIPT = re.compile(r"[\w-]{16,32}", re.ASCII)


@survey_page(Action.EDIT)
def key_in(request: SurveyRequest, survey: Survey) -> HttpResponse:
    every = list(survey.questions.all())
    names = naming_questions(every)
    asked = [question for question in every if question in names or can_rate(question)]
    errors: dict[str, str] = {}
    stored = clash = None
    if "remove" in request.POST:
        _remove(request)
    elif request.method == "POST":
        checked = answers.from_form(asked, dict(request.POST.lists()))
        if not (errors := checked.errors or _unrated(asked, checked.answers)):
            try:
                stored = _store(request, asked, checked.answers)
            except entries.RatedDifferentlyError as error:
                errors, clash = {"": _clash(error)}, error.response.number
    after = str(stored.response.number) if stored else request.GET.get("after", "")
    if request.method == "POST" and not errors and "HX-Request" not in request.headers:
        return redirect(f"{request.path}?after={after}")
    everything = Response.objects.visible(survey)
    # A second rater's pass goes through the entries again, so the list follows it.
    so_far = everything.filter(number__lte=after) if _NUMBER.fullmatch(after) else everything
    recent = list(so_far.order_by("-number")[:RECENT])
    typed = {q: request.POST.get(f"q{q.pk}", "") for q in asked} if errors else {}
    context = {
        "tab": "responses",
        "fields": [_field(q, typed.get(q, _suggestion(q, recent)), errors) for q in asked],
        "has_raters": any(map(can_rate, asked)),
        "error": errors.get(""),
        "clash": clash,
        "merged": _merged(stored, asked) if stored and not stored.is_new else "",
        "receipt": new_token(),
        "count": everything.count(),
        "recent": [(each, [answers.display(q, each.answers) for q in asked]) for each in recent],
    }
    return render(request, "responses/key_in.html", context, status=422 if errors else 200)


def _unrated(asked: Sequence[Question], given: Mapping[str, Answer]) -> dict[str, str]:
    if any(can_rate(question) and question.column in given for question in asked):
        return {}
    return {"": _("Give at least one rating.")}


def _store(
    request: SurveyRequest, asked: Sequence[Question], given: Mapping[str, Answer]
) -> entries.Stored:
    receipt = request.POST.get("receipt", "")
    return entries.store(
        request.survey,
        asked,
        given,
        request.user,
        receipt=receipt if _RECEIPT.fullmatch(receipt) else "",
        replace_in=request.POST.get("replace", ""),
    )


def _clash(error: entries.RatedDifferentlyError) -> str:
    held = error.response.answers
    ratings = (f"{isolated(q.name)}: {isolated(answers.display(q, held))}" for q in error.raters)
    message = _(
        "Not saved: this entry is already rated differently (%(ratings)s). Correct its name or the"
        " rating, or replace what it has."
    )
    return message % {"ratings": "; ".join(ratings)}


def _merged(stored: entries.Stored, asked: Sequence[Question]) -> str:
    held = stored.response.answers
    name = " ".join(answers.display(q, held) for q in naming_questions(asked))
    message = (
        _("Added to “%(name)s”, which was keyed in before.")
        if stored.changed
        else _("“%(name)s” already has these ratings, and counts once.")
    )
    return message % {"name": isolated(name.strip())}


def _remove(request: SurveyRequest) -> None:
    number = request.POST["remove"]
    if _NUMBER.fullmatch(number):
        for response in Response.objects.visible(request.survey).filter(number=number):
            responses.delete(response, request.user)


def _suggestion(question: Question, recent: Sequence[Response]) -> str:
    """The name after the last one keyed in: "Essay 009" is followed by "Essay 010"."""
    if can_rate(question):
        return ""
    if not recent:
        return "1"
    last = re.fullmatch(r"(.*?)([0-9]{1,9})", answers.display(question, recent[0].answers))
    return f"{last[1]}{int(last[2]) + 1:0{len(last[2])}}" if last else ""


def _field(question: Question, value: str, errors: dict[str, str]) -> dict[str, Any]:
    options = question.options
    labels = [option.label for option in options if not option.missing]
    # On a scale of 0 to 4, pressing 3 must mean 3.
    are_digits = all(re.fullmatch("[0-9]", label) for label in labels)
    digits = iter(labels if are_digits else map(str, range(1, len(labels) + 1)))
    letters = iter(MISSING_KEYS)
    return {
        "question": question,
        "value": value,
        "is_rater": can_rate(question),
        "error": errors.get(question.column),
        "options": [
            (str(alias(question.pk, o.id)), o.label, next(letters if o.missing else digits, ""))
            for o in options
        ],
        "has_buttons": bool(options) and (are_digits or len(labels) <= MOST_BUTTONS),
    }
