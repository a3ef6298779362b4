"""Making scales of factors. The address holds the factors as the card showed them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from analysis.blocks.factors.sentences import factor_name
from analysis.blocks.factors.solution import MOST_FACTORS
from analysis.naming import short_titles
from analysis.workspace.replies import go_to
from common.direction import isolated
from surveys.access import Action, SurveyRequest, survey_page
from surveys.editing import scales
from surveys.editing.context import editing
from surveys.editing.keys import free_name
from surveys.models import Question, Scale, Survey, scales_of

# A factor's questions, and whether each is reversed.
Members = dict[Question, bool]


class FactorScalesForm(forms.Form):
    """A name and ticked questions for each factor."""

    def __init__(self, survey: Survey, query: QueryDict, *args: Any) -> None:
        super().__init__(*args)
        questions = list(survey.questions.all())
        self.survey, self.factors = survey, _factors_in(query, questions)
        existing = scales_of(survey, questions)
        taken = [each.name for each in existing] + [each.name for each in questions]
        for number, members in self.factors.items():
            label = _("Name of factor %(number)d") % {"number": number}
            name = forms.CharField(label=label, required=False)
            if same := next((scale for scale in existing if _scores_alike(scale, members)), None):
                message = _("These questions are already the scale “%(name)s”.")
                name.help_text = message % {"name": isolated(same.name)}
            else:
                name.initial = free_name(factor_name(number), taken)
            self.fields[f"name{number}"] = name
            self.fields[f"questions{number}"] = _ticks(members)
            if any(members.values()):
                self.fields[f"turn{number}"] = forms.BooleanField(
                    label=_("Score it the other way round"),
                    help_text=_("Tick this if the name describes the questions marked “reversed”."),
                    required=False,
                )

    def save(self, user: User) -> int:
        """Makes all of the scales or none, and returns how many."""
        named = [number for number in self.factors if self.cleaned_data[f"name{number}"]]
        if not named:
            raise ValidationError(_("Give at least one factor a name."))
        with editing(self.survey, user):
            for number in named:
                members, ticked = self.factors[number], self.cleaned_data[f"questions{number}"]
                questions = [question for question in members if str(question.pk) in ticked]
                is_turned = self.cleaned_data.get(f"turn{number}", False)
                reverse = [question for question in questions if members[question] != is_turned]
                name = self.cleaned_data[f"name{number}"]
                try:
                    scales.add(self.survey, user, name, questions, reverse=reverse)
                except ValidationError as error:
                    raise ValidationError({f"name{number}": error.messages}) from None
        return len(named)


@survey_page(Action.EDIT)
@require_http_methods(["GET", "POST"])
def make_scales(request: SurveyRequest, survey: Survey) -> HttpResponse:
    form = FactorScalesForm(survey, request.GET, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            count = form.save(request.user)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            made = ngettext("Made %(count)d scale.", "Made %(count)d scales.", count)
            messages.success(request, made % {"count": count})
            return go_to(request, reverse("scales", args=[survey.pk]))
    status = 422 if form.is_bound else 200
    return render(
        request, "analysis/workspace/scales/from_factors.html", {"form": form}, status=status
    )


def _factors_in(query: QueryDict, questions: list[Question]) -> dict[int, Members]:
    """A question that has since been deleted is passed over."""
    by_id, factors = {str(question.pk): question for question in questions}, {}
    for number in range(1, MOST_FACTORS + 1):
        ids = {each.lstrip("-"): each for each in query.get(f"factor{number}", "").split(",")}
        if members := {by_id[pk]: signed != pk for pk, signed in ids.items() if pk in by_id}:
            factors[number] = members
    return factors


def _scores_alike(scale: Scale, members: Members) -> bool:
    """Whether it has these questions and reverses the same ones, or else all of the others."""
    if set(scale.questions) != set(members):
        return False
    return len({members[question] == (question in scale.reverse) for question in members}) == 1


def _ticks(members: Members) -> forms.MultipleChoiceField:
    choices = [
        (question.pk, _("%(title)s (reversed)") % {"title": title} if members[question] else title)
        for question, title in zip(members, short_titles(list(members), 90), strict=True)
    ]
    return forms.MultipleChoiceField(
        label=_("Its questions"),
        choices=choices,
        initial=[question.pk for question in members],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
