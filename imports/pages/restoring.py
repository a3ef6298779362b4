"""The preview of a saved survey: what the file holds, before it becomes a survey."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from imports.models import Upload
from imports.pages.starting import start_job
from imports.saved.contents import contents_of
from imports.tasks import RESTORE
from tabular.errors import UnreadableError


def confirm_restore(request: HttpRequest, upload: Upload) -> HttpResponse:
    if "confirm" in request.POST:
        return start_job(request, RESTORE, upload, _("Restoring %(name)s"))
    context: dict[str, object] = {"upload": upload, "survey": None}
    try:
        context["contents"] = contents_of(upload.path)
    except UnreadableError as error:
        context["refusal"] = error
    return render(request, "imports/restore.html", context)
