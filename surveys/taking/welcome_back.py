"""An open link in a browser that has been used for it. Whoever is there may be somebody else."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.text import folded
from common.tokens import new_token
from surveys.models import Survey
from surveys.taking import device, entrance, entries
from surveys.taking.attempts import finish_overdue
from surveys.taking.fields import values_from
from surveys.taking.visit import Visit
from surveys.types.form import field_name
from surveys.types.naming import naming_questions


@dataclass(frozen=True)
class Visitor:
    """Somebody who has used this browser, and their answers to "Name or ID" questions."""

    visit: Visit
    names: frozenset[str]


def ask(request: HttpRequest, visit: Visit) -> HttpResponse | None:
    """The page that asks who is there, or None if `visit` can be shown to anybody."""
    receipts, survey = device.receipts(request), visit.survey
    if not visit.is_stored and len(receipts) < 2:
        return None
    if not (visitors := _visitors(visit, receipts)):
        return None
    latest = visitors[0]
    has_results = survey.is_graded and survey.results_shown != Survey.Shown.NOTHING
    if len(visitors) == 1 and latest.visit.has_ended and not (latest.names and has_results):
        return redirect(latest.visit.thanks_address)
    name = folded(request.POST.get("name", ""))
    if returning := next((visitor for visitor in visitors if name in visitor.names), None):
        return redirect(returning.visit.address)
    # A typing error in a name must not lock somebody out of the test that they are sitting.
    unfinished = latest.visit if latest.visit.attempt else None
    others = visitors[1:] if unfinished else visitors
    context = {
        "survey": survey,
        "link": visit.link,
        "unfinished": unfinished,
        "others": len(others),
        "asks_name": any(visitor.names for visitor in others),
        "is_unknown_name": bool(name),
        "can_start": entrance.can_start(Visit(survey, None, new_token())),
    }
    return render(request, "surveys/taking/welcome_back.html", context, status=422 if name else 200)


def _visitors(at_link: Visit, receipts: list[str]) -> list[Visitor]:
    survey, questionnaire = at_link.survey, at_link.questionnaire
    finish_overdue(survey)
    identifiers = naming_questions(questionnaire.accepted)
    visitors = []
    for receipt in receipts:
        visit = Visit(survey, None, receipt)
        visit.look_up()
        values = entries.values_of(visit.saved)
        if visit.response:
            values = dict(values_from(identifiers, visit.response.answers))
        elif visit.ending:
            values = entries.values_of(visit.ending.late)
        names = (name for q in identifiers for name in values.get(field_name(q), []))
        if visit.is_stored and visit.owner_id is None:
            visitors.append(Visitor(visit, frozenset(filter(None, map(folded, names)))))
    return visitors
