from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from surveys.access import Action, SurveyRequest, survey_page
from surveys.members.roles import hand_over, set_role
from surveys.models import Role, Survey

ROLES = {
    Role.EDITOR: _("Everything but managing members and deleting the survey."),
    Role.MARKER: _("Marks written answers, and sees no results."),
    Role.ANALYST: _("Reads responses, builds views and exports. Changes no question or score."),
}


class MemberForm(forms.Form):
    person = forms.CharField(label=_("Username or email address"), max_length=254)
    role = forms.ChoiceField(label=_("Role"), choices=[(role, role.label) for role in ROLES])

    def __init__(self, survey: Survey, data: Any = None) -> None:
        super().__init__(data)
        self.survey = survey

    def clean_person(self) -> User:
        typed, people = self.cleaned_data["person"], User.objects.filter(is_active=True)
        # The address comes first: anybody could choose a username that looks like another's.
        user = (
            people.filter(email__iexact=typed).first()
            or people.filter(username__iexact=typed).first()
        )
        if user is None:
            raise forms.ValidationError(
                _("Nobody here has that name or address. An administrator can invite them.")
            )
        if user == self.survey.owner:
            raise forms.ValidationError(_("This person owns the survey already."))
        return user


@survey_page(Action.MANAGE)
def members(request: SurveyRequest, survey: Survey) -> HttpResponse:
    form = MemberForm(survey, request.POST or None)
    if form.is_valid():
        person = form.cleaned_data["person"]
        set_role(survey, person, Role(form.cleaned_data["role"]))
        messages.success(request, _("%(name)s can now open this survey.") % {"name": person})
        return redirect("survey-members", survey.pk)
    context = {
        "tab": "settings",
        "form": form,
        "roles": ROLES,
        "members": survey.members.select_related("user").order_by("user__username"),
    }
    return render(request, "surveys/members/members.html", context)


@survey_page(Action.MANAGE)
@require_POST
def change_member(request: SurveyRequest, survey: Survey, member_id: int) -> HttpResponse:
    member = get_object_or_404(survey.members, pk=member_id)
    name, action = {"name": member.user}, request.POST.get("action")
    if action == "hand-over" and member.user.is_active:
        hand_over(survey, member.user)
        messages.success(request, _("%(name)s now owns this survey.") % name)
        return redirect("home")
    if action == "remove":
        member.delete()
        messages.success(request, _("%(name)s has been removed.") % name)
    elif (role := request.POST.get("role", "")) in ROLES:
        set_role(survey, member.user, Role(role))
        messages.success(request, _("The role of %(name)s has been changed.") % name)
    else:
        raise BadRequest
    return redirect("survey-members", survey.pk)
