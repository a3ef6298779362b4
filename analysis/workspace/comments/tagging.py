"""What the comments page posts to. Each address carries that page's search and filter."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_http_methods, require_POST

from analysis.blocks.comments.written import Written
from analysis.formatting import number as in_figures
from analysis.samples.sample import Sample
from analysis.workspace.comments.reading import commented_question, listed, page_address
from analysis.workspace.filtering import Page, address_with, sample_page
from analysis.workspace.replies import go_to, is_htmx, refuse
from common.direction import isolated
from common.merging import MergingForm
from common.repeats import repeatable
from surveys.access import SurveyRequest
from surveys.models import Question
from surveys.models.tag import LONGEST_NAME
from surveys.storing import tags

WHOLE_NUMBER = forms.IntegerField(min_value=0, max_value=2**31 - 1)


def tagging_page(
    page: Callable[Concatenate[SurveyRequest, Sample, Question, ...], HttpResponseBase],
) -> Page:
    """A `sample_page` that is also handed the question. A refusal is shown as a message."""

    @wraps(page)
    def found(
        request: SurveyRequest, sample: Sample, /, question_id: int, **kwargs: Any
    ) -> HttpResponseBase:
        question = commented_question(sample, question_id)
        try:
            return page(request, sample, question, **kwargs)
        except ValidationError as error:
            if is_htmx(request):
                return refuse(error)
            messages.error(request, " ".join(error.messages))
            return go_to(request, page_address(request, question))

    return sample_page(found)


@repeatable
@tagging_page
@require_POST
def tag_one(request: SurveyRequest, sample: Sample, question: Question) -> HttpResponse:
    """Takes a tag's id as `add` or `remove`, or else its `name`. Repeating it changes nothing."""
    number, posted = WHOLE_NUMBER.clean(request.POST.get("response")), request.POST
    if not tags.has_comment(question, number):
        raise ValidationError(_("This comment has been deleted."))
    if chosen := posted.get("add") or posted.get("remove"):
        if not (tag := question.tags.filter(pk=WHOLE_NUMBER.clean(chosen)).first()):
            raise ValidationError(_("This tag has been deleted."))
        (tags.put_on if "add" in posted else tags.take_off)(tag, [number])
        if is_htmx(request):
            return HttpResponse(status=204)
    else:
        tags.put_on(tags.tag_named(question, posted.get("name", "")), [number])
    return go_to(request, f"{page_address(request, question)}#comment-{number}")


@tagging_page
@require_POST
def tag_all(request: SurveyRequest, sample: Sample, question: Question) -> HttpResponse:
    # Responses that came after the page was drawn have not been read.
    seen = replace(sample, last_number=WHOLE_NUMBER.clean(request.POST.get("last_number")))
    found = listed(request, Written.of(seen, question))
    tag = tags.tag_named(question, request.POST.get("name", ""))
    new = found.numbers[~found.tagged[tag]] if tag in found.tagged else found.numbers
    tags.put_on(tag, new.tolist(), uuid4())
    message = ngettext(
        "Added “%(tag)s” to %(count)s comment.", "Added “%(tag)s” to %(count)s comments.", len(new)
    )
    messages.success(request, message % {"tag": isolated(tag.name), "count": in_figures(len(new))})
    return go_to(request, page_address(request, question))


@tagging_page
@require_POST
def undo_tag_all(request: SurveyRequest, sample: Sample, question: Question) -> HttpResponse:
    count = tags.undo_sweep(question, forms.UUIDField().clean(request.POST.get("sweep")))
    message = ngettext(
        "Took the tag off %(count)s comment.", "Took the tag off %(count)s comments.", count
    )
    messages.success(request, message % {"count": in_figures(count)})
    return go_to(request, page_address(request, question))


class RenameForm(MergingForm, forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Tag name"),
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"dir": "auto"}),
    )


@tagging_page
@require_http_methods(["GET", "POST"])
def rename(request: SurveyRequest, sample: Sample, question: Question, tag_id: int) -> HttpResponse:
    tag = get_object_or_404(question.tags, pk=tag_id)
    posted = request.POST if request.method == "POST" else None
    form = RenameForm(posted, initial={"name": tag.name})
    if not form.is_valid():
        template, status = "analysis/workspace/comments/rename.html", 422 if form.errors else 200
        return render(request, template, {"form": form}, status=status)
    tags.rename(tag, form.cleaned_data["name"])
    return go_to(request, page_address(request, question))


@tagging_page
@require_POST
def delete(request: SurveyRequest, sample: Sample, question: Question, tag_id: int) -> HttpResponse:
    tag = get_object_or_404(question.tags, pk=tag_id)
    without = replace(sample.filter, tags=sample.filter.tags - {tag})
    tags.delete(tag)
    messages.success(request, _("Deleted the tag “%(name)s”.") % {"name": isolated(tag.name)})
    return go_to(request, address_with(page_address(request, question), without))
