"""Rate limits for pages that need no account, counted by REST framework."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from ipaddress import ip_address
from typing import Any, cast

from django.core.cache import caches
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.crypto import salted_hmac
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle, SimpleRateThrottle

View = Callable[..., HttpResponseBase]


def client_address(request: HttpRequest) -> str:
    """Believes X-Forwarded-For only behind the proxy, and then only what the proxy added."""
    given = BaseThrottle().get_ident(cast(Request, request)) or ""
    # Some proxies add the port, which differs with every connection.
    with_port = re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", given)
    host = (with_port[1] or with_port[2]) if with_port else given
    try:
        return str(ip_address(host.partition("%")[0]))
    except ValueError:
        return str(request.META.get("REMOTE_ADDR", ""))


class _Counter(SimpleRateThrottle):
    def __init__(self, key: str, rate: str, cache: str, *, counting: bool) -> None:
        self.key, self.rate, self.counting = key, rate, counting
        self.cache = caches[cache]
        super().__init__()

    def get_cache_key(self, request: Request, view: object) -> str:
        return self.key or ""

    def throttle_success(self) -> bool:
        return super().throttle_success() if self.counting else True


@dataclass(frozen=True)
class Throttle:
    """A rate such as "20/hour" for each address, and for each thing that it is `about`."""

    name: str
    rate: str
    # If False, each process counts on its own, which saves a file write on a busy page.
    shared: bool = True

    def exceeded(self, request: HttpRequest, about: object = "") -> bool:
        """Checks the limit without counting, so that a caller can count failures alone."""
        return not self._allows(request, about, counting=False)

    def count(self, request: HttpRequest, about: object = "") -> bool:
        """Counts the request, and says whether it was within the limit."""
        return self._allows(request, about, counting=True)

    def _allows(self, request: HttpRequest, about: object, *, counting: bool) -> bool:
        key = salted_hmac(self.name, f"{client_address(request)} {about}").hexdigest()
        cache = "throttles" if self.shared else "local-throttles"
        counter: Any = _Counter(key, self.rate, cache, counting=counting)
        return bool(counter.allow_request(request, None))


# Only wrong codes count, and a full lecture hall behind one address can each mistype once.
WRONG_ACCESS_CODES = Throttle("access-code", "300/minute")


def too_many_requests(request: HttpRequest, *args: object, **kwargs: object) -> HttpResponse:
    return render(request, "429.html", status=429)


def throttled(throttle: Throttle) -> Callable[[View], View]:
    """Limits a view for visitors who are not signed in."""

    def decorate(view: View) -> View:
        @wraps(view)
        def limited(request: HttpRequest, **kwargs: object) -> HttpResponseBase:
            if request.user.is_authenticated or throttle.count(request):
                return view(request, **kwargs)
            return too_many_requests(request)

        return limited

    return decorate
