"""Importing questions: choose or paste, see what was found, confirm."""

from io import BytesIO
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from imports import uploads
from imports.choices import Choices
from imports.dialect import Dialect
from imports.pages.forms import QuestionsForm
from imports.pages.starting import own_upload
from imports.questions import read_questions
from imports.questions.adding import add_questions, questions_for
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Survey
from surveys.redirects import to_preview
from tabular.errors import UnreadableError


@survey_page(Action.EDIT)
def choose(request: SurveyRequest, survey: Survey) -> HttpResponse:
    posted = request.method == "POST"
    if posted:
        form = QuestionsForm(request.POST, request.FILES)
    else:
        form = QuestionsForm(initial={"text": _pasted_before(request)})
    if form.is_valid():
        file, encoding = form.cleaned_data["file"], form.cleaned_data["encoding"]
        data = file.read() if file else form.cleaned_data["text"].encode()
        encoding = encoding if file else "utf_8"
        try:
            found = read_questions(data, encoding)
            questions = questions_for(survey, found)
        except UnreadableError as error:
            form.add_error(None, str(error))
        else:
            upload = uploads.keep(BytesIO(data), file.name if file else "", request.user, survey)
            upload.choices = Choices(Dialect(encoding)).as_json()
            upload.save()
            listed = [(q, q.kind.describe_key(q, q.key) if q.key else "") for q in questions]
            context = {"tab": "questions", "upload": upload, "found": found, "listed": listed}
            return render(request, "imports/questions_found.html", context)
    context = {"tab": "questions", "form": form}
    return render(request, "imports/questions.html", context, status=422 if posted else 200)


def _pasted_before(request: SurveyRequest) -> str:
    """“Start again” leads back to the text, so that it can be corrected."""
    try:
        upload = own_upload(request, UUID(request.GET.get("again", "")))
    except ValueError:
        return ""
    return upload.path.read_text("utf-8") if upload and not upload.file_name else ""


@survey_page(Action.EDIT)
@require_POST
def confirm(request: SurveyRequest, survey: Survey, upload_id: UUID) -> HttpResponse:
    try:
        with transaction.atomic():
            survey.lock()  # A second click waits here, then finds the upload gone.
            upload = own_upload(request, upload_id)
            if upload is None or upload.survey != survey:
                return redirect(survey)
            encoding = Choices.from_json(upload.choices).dialect.encoding
            found = read_questions(upload.path.read_bytes(), encoding)
            count, proposal = add_questions(survey, found, request.user)
            upload.delete()
    except UnreadableError as error:
        messages.error(request, str(error))
        return redirect("survey-import-questions", survey.pk)
    if proposal:
        return to_preview(request, proposal, survey.get_absolute_url())
    added = ngettext("Added %(count)s question.", "Added %(count)s questions.", count)
    messages.success(request, added % {"count": count})
    return redirect(survey)
