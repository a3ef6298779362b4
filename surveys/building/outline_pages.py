"""The Questions tab. Each action names an item by its key, and answers with that item's card."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from surveys.access import Action, SurveyRequest, survey_page
from surveys.building import cards
from surveys.building.editors import EDITORS
from surveys.building.editors.base import Editor
from surveys.editing import questions
from surveys.editing.context import editing
from surveys.editing.outline import Item, Outline, Row, Stored, duplicated, key_of, place
from surveys.editing.previews import to_preview
from surveys.models import Survey
from surveys.types.offered import offered_types


@survey_page(Action.EDIT)
@require_safe
def questions_tab(request: SurveyRequest, survey: Survey) -> HttpResponse:
    outline = Outline(survey)
    types = offered_types()
    context = cards.context_of(outline, outline.items) | {"tab": "questions", "types": types}
    return render(request, "surveys/building/questions.html", context)


@survey_page(Action.EDIT)
@require_safe
def card(request: SurveyRequest, survey: Survey) -> HttpResponse:
    """The cards that are named, or `all`. None for an item that is gone, or was never saved."""
    outline, keys = Outline(survey), set(request.GET.getlist("item"))
    named = [item for item in outline.items if keys.intersection(map(key_of, item.rows))]
    return _cards(request, outline, outline.items if "all" in request.GET else named)


@survey_page(Action.EDIT)
def editor(request: SurveyRequest, survey: Survey) -> HttpResponse:
    if request.method == "POST":
        return _submit(request, survey)
    outline = Outline(survey)
    if "new" in request.GET:
        form = _editor_class(request.GET["new"])(
            outline, None, preset=request.GET.get("preset", "")
        )
    elif item := outline.find(request.GET.get("item", "")):
        form = EDITORS[item.kind](outline, item)
    else:
        return _gone()
    return _editor(request, form)


@transaction.atomic
def _submit(request: SurveyRequest, survey: Survey) -> HttpResponse:
    values, key = dict(request.POST.lists()), request.POST.get("item", "")
    editor_class = _editor_class(request.POST.get("kind", ""))
    if not (redrawing := "redraw" in values):
        survey.lock()  # Holds other editors off until this one's work is in.
    outline = Outline(survey)
    item = outline.find(key)
    if item and item.kind != editor_class.kind:
        item = None
    if key and (not item or item.version != request.POST.get("version")):
        values["version"] = [item.version if item else ""]
        theirs = cards.context_of(outline, [item] if item else [])["cards"]
        return _editor(
            request, editor_class(outline, item, values), 409, conflict=True, theirs=theirs
        )
    form = editor_class(outline, item, values, submitted=not redrawing)
    if redrawing:
        return _editor(request, form)
    if not (stored := _store(request, form)):
        return _editor(request, form, 422)
    another = request.POST.get("type", "") if "another" in values else None
    return _show(request, stored, another)


def _store(request: SurveyRequest, form: Editor) -> Stored | None:
    if not form.is_valid():
        return None
    try:
        with editing(form.survey, request.user) as edit:
            rows = form.store(request.user)
            if not form.item and "after" in request.POST:
                form.place_new(rows, request.POST["after"])
    except ValidationError as error:
        form.refuse(error)
        return None
    return Stored(rows, edit.proposal, edit.design)


@survey_page(Action.EDIT)
@require_POST
def move(request: SurveyRequest, survey: Survey) -> HttpResponse:
    try:
        with editing(survey, request.user) as edit:
            if not (item := Outline(survey).find(request.POST.get("item", ""))):
                return _gone()
            place(survey, item.span, request.POST.get("after", ""))
    except ValidationError as error:
        return _refused(error)
    return _cards(request, Outline(survey, edit.design), [])


@survey_page(Action.EDIT)
@require_POST
def duplicate(request: SurveyRequest, survey: Survey) -> HttpResponse:
    if not (item := Outline(survey).find(request.POST.get("item", ""))):
        return _gone()
    try:
        return _show(request, duplicated(survey, item, request.user))
    except ValidationError as error:
        return _refused(error)


@survey_page(Action.EDIT)
@require_POST
def delete(request: SurveyRequest, survey: Survey) -> HttpResponse:
    with editing(survey, request.user) as edit:
        if not (item := Outline(survey).find(request.POST.get("item", ""))):
            return _gone()
        if item.section:
            item.section.delete()
        questions.set_removed(survey, item.questions, request.user, removed=True)
    if edit.proposal:
        return to_preview(request, edit.proposal, _address(survey))
    return _cards(request, Outline(survey, edit.design), [], just_deleted=item.questions)


@survey_page(Action.EDIT)
@require_POST
def restore(request: SurveyRequest, survey: Survey) -> HttpResponse:
    wanted = request.POST.getlist("question")
    if not (
        rows := [question for question in Outline(survey).deleted if question.column in wanted]
    ):
        return _gone()
    is_in_page = getattr(request, "htmx", False)
    try:
        proposal = questions.set_removed(survey, rows, request.user, removed=False)
    except ValidationError as error:
        if is_in_page:
            return _refused(error)
        messages.error(request, error.messages[0])
        return redirect(_address(survey))
    if proposal or is_in_page:
        return _show(request, Stored([*rows], proposal))
    return redirect(_address(survey, rows[0]))


def _show(request: SurveyRequest, stored: Stored, another: str | None = None) -> HttpResponse:
    """The saved item's card, then a fresh editor if `another` names a type."""
    if stored.proposal:
        return to_preview(request, stored.proposal, _address(request.survey, stored.rows[0]))
    outline = Outline(request.survey, stored.design)
    items = [item for item in outline.items if set(item.rows) & set(stored.rows)]
    form = None if another is None else EDITORS["question"](outline, None, preset=another)
    return _cards(request, outline, items, form=form)


def _cards(
    request: SurveyRequest, outline: Outline, items: list[Item], **more: Any
) -> HttpResponse:
    return render(request, "surveys/building/update.html", cards.context_of(outline, items) | more)


def _editor(request: SurveyRequest, form: Editor, status: int = 200, **more: Any) -> HttpResponse:
    template = f"surveys/building/editors/{form.kind}.html"
    return render(request, template, {"form": form, **more}, status=status)


def _editor_class(kind: str) -> type[Editor]:
    if kind not in EDITORS:
        raise Http404
    return EDITORS[kind]


def _refused(error: ValidationError) -> HttpResponse:
    return HttpResponse(error.messages[0], status=400, content_type="text/plain")


def _gone() -> HttpResponse:
    message = _("Somebody else has just changed that. Reload the page to see how it stands.")
    return HttpResponse(message, status=410, content_type="text/plain")


def _address(survey: Survey, row: Row | None = None) -> str:
    return reverse("survey-questions", args=[survey.pk]) + (f"#{key_of(row)}" if row else "")
