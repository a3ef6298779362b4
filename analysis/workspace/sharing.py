"""The dialog that makes, updates and revokes a view's link, and the page that readers get."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analysis.models import Publication, View
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP
from analysis.workspace import publishing
from analysis.workspace.addresses import view_page
from common.links import absolute_url
from common.throttles import Throttle, throttled
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Survey
from surveys.taking.attempts import anyone_can_sit


@view_page
@require_http_methods(["GET", "POST"])
def share(request: SurveyRequest, view: View) -> HttpResponse:
    """Each button sends its link's token, so a stale page cannot affect a newer link."""
    posted = request.POST
    if "revoke" in posted:
        publishing.revoke_share(view, posted.get("link"))
    elif "replace" in posted:
        publishing.replace_link(view, posted.get("link", ""), request.user)
    elif request.method == "POST" and ("link" not in posted or view.shared_path):
        publishing.share_view(view, request.user)
    return render(request, "analysis/workspace/share.html", _dialog(request, view))


@survey_page(Action.MANAGE)
@require_POST
def revoke_from_members(request: SurveyRequest, survey: Survey, view_id: int) -> HttpResponse:
    if view := survey.views.filter(pk=view_id).first():
        publishing.revoke_share(view, request.POST.get("link"))
    messages.success(request, _("The link is revoked."))
    return redirect("survey-members", survey.pk)


@throttled(Throttle("shared-report", "600/minute"))
@never_cache
@require_safe
def shared_view(request: HttpRequest, token: str) -> HttpResponse:
    published = Publication.objects.filter(view__survey__binned_at=None).defer("census")
    publication = get_object_or_404(published, token=token)
    html = publication.html.replace(publication.static_url, settings.STATIC_URL)
    context = {"title": publication.title, "report": mark_safe(html)}
    response = render(request, "analysis/workspace/shared.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response


def _dialog(request: SurveyRequest, view: View) -> dict[str, Any]:
    publication = publishing.publication_of(view)
    try:
        latest = publishing.Edition.of(view, request.user)
    except ValidationError:
        latest = None
    return {
        "view": view,
        "publication": publication,
        "shared_at": publication and publication.published_at,
        "link": publication and absolute_url(request, publication.get_absolute_url()),
        "sample": latest and latest.sample,
        "update": publication and latest and publishing.plan_update(publication, latest),
        "smallest": SMALLEST_PUBLIC_GROUP,
        "key_is_secret": view.survey.is_graded and anyone_can_sit(view.survey),
    }
