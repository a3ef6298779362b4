"""One block as a whole page, with its options and the filter in the URL."""

from typing import Any

from django.http import QueryDict

from analysis.blocks.base import Block
from analysis.blocks.options import QuestionsField
from analysis.results import run
from analysis.samples.sample import Sample, UnavailableError


def options_in(query: QueryDict, block: Block) -> dict[str, Any]:
    return {
        name: query.getlist(name) if isinstance(field, QuestionsField) else query[name]
        for name, field in block.options_form.base_fields.items()
        if query.get(name)
    }


def explore(query: QueryDict, sample: Sample, block: Block) -> dict[str, Any]:
    """A template's context, with the block's `data` or else the `problem` that prevents it."""
    options = options_in(query, block)
    form = block.options_form(sample, options)
    # Unbound, so that a choice not yet made is no error. Valid options come with their defaults.
    initial = form.stored if form.is_valid() else options
    context = {
        "tab": "analysis",
        "explored": block,
        "sample": sample,
        "filter": sample.filter,
        "filter_fields": list(QueryDict(sample.filter.query).lists()),
        "form": block.options_form(sample, initial=initial),
        "unavailable": block.why_unavailable(sample),
    }
    if form.errors:
        messages = (str(message) for errors in form.errors.values() for message in errors)
        return context | {"problem": " ".join(messages)}
    try:
        return context | {"data": run(block, sample, options)}
    except UnavailableError as error:
        return context | {"problem": str(error)}
