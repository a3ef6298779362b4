"""An open link in a browser that has been used for it. Whoever is there may be somebody else."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from surveys.answers import field_names
from surveys.models import Survey
from surveys.taking import device, entrance, entries
from surveys.taking.attempts import finish_overdue
from surveys.taking.fields import values_from
from surveys.taking.sitting import Sitting
from surveys.tokens import new_token
from surveys.wording import folded


@dataclass(frozen=True)
class Visitor:
    """Somebody who has used this browser, and their answers to "Name or ID" questions."""

    sitting: Sitting
    names: frozenset[str]


def ask(request: HttpRequest, sitting: Sitting) -> HttpResponse | None:
    """The page that asks who is there, or None if `sitting` can be shown to anybody."""
    receipts, survey = device.receipts(request), sitting.survey
    if not sitting.is_stored and len(receipts) < 2:
        return None
    if not (visitors := _visitors(sitting, receipts)):
        return None
    latest = visitors[0]
    has_results = survey.is_graded and survey.results_shown != Survey.Shown.NOTHING
    if len(visitors) == 1 and latest.sitting.has_ended and not (latest.names and has_results):
        return redirect(latest.sitting.thanks_address)
    name = folded(request.POST.get("name", ""))
    if returning := next((visitor for visitor in visitors if name in visitor.names), None):
        return redirect(returning.sitting.address)
    # A typing error in a name must not lock somebody out of the test that they are sitting.
    unfinished = latest.sitting if latest.sitting.attempt else None
    others = visitors[1:] if unfinished else visitors
    context = {
        "survey": survey,
        "link": sitting.link,
        "unfinished": unfinished,
        "others": len(others),
        "asks_name": any(visitor.names for visitor in others),
        "is_unknown_name": bool(name),
        "can_start": entrance.can_start(Sitting(survey, None, new_token())),
    }
    return render(request, "taking/welcome_back.html", context, status=422 if name else 200)


def _visitors(at_link: Sitting, receipts: list[str]) -> list[Visitor]:
    survey, paper = at_link.survey, at_link.paper
    finish_overdue(survey)
    identifiers = [question for question in paper.accepted if question.kind.is_identifier]
    visitors = []
    for receipt in receipts:
        sitting = Sitting(survey, None, receipt)
        sitting.look_up()
        values = entries.values_of(sitting.saved)
        if sitting.response:
            values = dict(values_from(identifiers, sitting.response.answers))
        elif sitting.ending:
            values = entries.values_of(sitting.ending.late)
        names = (name for q in identifiers for name in values.get(field_names(q)[0], []))
        if sitting.is_stored and sitting.owner_id is None:
            visitors.append(Visitor(sitting, frozenset(filter(None, map(folded, names)))))
    return visitors
