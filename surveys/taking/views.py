"""A respondent's pages. They need neither a script nor a cookie."""

import logging
from typing import Any

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from surveys.models.attempt import Attempt
from surveys.models.survey import StaleError
from surveys.taking import attempts, dead_links, device, entrance, entries, saving, welcome_back
from surveys.taking.entries import Entries
from surveys.taking.form import BUTTONS, Form
from surveys.taking.sitting import DeadLinkError, Sitting, find
from surveys.taking.turns import in_turn
from surveys.tokens import new_token

logger = logging.getLogger(__name__)


@csrf_exempt  # The receipt is the secret that a forged request would lack.
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@in_turn
def take(request: HttpRequest, token: str) -> HttpResponse:
    try:
        sitting = find(request, token)
        with timezone.override(sitting.survey.zone):
            is_answering = request.method == "POST" and request.POST.get("go") != "find"
            page = (_receive if is_answering else _arrive)(request, sitting)
    except DeadLinkError:
        return dead_links.show(request, token)
    except StaleError:  # Nothing was stored, so check it against the new one.
        return take(request, token)
    except DatabaseError:
        if not request.POST:
            raise
        logger.exception("Could not read the survey that a respondent has answered")
        return _offer_retry(request, "", 503)
    sitting.remember(request, page)
    return page


def _arrive(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    if "again" in request.GET:
        # A personal link stays with its attempt.
        if sitting.has_ended or not sitting.person:
            sitting.receipt = new_token()
        return redirect(sitting.address)
    is_known = sitting.person or device.tagged(request)
    return (None if is_known else welcome_back.ask(request, sitting)) or _visit(request, sitting)


def _visit(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    if sitting.has_ended:
        return redirect(sitting.thanks_address)
    if not sitting.can_answer or not sitting.paper.questions:
        return entrance.show(request, sitting)
    form = Form(sitting.survey, sitting.receipt, entries.values_of(sitting.saved))
    form.page = _last_answered_page(sitting)
    return _show(request, sitting, form.at(request.GET.get("page")))


def _receive(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    sent, button = sitting.sent(request), request.POST.get("go")
    try:
        saving.check_whole(button == "start" or button in BUTTONS)
        try:
            if button == "start" and not sitting.has_ended:
                return _start(request, sitting)
            if not sitting.is_late and not sitting.must_start:
                return _answer(request, sitting, sent)
        except attempts.EndedError:  # Another request got there first.
            sitting.look_up()
        if sitting.is_late:
            saving.keep_late(request, sitting, sent)
    except saving.NotSavedError as error:
        return _offer_retry(request, str(error), error.status)
    if sitting.has_ended:
        return redirect(sitting.thanks_address)
    return entrance.show(request, sitting, status=409)


def _start(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    try:
        if not sitting.attempt and entrance.can_start(sitting):
            entrance.enter(request, sitting)
    except saving.NotSavedError as error:
        return entrance.show(request, sitting, str(error), error.status)
    if sitting.is_remembered(request):
        return redirect(sitting.address)
    return _visit(request, sitting)


def _answer(request: HttpRequest, sitting: Sitting, sent: Entries) -> HttpResponse:
    survey, page = sitting.survey, request.POST.get("page")
    before, begun = sitting.saved, sitting.attempt is not None
    try:
        saving.admit(request, sitting)
        updating = attempts.updating(survey, sitting.receipt, sent, begun=begun)
        with saving.writing(), updating as attempt:
            sitting.attempt = attempt
            form = Form(survey, sitting.receipt, entries.values_of(attempt.entries)).at(page)
            if has_ended := sitting.milliseconds_left == 0:
                attempts.cut_off(survey, attempt, even_if_blank=begun)
            else:
                has_ended = _press(request, sitting, attempt, form)
    except saving.NotSavedError as error:
        form = Form(survey, sitting.receipt, entries.values_of(entries.merged(before, sent)))
        unsaved = {"problem": str(error), "seen": request.POST.get("seen", "")}
        return _show(request, sitting, form.at(page), unsaved, error.status)
    if has_ended:
        return redirect(sitting.thanks_address)
    if form.has_notice or not sitting.is_remembered(request):
        return _show(request, sitting, form, status=422 if form.errors else 200)
    return redirect(sitting.address_of_page(form.page))


def _press(request: HttpRequest, sitting: Sitting, attempt: Attempt, form: Form) -> bool:
    """Whether that submitted the attempt."""
    posted = request.POST
    button = posted.get("go", "")
    complete = form.press(button, posted.get("asked"), shown=dict(posted.lists()))
    if button != "submit":
        return False
    # A reload sends a Submit that was turned back again, perhaps after what it lacked was saved.
    is_resent = posted.get("turned_back", str(attempt.turned_back)) != str(attempt.turned_back)
    if complete is not None and not is_resent:
        attempts.finish(sitting.survey, attempt, complete, if_current=True)
        return True
    form.is_unsubmitted = complete is not None
    if not is_resent:
        attempts.turn_back(attempt)
    return False


def _show(
    request: HttpRequest,
    sitting: Sitting,
    form: Form,
    extra: dict[str, Any] | None = None,
    status: int = 200,
) -> HttpResponse:
    is_found_again = not extra and (request.method != "POST" or sitting.is_remembered(request))
    context = form.context() | {
        "link": sitting.link,
        "address": sitting.address_of_page(form.page) if is_found_again else "",
        "person": sitting.person if sitting.is_named else None,
        "may_be_shared": sitting.person is None,
        "is_unclaimed": not (sitting.person or request.POST or device.tagged(request)),
        "deadline": sitting.deadline,
        "left": sitting.milliseconds_left,
        "clock": entries.clock(sitting.saved),
        "has_saved": bool(sitting.saved),
        "turned_back": str(sitting.attempt.turned_back if sitting.attempt else 0),
    }
    return render(request, "taking/form.html", context | (extra or {}), status=status)


def _offer_retry(request: HttpRequest, problem: str, status: int) -> HttpResponse:
    context = {
        "problem": problem,
        # Sent again, a form that was cut short would look whole.
        "carried": None if status == 400 else dict(request.POST.lists()),
        "typed": entries.typed_in(request.POST),
    }
    return render(request, "taking/retry.html", context, status=status)


def _last_answered_page(sitting: Sitting) -> int:
    paper, saved = sitting.paper, sitting.saved
    question = paper.by_name.get(max(saved, key=lambda name: saved[name][0], default=""))
    return paper.page_of.get(question.column, 1) if question else 1
