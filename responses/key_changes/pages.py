from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from common.redirects import next_url
from responses.key_changes.preview import preview
from responses.key_changes.wording import differences, other_parts, questions_changed
from surveys.access import Action, SurveyRequest, survey_page
from surveys.editing import adjustments, keys
from surveys.editing.previews import to_preview
from surveys.models import ScoreChange, Survey
from surveys.versions import version_names


class ReasonForm(forms.Form):
    note = forms.CharField(
        label=gettext_lazy("Reason (optional)"),
        help_text=gettext_lazy("Kept in the history beside your name."),
        required=False,
        max_length=2000,
    )


@require_POST
@survey_page(Action.EDIT)
def propose(request: SurveyRequest, survey: Survey) -> HttpResponse:
    """From a button that names a question, and its new right options or its treatment."""
    back = next_url(request, _history_url(survey))
    posted = request.POST
    try:
        question = forms.ModelChoiceField(survey.questions.all()).clean(posted.get("question"))
        assert question is not None
        fields: dict[str, object] = {"treatment": posted.get("treatment", "keyed")}
        if options := posted.getlist("option"):
            fields["key"] = (question.key or {}) | {"options": options}
        proposal = keys.change(survey, request.user, {question: fields})
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(back)
    return _onwards(request, proposal, back)


@require_POST
@survey_page(Action.EDIT)
def adjust(request: SurveyRequest, survey: Survey) -> HttpResponse:
    """From the Versions card, which posts the points to add to each version."""
    back, posted = next_url(request, _history_url(survey)), request.POST
    fields = {id: f"version-{id}" for id in version_names(survey)}
    try:
        points = {id: posted[field] for id, field in fields.items() if field in posted}
        proposal = adjustments.adjust(survey, request.user, points)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(back)
    return _onwards(request, proposal, back)


def _onwards(request: SurveyRequest, proposal: ScoreChange | None, back: str) -> HttpResponse:
    if proposal and not proposal.applied_at:
        return to_preview(request, proposal, back)
    messages.success(request, _("Scoring changed.") if proposal else _("It is scored so already."))
    return redirect(back)


@survey_page(Action.EDIT)
def review(request: SurveyRequest, survey: Survey, change_id: int) -> HttpResponse:
    back = next_url(request, _history_url(survey))
    if request.method == "POST" and not survey.score_changes.filter(pk=change_id).exists():
        messages.warning(request, _("That change had been discarded already."))
        return redirect(back)
    change = get_object_or_404(survey.score_changes, pk=change_id)
    if change.applied_at:
        if "discard" in request.POST:
            applied = _("That change had been applied already. You can undo it in Key history.")
            messages.warning(request, applied)
        return redirect(back)
    form = ReasonForm(request.POST or None)
    if "discard" in request.POST:
        keys.discard(change)
        messages.info(request, _("The change was discarded."))
        return redirect(back)
    if form.is_valid():
        change.note = form.cleaned_data["note"]
        try:
            keys.apply(change, request.user)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("Applied. Every score is up to date."))
            return redirect(back)
    obstacle, questions = keys.obstacle(change), questions_changed(survey, [change])
    context = {
        "tab": "key-history",
        "change": change,
        "differences": differences(change, questions),
        "other_parts": other_parts(change, questions),
        "obstacle": obstacle,
        "preview": None if obstacle else preview(change),
        "form": form,
    }
    return render(request, "responses/key_changes/preview.html", context)


@require_POST
@survey_page(Action.EDIT)
def undo(request: SurveyRequest, survey: Survey, change_id: int) -> HttpResponse:
    applied = get_object_or_404(survey.score_changes.undoable(), pk=change_id)
    return redirect(keys.propose_undo(applied, request.user))


@survey_page(Action.ANALYSE)
def history(request: SurveyRequest, survey: Survey) -> HttpResponse:
    undone = Exists(ScoreChange.objects.applied().filter(undoes=OuterRef("pk")))
    changes = survey.score_changes
    entries = changes.undoable() if "keys" in request.GET else changes.applied()
    entries = entries.select_related("author", "response")
    page = Paginator(entries.annotate(is_undone=undone), 50).get_page(request.GET.get("page"))
    questions = questions_changed(survey, page)
    context = {
        "tab": "key-history",
        "page": page,
        "entries": [(entry, differences(entry, questions)) for entry in page],
    }
    return render(request, "responses/key_changes/history.html", context)


def _history_url(survey: Survey) -> str:
    return reverse("key-history", args=[survey.pk])
