"""Who may do what with a survey or a class. Pages, the API, jobs and downloads all ask here."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _

from surveys.models import Course, Member, Role, Staff, Survey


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


def surveys_of(
    user: User | AnonymousUser, action: Action = Action.SEE, *, binned: bool = False
) -> QuerySet[Survey]:
    """Administrators look after surveys that have no owner, and see nobody else's."""
    if not isinstance(user, User) or not user.is_active:
        return Survey.objects.none()
    roles, own_roles = _roles_that_may(action), Member.objects.filter(user=user)
    as_staff = Staff.objects.filter(user=user, role__in=roles).values("course")
    reachable = (
        Q(owner=user)
        | Q(course__in=_owned_courses(user))
        | Q(pk__in=own_roles.filter(role__in=roles).values("survey"))
        | (Q(course__in=as_staff) & ~Q(pk__in=own_roles.values("survey")))
    )
    if user.is_superuser:
        reachable |= Q(owner=None)
    return Survey.objects.filter(reachable, binned_at__isnull=not binned)


def courses_of(user: User | AnonymousUser, action: Action = Action.SEE) -> QuerySet[Course]:
    if not isinstance(user, User) or not user.is_active:
        return Course.objects.none()
    as_staff = Staff.objects.filter(user=user, role__in=_roles_that_may(action)).values("course")
    return Course.objects.filter(Q(pk__in=_owned_courses(user)) | Q(pk__in=as_staff))


def _roles_that_may(action: Action) -> list[Role]:
    return [role for role, actions in ACTIONS.items() if action in actions]


def _owned_courses(user: User) -> QuerySet[Course]:
    return Course.objects.filter(
        Q(owner=user) | Q(owner=None) if user.is_superuser else Q(owner=user)
    )


def _owns(user: User, owned: Survey | Course) -> bool:
    return owned.owner_id == user.pk or (owned.owner_id is None and user.is_superuser)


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
    return surveys_of(reader, Action.ANALYSE)


def rights_of(user: User | AnonymousUser, survey: Survey) -> Rights:
    """A role on the survey itself comes before a role among its class's staff."""
    if not isinstance(user, User) or not user.is_active:
        return Rights(None)
    if _owns(user, survey) or (survey.course and _owns(user, survey.course)):
        return Rights(Role.OWNER)
    if role := survey.members.filter(user=user).values_list("role", flat=True).first():
        return Rights(Role(role))
    return course_rights(user, survey.course) if survey.course else Rights(None)


def course_rights(user: User | AnonymousUser, course: Course) -> Rights:
    if not isinstance(user, User) or not user.is_active:
        return Rights(None)
    if _owns(user, course):
        return Rights(Role.OWNER)
    role = course.staff.filter(user=user).values_list("role", flat=True).first()
    return Rights(Role(role) if role else None)


def authorised_survey(
    user: User | AnonymousUser, survey_id: int, action: Action, *, binned: bool = False
) -> tuple[Survey, Rights]:
    """An outsider gets 404, so as not to learn that the survey exists; a lesser role gets 403."""
    survey = Survey.objects.filter(pk=survey_id, binned_at__isnull=not binned).first()
    if survey is None or not (rights := rights_of(user, survey))[Action.SEE]:
        raise Http404("No Survey matches the given query.")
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


def authorised_course(
    user: User | AnonymousUser, course_id: int, action: Action
) -> tuple[Course, Rights]:
    course = get_object_or_404(courses_of(user), pk=course_id)
    rights = course_rights(user, course)
    if not rights[action]:
        raise PermissionDenied(_("Your role in this class does not allow that."))
    return course, rights


class CourseRequest(HttpRequest):
    user: User
    course: Course
    can: Rights


def course_page(
    action: Action,
) -> Callable[
    [Callable[Concatenate[CourseRequest, Course, ...], HttpResponseBase]],
    Callable[..., HttpResponseBase],
]:
    """Turn a URL's `course_id` into the class, for those whose role allows `action`."""

    def decorate(
        view: Callable[Concatenate[CourseRequest, Course, ...], HttpResponseBase],
    ) -> Callable[..., HttpResponseBase]:
        @wraps(view)
        def guarded(request: CourseRequest, course_id: int, **kwargs: Any) -> HttpResponseBase:
            request.course, request.can = authorised_course(request.user, course_id, action)
            return view(request, request.course, **kwargs)

        guarded.action = action  # type: ignore[attr-defined]
        return login_required(guarded)

    return decorate


def survey_context(request: HttpRequest) -> dict[str, Any]:
    """Gives every template its `survey` or `course`, and what the user `can` do there."""
    names = ("survey", "course", "can")
    context = {name: getattr(request, name) for name in names if hasattr(request, name)}
    if (survey := context.get("survey")) and survey.course_id:
        # A member of one survey may have no role in its class.
        context["class_can"] = SimpleLazyObject(lambda: course_rights(request.user, survey.course))
    return context
