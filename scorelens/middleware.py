from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import resolve_url
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from common.throttles import Throttle, too_many_requests
from scorelens.errors import is_api

Handler = Callable[[HttpRequest], HttpResponse]

# Well above a full lecture hall behind one address, all reloading the same page.
READS = Throttle("reads", "6000/minute", shared=False)


def limit_reads(get_response: Handler) -> Handler:
    """Each public form has a limit of its own. This one covers every page that is only read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        within_limit = request.method == "POST" or READS.count(request, request.path)
        if within_limit or request.user.is_authenticated:
            return get_response(request)
        if is_api(request):
            return JsonResponse({"detail": "Too many requests. Wait a minute."}, status=429)
        return too_many_requests(request)

    return middleware


def keep_out_of_caches(get_response: Handler) -> Handler:
    """On a shared computer, Back must not show scores once their reader has signed out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    return middleware


def sign_in_on_a_whole_page(get_response: Handler) -> Handler:
    """When a session has ended, htmx would swap the sign-in page into a corner of the old one.

    Signing in then leads back to the form, where its draft waits, and not to where it was sent.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        location = response.get("Location", "")
        if not location or not location.startswith(f"{resolve_url(settings.LOGIN_URL)}?"):
            return response
        if htmx := HtmxDetails(request):
            sign_in = redirect_to_login(htmx.current_url_abs_path or "/")
            return HttpResponseClientRedirect(sign_in.url)
        if request.method == "POST" and (form_page := request.headers.get("Referer")):
            return redirect_to_login(form_page)  # Signing in checks that it is one of ours.
        return response

    return middleware
