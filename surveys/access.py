"""Who may do what with a survey. Pages, the API, jobs and downloads all ask here."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from surveys.models import Member, Role, Survey


class Action(StrEnum):
    SEE = "see"
    ANALYSE = "analyse"
    MARK = "mark"
    EDIT = "edit"
    MANAGE = "manage"


ACTIONS = {
    Role.OWNER: frozenset(Action),
    Role.EDITOR: frozenset(Action) - {Action.MANAGE},
    Role.MARKER: frozenset({Action.SEE, Action.MARK}),
    Role.ANALYST: frozenset({Action.SEE, Action.ANALYSE}),
}


@dataclass(frozen=True)
class Rights:
    role: Role | None

    def __getitem__(self, action: str) -> bool:
        """Lets a template ask `can.edit`."""
        return Action(action) in (ACTIONS[self.role] if self.role else ())


def surveys_of(user: User | AnonymousUser, *, binned: bool = False) -> QuerySet[Survey]:
    """Administrators look after surveys that have no owner, and see nobody else's."""
    if not isinstance(user, User) or not user.is_active:
        return Survey.objects.none()
    reachable = Q(owner=user) | Q(pk__in=Member.objects.filter(user=user).values("survey"))
    if user.is_superuser:
        reachable |= Q(owner=None)
    return Survey.objects.filter(reachable, binned_at__isnull=not binned)


class Operator:
    """Whoever runs a command on the server, and so can read every survey."""


OPERATOR = Operator()
# None is nobody in particular, who can read no survey.
Reader = User | Operator | None


def surveys_to_analyse(reader: Reader) -> QuerySet[Survey]:
    if reader is None:
        return Survey.objects.none()
    if isinstance(reader, Operator):
        return Survey.objects.filter(binned_at=None)
    lesser = [role for role, actions in ACTIONS.items() if Action.ANALYSE not in actions]
    barred = Member.objects.filter(user=reader, role__in=lesser).exclude(survey__owner=reader)
    return surveys_of(reader).exclude(pk__in=barred.values("survey"))


def rights_of(user: User | AnonymousUser, survey: Survey) -> Rights:
    if not isinstance(user, User) or not user.is_active:
        return Rights(None)
    if survey.owner_id == user.pk or (survey.owner_id is None and user.is_superuser):
        return Rights(Role.OWNER)
    role = survey.members.filter(user=user).values_list("role", flat=True).first()
    return Rights(Role(role) if role else None)


def authorised_survey(
    user: User | AnonymousUser, survey_id: int, action: Action, *, binned: bool = False
) -> tuple[Survey, Rights]:
    """An outsider gets 404, so as not to learn that the survey exists; a lesser role gets 403."""
    survey = get_object_or_404(surveys_of(user, binned=binned), pk=survey_id)
    rights = rights_of(user, survey)
    if not rights[action]:
        raise PermissionDenied(_("Your role on this survey does not allow that."))
    return survey, rights


class SurveyRequest(HttpRequest):
    user: User
    survey: Survey
    can: Rights


def survey_page(
    action: Action, *, binned: bool = False
) -> Callable[
    [Callable[Concatenate[SurveyRequest, Survey, ...], HttpResponseBase]],
    Callable[..., HttpResponseBase],
]:
    """Turn a URL's `survey_id` into the survey, for those whose role allows `action`."""

    def decorate(
        view: Callable[Concatenate[SurveyRequest, Survey, ...], HttpResponseBase],
    ) -> Callable[..., HttpResponseBase]:
        @wraps(view)
        def guarded(request: SurveyRequest, survey_id: int, **kwargs: Any) -> HttpResponseBase:
            request.survey, request.can = authorised_survey(
                request.user, survey_id, action, binned=binned
            )
            with timezone.override(request.survey.zone):
                return view(request, request.survey, **kwargs)

        guarded.action = action  # type: ignore[attr-defined]
        return login_required(guarded)

    return decorate


def survey_context(request: HttpRequest) -> dict[str, Any]:
    """Gives every template under `survey_page` its `survey` and `can`."""
    return {name: getattr(request, name) for name in ("survey", "can") if hasattr(request, name)}
