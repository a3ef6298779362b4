"""The filter as a page's address holds it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render

from analysis.samples.filters import PARAMETERS, Filter
from analysis.samples.sample import Sample
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Survey

# An address without a filter gets its view's saved one, so "no filter" needs its own parameter.
UNFILTERED = "unfiltered"
FILTER_PARAMETERS = (*PARAMETERS, UNFILTERED)

Page = Callable[..., HttpResponseBase]


def filter_query(request: HttpRequest) -> str:
    """The part of the address that concerns the filter."""
    return _part(request.GET, keep=lambda name: name in FILTER_PARAMETERS)


def address_with(address: str, filter: Filter, *, overrides_saved: bool = False) -> str:
    """The first page of the same address, under another filter."""
    parts = urlsplit(address)
    others = _part(QueryDict(parts.query), lambda name: name not in (*FILTER_PARAMETERS, "page"))
    own = filter.query or (f"{UNFILTERED}=1" if overrides_saved else "")
    query = "&".join(part for part in (others, own) if part)
    return f"{parts.path}?{query}" if query else parts.path


def refuse_filter(request: HttpRequest, error: ValidationError, status: int = 400) -> HttpResponse:
    way_out = address_with(request.get_full_path(), Filter(), overrides_saved=True)
    context = {"problems": error.messages, "way_out": way_out}
    return render(request, "analysis/workspace/refused_filter.html", context, status=status)


def sample_page(page: Callable[Concatenate[SurveyRequest, Sample, ...], HttpResponseBase]) -> Page:
    """A `survey_page` for analysts that is handed the filtered sample in place of the survey."""

    @wraps(page)
    def filtered(request: SurveyRequest, survey: Survey, /, **kwargs: Any) -> HttpResponseBase:
        try:
            sample = Sample(survey, Filter.from_query(survey, request.GET), reader=request.user)
        except ValidationError as error:
            return refuse_filter(request, error)
        return page(request, sample, **kwargs)

    return survey_page(Action.ANALYSE)(filtered)


def _part(query: QueryDict, keep: Callable[[str], bool]) -> str:
    kept = QueryDict(mutable=True)
    for name in filter(keep, query):
        kept.setlist(name, query.getlist(name))
    return kept.urlencode(safe=":")
