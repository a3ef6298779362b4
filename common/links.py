"""Addresses that leave the site: in emails, QR codes and links to hand out."""

from django.conf import settings
from django.http import HttpRequest


def absolute_url(request: HttpRequest, path: str) -> str:
    """Uses the public address, even for somebody who is browsing on localhost."""
    return f"{settings.SITE_URL}{path}" if settings.SITE_URL else request.build_absolute_uri(path)
