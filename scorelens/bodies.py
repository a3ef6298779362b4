"""No view sees a request until its whole body has arrived, whichever server runs the site."""

from collections.abc import Callable
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.core.handlers.wsgi import LimitedStream
from django.http import HttpRequest, HttpResponse

from scorelens import errors

# Keys of the WSGI environment, by which our own server says that it holds the whole body, or
# asks whether it should accept one of the stated length.
IS_WHOLE = "scorelens.body_is_whole"
IS_ENQUIRY = "scorelens.body_is_to_come"

MOST_BYTES_IN_MEMORY = 64 * 2**10  # A longer body waits on disk.


def require_whole_body(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Django alone takes half a form for a whole one, and stores any upload from anybody."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        stated = int(length) if str(length).isdecimal() else 0
        is_chunked = not stated and "HTTP_TRANSFER_ENCODING" in request.META
        if not _may_send(request, stated):
            return errors.too_large(request, _limit(request))
        if IS_ENQUIRY in request.META:
            return HttpResponse(status=HTTPStatus.CONTINUE)
        if IS_WHOLE in request.META or not (stated or is_chunked):
            return get_response(request)
        if is_chunked and not _reports_a_broken_chunked_body(request):
            return errors.incomplete(request, HTTPStatus.LENGTH_REQUIRED)

        folder = str(settings.FILE_UPLOAD_TEMP_DIR)
        with SpooledTemporaryFile(MOST_BYTES_IN_MEMORY, dir=folder) as body:
            if not _receive(request, body, stated or _limit(request) + 1) or body.tell() < stated:
                return errors.incomplete(request)
            size = body.tell()
            if not _may_send(request, size):
                return errors.too_large(request, _limit(request))
            body.seek(0)
            request.META["CONTENT_LENGTH"] = str(size)
            request._stream = LimitedStream(body, size)  # type: ignore[assignment, arg-type]
            return get_response(request)

    return middleware


def _reports_a_broken_chunked_body(request: HttpRequest) -> bool:
    """Whether the server tells us when a chunked body is cut short.

    Granian's WSGI mode, which `serve` does not use, does not.
    """
    is_granian = request.META.get("SERVER_SOFTWARE") == "Granian"
    return bool(request.META.get("wsgi.input_terminated")) and not is_granian


def _may_send(request: HttpRequest, size: int) -> bool:
    """The first test spares an ordinary request the look-up of its user."""
    return size <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE or size <= _limit(request)


def _limit(request: HttpRequest) -> int:
    is_upload = request.content_type == "multipart/form-data" and request.user.is_authenticated
    return settings.UPLOAD_MAX_SIZE if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def _receive(request: HttpRequest, body: IO[bytes], most: int) -> bool:
    """False if the connection broke."""
    while wanted := min(most - body.tell(), MOST_BYTES_IN_MEMORY):
        try:
            piece = request.META["wsgi.input"].read(wanted)
        except OSError:
            return False
        if not piece:
            break
        body.write(piece)
    return True
