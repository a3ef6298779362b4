"""A second click, a reload or a retry gets the reply to the first request, and does nothing.

Every form carries a one-off value: the CSRF token, which Django masks afresh each time that it
draws a page, or the `X-Action` header that `js/ui/repeats.js` gives an htmx request. A request is a
repeat if the last one with that value had the same address, fields and session.

A reply may hold a secret that is shown only once. It is kept encrypted under a key that is made
from the request, which is not kept, so only whoever can repeat the request can read it.
"""

import hashlib
import logging
import pickle
import time
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import resolve_url
from django.utils.crypto import salted_hmac
from filelock import FileLock

logger = logging.getLogger(__name__)

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

# Tells js/ui/drafts.js which form has been dealt with.
DONE_COOKIE = "done"


def once(view: View) -> View:
    """Protect a public view from repeats. Views that need an account are protected already."""
    view.answers_repeats = True  # type: ignore[attr-defined]
    return view


def repeatable(view: View) -> View:
    """For a POST that changes nothing and whose reply should be fresh, such as a download."""
    view.answers_repeats = False  # type: ignore[attr-defined]
    return view


def answers_repeats(view: object) -> bool:
    return getattr(view, "answers_repeats", hasattr(view, "login_url"))


class Submission:
    """One sending of a form, and the file that holds the reply to it."""

    def __init__(self, request: HttpRequest, one_off: str) -> None:
        self.request, self.one_off = request, one_off
        self.session = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        self.file = _folder() / f"{_digest('name', one_off).hex()}.reply"
        # 4,096 locks are shared out, so that strangers cannot fill the disk with them.
        self.lock = FileLock(_folder() / f"{self.file.name[:3]}.lock")
        files = [(field, *map(_identity, each)) for field, each in request.FILES.lists()]
        sent = (one_off, request.get_full_path(), sorted(request.POST.lists()), files)
        self.cipher = Fernet(urlsafe_b64encode(_digest("key", ascii(sent))))

    def earlier_reply(self) -> HttpResponse | None:
        try:
            opened = self.cipher.decrypt(self.file.read_bytes(), settings.SESSION_COOKIE_AGE)
        except (FileNotFoundError, InvalidToken):
            return None
        reply: HttpResponse
        sessions, reply = pickle.loads(zlib.decompress(opened))
        return reply if self.session in sessions else None

    def keep(self, reply: HttpResponseBase) -> None:
        # Signing in renews the session, and the repeat may have left before or after that.
        renewed = reply.cookies.get(settings.SESSION_COOKIE_NAME)
        sessions = [self.session, renewed.value] if renewed else [self.session]
        reply.set_cookie(DONE_COOKIE, self.one_off[:12], samesite="Lax")
        try:
            kept = zlib.compress(pickle.dumps((sessions, reply)), 1)
            self.file.write_bytes(self.cipher.encrypt(kept))
        # The action succeeded, so its reply is sent even though it could not be kept.
        except OSError:
            logger.exception("A reply could not be kept")

    def was_carried_out(self, reply: HttpResponseBase) -> bool:
        """A refusal is not kept, since the same request may succeed later."""
        if reply.status_code >= 400 or reply.streaming:
            return False
        if self.request.user.is_authenticated:
            return True
        return "Location" in reply and not reply["Location"].startswith(
            resolve_url(settings.LOGIN_URL)
        )


class AnswerRepeats:
    """Comes before the middleware that sets cookies, so that a repeat gets those too."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponseBase:
        request.submission = None
        try:
            reply = self.get_response(request)
            if request.submission and request.submission.was_carried_out(reply):
                request.submission.keep(reply)
            return reply
        finally:
            if request.submission:
                request.submission.lock.release()

    def process_view(self, request: Any, view: object, *arguments: object) -> HttpResponse | None:
        if request.method != "POST" or not answers_repeats(view):
            return None
        one_off = (
            request.headers.get("X-Action")
            or request.POST.get("csrfmiddlewaretoken")
            or request.headers.get("X-CSRFToken", "")
        )
        if not (one_off.isascii() and one_off.isalnum()):
            return None
        submission = Submission(request, one_off)
        # A repeat waits here for the first request to end. The system frees the lock of a dead
        # process.
        submission.lock.acquire()
        request.submission = submission
        if earlier := submission.earlier_reply():
            request.submission = None
            submission.lock.release()
        return earlier


def forget_old_replies() -> None:
    """Delete the replies that are older than any session."""
    oldest = time.time() - settings.SESSION_COOKIE_AGE
    for file in _folder().glob("*.reply"):
        with suppress(FileNotFoundError):  # Every worker sweeps.
            if file.stat().st_mtime < oldest:
                file.unlink()


def _folder() -> Path:
    folder: Path = settings.DATA_DIR / "tmp" / "replies"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _identity(upload: Any) -> tuple[str, str]:
    content = hashlib.file_digest(upload.file, "sha256").hexdigest()
    upload.seek(0)
    return upload.name, content


def _digest(purpose: str, text: str) -> bytes:
    return salted_hmac(f"repeats {purpose}", text, algorithm="sha256").digest()
