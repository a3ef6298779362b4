"""The receipts that one browser holds for one link, the latest first.

Several people may take turns at a computer, so the cookie does not say who is there. A form's
address therefore ends in a tag, which picks one of the receipts and is useless without the cookie.
"""

import re
from datetime import timedelta
from hashlib import sha256

from django.http import HttpRequest, HttpResponseBase

COOKIE = "receipt"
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


def remember(request: HttpRequest, page: HttpResponseBase, link: str, receipt: str) -> None:
    known = receipts(request)
    if known[:1] != [receipt]:
        page.set_cookie(
            COOKIE,
            ".".join([*dict.fromkeys([receipt, *known])][:MOST_RECEIPTS]),
            max_age=COOKIE_AGE,
            path=link,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
