"""The page before the questions: what to expect and the way in, or why there is none."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from surveys.accounts.throttles import WRONG_ACCESS_CODES
from surveys.models import Survey
from surveys.taking import attempts, entries, limits, saving, schedule
from surveys.taking.sitting import Sitting
from surveys.wording import folded


def can_start(sitting: Sitting) -> bool:
    survey, person = sitting.survey, sitting.person
    if schedule.phase(survey, person) != schedule.Phase.OPEN or not sitting.paper.questions:
        return False
    if person:
        return attempts.attempts_left(survey, person) > 0
    return survey.access != Survey.Access.ROSTER


def enter(request: HttpRequest, sitting: Sitting) -> None:
    survey = sitting.survey
    if _needs_code(sitting):
        saving.check_rate(not WRONG_ACCESS_CODES.exceeded(request, survey.pk))
        code = folded(request.POST.get("code", ""))
        if not code or not constant_time_compare(code, folded(survey.access_code)):
            WRONG_ACCESS_CODES.count(request, survey.pk)
            raise saving.NotSavedError(
                _("That is not the access code. Check it and try again."), 422
            )
    saving.check_rate(limits.NEW_ATTEMPTS.count(request, survey.pk))
    with saving.writing():
        attempt = attempts.start(survey, sitting.receipt, sitting.person)
        # An attempt that was under way already may be past its deadline.
        if attempt.receipt == sitting.receipt and (sent := sitting.sent(request)):
            attempt = attempts.save(survey, attempt.receipt, sent, begun=True)
    sitting.attempt, sitting.receipt = attempt, attempt.receipt


def show(
    request: HttpRequest, sitting: Sitting, problem: str = "", status: int = 200
) -> HttpResponse:
    survey, person = sitting.survey, sitting.person
    earlier = person.responses.select_related("ending").defer("answers") if person else []
    context = {
        "survey": survey,
        "person": person,
        "receipt": sitting.receipt,
        "link": sitting.link,
        "result_token": sitting.result_token,
        "phase": schedule.phase(survey, person),
        "can_start": can_start(sitting),
        "needs_code": _needs_code(sitting),
        "questions": len(sitting.paper.questions),
        "minutes": schedule.minutes_allowed(survey, person),
        "extra_minutes": schedule.extra_minutes(survey, person),
        "closes_at": schedule.closes_at(survey, person),
        "attempts_left": person and attempts.attempts_left(survey, person),
        "earlier": earlier,
        "problem": problem,
        "typed": entries.typed_in(request.POST),
        # Answers given before a code or a time limit was added come along.
        "carried": entries.values_of(sitting.sent(request)),
    }
    return render(request, "taking/entrance.html", context, status=status)


def _needs_code(sitting: Sitting) -> bool:
    return sitting.survey.access == Survey.Access.CODE and sitting.person is None
