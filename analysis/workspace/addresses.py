"""Finding the view that an address names, and the way back to it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from analysis.models import View
from analysis.samples.filters import Filter
from analysis.samples.sample import Sample
from analysis.workspace.filtering import Page, filter_query
from analysis.workspace.replies import refuse
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Survey


def view_page(page: Callable[Concatenate[SurveyRequest, View, ...], HttpResponseBase]) -> Page:
    """A `survey_page` for analysts that is handed the view. A refusal is shown as a message."""

    @wraps(page)
    def found(
        request: SurveyRequest, survey: Survey, /, view_id: int, **kwargs: Any
    ) -> HttpResponseBase:
        try:
            return page(request, get_object_or_404(survey.views, pk=view_id), **kwargs)
        except ValidationError as error:
            return refuse(error)

    return survey_page(Action.ANALYSE)(found)


def view_sample(request: SurveyRequest, view: View) -> Sample:
    """Under the address's filter, or else the view's own. May raise `ValidationError`."""
    filter = Filter.from_query(view.survey, filter_query(request) or view.filter)
    return Sample(view.survey, filter, reader=request.user)


def view_address(request: HttpRequest, view: View, *, editing: bool = False) -> str:
    """The view's page, under the same filter as this request."""
    query = "&".join(part for part in ("edit=1" * editing, filter_query(request)) if part)
    return view.get_absolute_url() + (f"?{query}" if query else "")


def posted_position(request: HttpRequest) -> int:
    position: int = forms.IntegerField().clean(request.POST.get("position"))
    return position
