from decimal import Decimal

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from common.merging import MergingForm
from grading.gradebook.book import Gradebook
from grading.letters import Band, as_text, bands_of, parse_bands, set_bands
from grading.student_results.release import what_is_shown
from surveys.access import Action, SurveyRequest, survey_page
from surveys.models import Survey

PAGE_SIZE = 100
EXAMPLE = [Band(*band) for band in zip("ABCDF", map(Decimal, (90, 80, 70, 60, 0)), strict=True)]


class BandsForm(MergingForm, forms.Form):
    bands = forms.CharField(
        label=_("Bands"),
        help_text=_("On each line, a letter and the percentage where it starts. Empty for none."),
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 7}),
    )

    def clean_bands(self) -> list[dict[str, str]]:
        return parse_bands(self.cleaned_data["bands"])


@survey_page(Action.ANALYSE)
def gradebook(request: SurveyRequest, survey: Survey) -> HttpResponse:
    book, sort = Gradebook(survey), request.GET.get("sort", "name")
    page = Paginator(range(len(book.rows)), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = book.sorted_by(sort).slice((page.number - 1) * PAGE_SIZE, PAGE_SIZE).to_pylist()
    context = {
        "tab": "gradebook",
        "book": book,
        "page": page,
        "sort": sort,
        "rows": [(row, [row[topic.column] for topic in book.topics]) for row in rows],
        "passed": int(book.scores.passed.sum()),
        "failed": int(book.scores.failed.sum()),
        "provisional": int(book.scores.provisional.sum()),
        "expected": book.rows["result"].to_pylist().count("expected"),
        "absent": book.rows["result"].null_count,
        "shown": what_is_shown(survey),
    }
    return render(request, "grading/gradebook/gradebook.html", context)


@require_http_methods(["GET", "POST"])
@survey_page(Action.EDIT)
def letter_bands(request: SurveyRequest, survey: Survey) -> HttpResponse:
    initial = {"bands": as_text(bands_of(survey) or EXAMPLE)}
    form = BandsForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        set_bands(survey, form.cleaned_data["bands"], request.user)
        return HttpResponseClientRefresh()
    status = 422 if form.errors else 200
    return render(request, "grading/gradebook/letters.html", {"form": form}, status=status)
