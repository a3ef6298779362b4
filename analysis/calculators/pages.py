"""Public pages that store nothing."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from analysis.calculators.catalogue import CALCULATORS
from common.throttles import Throttle, throttled


def index(request: HttpRequest) -> HttpResponse:
    return render(request, "analysis/calculators/index.html", {"calculators": CALCULATORS})


@throttled(Throttle("calculators", "120/minute"))
@never_cache
def calculate(request: HttpRequest, slug: str) -> HttpResponse:
    if not (calculator := CALCULATORS.get(slug)):
        raise Http404
    is_example = "example" in request.GET and request.method != "POST"
    form = calculator.form(calculator.example if is_example else request.POST or None)
    context = {"calculators": CALCULATORS, "calculator": calculator, "form": form}
    if form.is_valid() and form.cleaned_data.get("matrix", True):  # None while a role is in doubt.
        context |= {
            "answer": calculator.solve(form.cleaned_data),
            "matrix": form.cleaned_data.get("matrix"),
            "is_example": is_example,
        }
    return render(request, "analysis/calculators/calculator.html", context)
