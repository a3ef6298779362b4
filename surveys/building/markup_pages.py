"""The preview of Markdown as it is typed, and the images that it can show."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from common import markup
from common.repeats import repeatable
from surveys.access import Action, SurveyRequest, survey_page
from surveys.editing import images
from surveys.models import Survey
from surveys.models.image import Image

LONGEST_TEXT = 20_000


class ImageForm(forms.Form):
    file = forms.FileField(
        label=_("Image"),
        help_text=_("PNG, JPEG, GIF or WebP, up to 10 MB."),
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/gif,image/webp"}),
    )
    description = forms.CharField(
        label=_("What does it show?"),
        help_text=_("Read aloud to people who cannot see it. Do not give the answer away."),
        max_length=1000,
        widget=forms.TextInput({"dir": "auto"}),
    )


@repeatable
@survey_page(Action.EDIT)
@require_POST
def preview(request: SurveyRequest, survey: Survey) -> HttpResponse:
    text = request.POST.get(request.POST.get("field", ""), "")
    return HttpResponse(markup.preview(text[:LONGEST_TEXT]))


@survey_page(Action.EDIT)
def upload(request: SurveyRequest, survey: Survey) -> HttpResponse:
    form = ImageForm(request.POST, request.FILES) if request.method == "POST" else ImageForm()
    if form.is_valid():
        try:
            stored = images.store_image(form.cleaned_data["file"], survey)
        except ValidationError as error:
            form.add_error("file", error)
        else:
            code = markup.image_code(form.cleaned_data["description"], stored.get_absolute_url())
            return trigger_client_event(HttpResponse(status=204), "image-stored", {"code": code})
    status = 422 if form.is_bound else 200
    return render(request, "surveys/building/image_dialog.html", {"form": form}, status=status)


@require_safe
def image(request: HttpRequest, token: str) -> HttpResponse:
    """Respondents do not sign in, so an image's unguessable address is its permission."""
    stored = get_object_or_404(Image, token=token)
    forever = {"Cache-Control": "private, max-age=31536000, immutable"}
    return HttpResponse(bytes(stored.webp), content_type="image/webp", headers=forever)
