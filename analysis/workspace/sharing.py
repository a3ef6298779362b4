"""A view's read-only link. It shows the saved filter alone, and nothing about any one person."""

from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from analysis.filters import Filter
from analysis.models import View
from analysis.sample import SMALLEST_PUBLIC_GROUP, Sample
from analysis.workspace import publishing
from analysis.workspace.addresses import view_page
from analysis.workspace.cards import placed_card
from analysis.workspace.reading import report_context
from surveys.access import SurveyRequest
from surveys.accounts.links import absolute_url
from surveys.accounts.throttles import Throttle, throttled
from surveys.taking.attempts import anyone_can_sit


@dataclass(frozen=True)
class Unshared:
    """The responses within a view's filter that came after its link was made or updated."""

    count: int
    can_be_added: bool


@view_page
@require_http_methods(["GET", "POST"])
def share(request: SurveyRequest, view: View) -> HttpResponse:
    sample, unshared = _public_sample(view), None
    if "revoke" in request.POST:
        publishing.revoke_share(view)
    else:
        unshared = _unshared(view, sample)
        if request.method == "POST" and (not view.share_token or unshared.can_be_added):
            publishing.share_view(view)
            unshared = None
    context = {
        "view": view,
        "link": view.shared_path and absolute_url(request, view.shared_path),
        "sample": sample,
        "unshared": unshared,
        "smallest": SMALLEST_PUBLIC_GROUP,
        "key_is_secret": view.survey.is_graded and anyone_can_sit(view.survey),
    }
    return render(request, "workspace/share.html", context)


@throttled(Throttle("shared-report", "600/minute"))
@never_cache
@require_safe
def shared_view(request: HttpRequest, token: str, placement_id: int | None = None) -> HttpResponse:
    """The whole view, or one of its slow blocks."""
    views = View.objects.select_related("survey").filter(survey__binned_at=None)
    view = get_object_or_404(views, share_token=token)
    with timezone.override(view.survey.zone):
        if (sample := _public_sample(view)) is None:
            response = render(request, "workspace/shared.html", {"view": view})
        elif placement_id is None:
            context = report_context(request, view, sample)
            context |= {"address": view.shared_path, "smallest": SMALLEST_PUBLIC_GROUP}
            response = render(request, "workspace/shared.html", context)
        else:
            placement = get_object_or_404(view.placements, pk=placement_id)
            card = placed_card(request, sample, placement, wait=True)
            response = render(request, "workspace/card_content.html", {"card": card})
    response["X-Robots-Tag"] = "noindex"
    return response


def _public_sample(view: View) -> Sample | None:
    """None if the saved filter has gone stale: dropping it would share more than was meant."""
    try:
        saved = Filter.from_query(view.survey, view.filter)
    except ValidationError:
        return None
    return Sample(view.survey, saved, public=True, last_number=view.last_shared)


def _unshared(view: View, shared: Sample | None) -> Unshared:
    if not view.share_token or shared is None:
        return Unshared(0, can_be_added=False)
    current = replace(shared, last_number=None)
    counted, first = (
        int((cohort.table.numbers > view.last_shared).sum())
        for cohort in (current.counted, current.first)
    )
    # Where the link shows no figures yet, there are none to subtract.
    stand_out = any(map(shared.hides, (counted, first))) and shared.size >= SMALLEST_PUBLIC_GROUP
    return Unshared(counted, can_be_added=counted > 0 and not stand_out)
