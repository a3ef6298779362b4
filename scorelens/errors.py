"""Errors that no view catches: a page for people, JSON for the API."""

import sys
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from common import disk


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/v1/")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": "Not found."}, status=404)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if disk.is_full_error(sys.exception()):
        detail = "The server’s disk is full, or cannot be written to."
        return _refuse(request, 503, "scorelens/errors/disk_full.html", detail)
    return _refuse(request, 500, "500.html", "Something went wrong on the server.")


def too_large(request: HttpRequest, limit: int) -> HttpResponse:
    return _refuse(request, 413, "413.html", f"The body is over {limit} bytes.", limit=limit)


def incomplete(request: HttpRequest, status: int = HTTPStatus.BAD_REQUEST) -> HttpResponse:
    detail = "The body did not arrive whole, so nothing was changed."
    return _refuse(request, status, "scorelens/errors/incomplete.html", detail)


def too_slow(request: HttpRequest) -> HttpResponse:
    return incomplete(request, HTTPStatus.REQUEST_TIMEOUT)


def busy(request: HttpRequest) -> HttpResponse:
    detail = "The server is too busy, so nothing was changed. Try again in a minute."
    return _refuse(request, 503, "scorelens/errors/busy.html", detail)


def _refuse(
    request: HttpRequest, status: int, template: str, detail: str, **context: object
) -> HttpResponse:
    """The page is drawn without the request, so that it needs neither session nor database."""
    if is_api(request):
        return JsonResponse({"detail": detail}, status=status)
    return HttpResponse(render_to_string(template, context), status=status)
