"""The receipts that one browser holds for one link, the latest first.

Several people may take turns at a computer, so the cookie does not say who is there. A form's
address therefore ends in a tag, which picks one of the receipts and is useless without the cookie.
"""

import re
from datetime import timedelta
from functools import partial
from hashlib import sha256

from django.http import HttpRequest, HttpResponseBase

from common.tokens import new_token

COOKIE = "receipt"
SECRET_COOKIE = "clock"
NEW_SECRET = "scorelens.new_clock_secret"
COOKIE_AGE = timedelta(days=180)
RECEIPT = re.compile(r"[A-Za-z0-9_-]{22}")
MOST_RECEIPTS = 40


def receipts(request: HttpRequest) -> list[str]:
    return RECEIPT.findall(request.COOKIES.get(COOKIE, ""))[:MOST_RECEIPTS]


def tag(receipt: str) -> str:
    return sha256(receipt.encode()).hexdigest()[:8]


def tagged(request: HttpRequest) -> str:
    """The receipt that the address picks, or an empty string."""
    wanted = request.GET.get("resume")
    return next((r for r in receipts(request) if tag(r) == wanted), "") if wanted else ""


def clock_shift(request: HttpRequest, receipt: str) -> int:
    """Milliseconds, up to some thousands of years, drawn from a secret that only the browser keeps.

    Stamps that are shifted by it put changes in order, and do not tell when they were made.
    """
    secret = request.COOKIES.get(SECRET_COOKIE) or request.META.setdefault(NEW_SECRET, new_token())
    return int.from_bytes(sha256(f"{secret}{receipt}".encode()).digest()[:6])


def remember(request: HttpRequest, page: HttpResponseBase, link: str, receipt: str) -> None:
    keep = partial(
        page.set_cookie,
        max_age=COOKIE_AGE,
        path=link,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    known = receipts(request)
    if known[:1] != [receipt]:
        keep(COOKIE, ".".join([*dict.fromkeys([receipt, *known])][:MOST_RECEIPTS]))
    if NEW_SECRET in request.META:
        keep(SECRET_COOKIE, request.META[NEW_SECRET])
