from typing import Any

from django import template
from django.urls import reverse
from django.utils.http import urlencode

from analysis.models import View
from analysis.samples.filters import Filter
from analysis.samples.sample import Sample
from analysis.workspace.filtering import address_with

register = template.Library()


@register.inclusion_tag("analysis/workspace/filter_bar.html", takes_context=True)
def filter_bar(
    context: template.Context, sample: Sample, view: View | None = None
) -> dict[str, Any]:
    """The Filter button, the chips and "n of N". On a view it can also save the filter."""
    address, current = context["request"].get_full_path(), sample.filter
    overrides = bool(view and view.filter)
    back = {"next": address_with(address, Filter())} | ({"overrides": "1"} if overrides else {})
    panel = reverse("survey-filter", args=[sample.survey.pk])
    return {
        "sample": sample,
        "view": view,
        "is_unsaved": view and view.filter != current.query,
        "panel": address_with(f"{panel}?{urlencode(back)}", current),
        "chips": [
            (chip.label, address_with(address, chip.without, overrides_saved=overrides))
            for chip in current.chips
        ],
        "cleared": address_with(address, Filter(), overrides_saved=overrides),
    }
