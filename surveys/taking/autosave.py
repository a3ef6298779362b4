"""Where the form's script saves answers, and learns of other tabs and of the time left.

The script forgets a change only when a reply holds `entries` or `stored`. It answers `leave` by
sending the form, whose page explains what has happened.
"""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from surveys.answers import from_form
from surveys.taking import attempts, dead_links, entries, saving
from surveys.taking.entries import Entries
from surveys.taking.turns import in_turn
from surveys.taking.visit import DeadLinkError, Visit, find
from surveys.types.form import field_name


@csrf_exempt  # The receipt is the secret that a forged request would lack.
@require_POST
@in_turn
def autosave(request: HttpRequest, token: str) -> JsonResponse:
    try:
        visit = find(request, token)
        # The script sends the stamps last, so a request that has them is whole.
        saving.check_whole(entries.has_stamps(request.POST))
        return _save(request, visit, visit.sent(request))
    except DeadLinkError:
        return JsonResponse({"problem": dead_links.reason(request, token)}, status=404)
    except saving.NotSavedError as error:
        return JsonResponse({"problem": str(error)}, status=error.status)


def _save(request: HttpRequest, visit: Visit, sent: Entries) -> JsonResponse:
    if visit.is_late:
        changed = saving.keep_late(request, visit, sent)
        return JsonResponse({"leave": True, "stored": True, "changed": changed})
    if visit.must_start:
        return JsonResponse({"leave": True})
    if sent or not visit.can_save:
        saving.admit(request, visit)
        try:
            with saving.writing():
                begun = visit.attempt is not None
                visit.attempt = attempts.save(visit.survey, visit.receipt, sent, begun=begun)
        except attempts.EndedError:  # Another request got there first.
            visit.look_up()
            if visit.is_late:
                return _save(request, visit, sent)
            return JsonResponse({"leave": True})
    questions = {visit.questionnaire.by_name[name] for name in sent}
    errors = from_form(questions, entries.values_of(visit.saved)).errors
    reply = JsonResponse(
        {
            "entries": visit.saved,
            "errors": {field_name(q): errors.get(q.column, "") for q in questions},
            "clock": visit.clock(request),
            "left": visit.milliseconds_left,
            "edition": visit.questionnaire.edition,
        }
    )
    visit.remember(request, reply)
    return reply
