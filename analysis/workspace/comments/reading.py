from dataclasses import dataclass, replace

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET

from analysis.blocks.comments.words import common_terms
from analysis.blocks.comments.written import Written, takes_comments
from analysis.samples.sample import Sample
from analysis.workspace.filtering import address_with, sample_page
from surveys.access import SurveyRequest
from surveys.models import Question, Tag
from surveys.storing import tags

PER_PAGE = 50
# The first tags are offered under every comment, and have the keys 1 to 9.
KEYED_TAGS = 9


@dataclass(frozen=True)
class TagRow:
    tag: Tag
    key: int | None
    count: int
    is_chosen: bool
    # The page with this tag added to the filter, or taken out of it.
    link: str


def commented_question(sample: Sample, question_id: int) -> Question:
    for question in filter(takes_comments, sample.questions):
        if question.pk == question_id:
            return question
    raise Http404


def listed(request: HttpRequest, written: Written) -> Written:
    """The comments that the page's address asks for."""
    found = written.matching(request.GET.get("search", ""))
    return found.take(found.untagged) if request.GET.get("untagged") else found


def page_address(request: HttpRequest, question: Question) -> str:
    """With the request's search, filter and page number."""
    path = reverse("question-comments", args=[question.survey_id, question.pk])
    return f"{path}?{request.GET.urlencode()}" if request.GET else path


@sample_page
@require_GET
def first_question(request: SurveyRequest, sample: Sample) -> HttpResponse:
    """Prefers a question that asks for nothing but prose."""
    if not (questions := list(filter(takes_comments, sample.questions))):
        return render(request, "analysis/workspace/comments/page.html", {"tab": "analysis"})
    return redirect(page_address(request, max(questions, key=lambda q: q.kind.storage.is_prose)))


@sample_page
@require_GET
def read(request: SurveyRequest, sample: Sample, question_id: int) -> HttpResponse:
    sample = sample.with_prose
    question, current = commented_question(sample, question_id), sample.filter
    written = Written.of(sample, question)
    found = listed(request, written)
    words, phrases = common_terms(found.texts)
    rows = [
        TagRow(
            tag,
            place if place <= KEYED_TAGS else None,
            int(has.sum()),
            tag in current.tags,
            address_with(request.get_full_path(), replace(current, tags=current.tags ^ {tag})),
        )
        for place, (tag, has) in enumerate(written.tagged.items(), 1)
    ]
    sweep = tags.latest_sweep(question)
    context = {
        "tab": "analysis",
        "sample": sample,
        "filter": current,
        "question": question,
        "questions": list(filter(takes_comments, sample.questions)),
        "kept": [(n, v) for n, v in request.GET.lists() if n not in ("search", "untagged", "page")],
        "search": request.GET.get("search", "").strip(),
        "only_untagged": bool(request.GET.get("untagged")),
        "total": len(written),
        "page": Paginator(found, PER_PAGE).get_page(request.GET.get("page")),
        "last_number": int(found.numbers.max(initial=0)),
        "tags": rows,
        "sweep": sweep,
        "swept": sweep and sweep.tag.taggings.filter(sweep=sweep.sweep).count(),
        "words": words,
        "phrases": phrases,
    }
    return render(request, "analysis/workspace/comments/page.html", context)
