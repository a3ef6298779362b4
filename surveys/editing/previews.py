"""Sending an editor to the preview of an edit that would move scores."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django_htmx.http import HttpResponseClientRedirect

from surveys.models import ScoreChange


def to_preview(request: HttpRequest, proposal: ScoreChange, back: str) -> HttpResponse:
    """Show whose scores would move, and come `back` afterwards."""
    url = f"{proposal.get_absolute_url()}?{urlencode({'next': back})}"
    return HttpResponseClientRedirect(url) if getattr(request, "htmx", False) else redirect(url)
