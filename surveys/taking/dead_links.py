"""What to tell somebody whose link has stopped working, perhaps in the middle of an answer."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from surveys.models import Participant, Survey
from surveys.taking import device, entries


def reason(request: HttpRequest, token: str) -> str:
    if Survey.objects.filter(token=token).exists() or Participant.objects.filter(token=token):
        return _("Its author has deleted this survey, so it takes no more answers.")
    if not device.RECEIPT.fullmatch(receipt := request.POST.get("receipt", "")):
        return _(
            "Check that the link is complete. If it worked before, it has been replaced or "
            "withdrawn: ask the person who gave it to you."
        )
    theirs = Q(attempt__receipt=receipt) | Q(responses__receipt=receipt)
    if Participant.objects.filter(theirs, has_new_link=True).exists():
        return _(
            "Your link has been replaced. Ask for the new one, and open it in this browser: "
            "the answers that were saved are still there."
        )
    return _("You have been taken off the list, or the survey has been deleted for good.")


def show(request: HttpRequest, token: str) -> HttpResponse:
    context = {
        "reason": reason(request, token),
        "link": request.path,
        "typed": entries.typed_in(request.POST),
    }
    return render(request, "surveys/taking/dead_link.html", context, status=404)
