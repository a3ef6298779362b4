"""Running a block, and its result as JSON. Pages, commands and the API all come through here."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from analysis.blocks import blocks
from analysis.blocks.base import PAGE_ONLY, Block, Data, Options
from analysis.blocks.options import OptionsForm
from analysis.samples.measures import Measure
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP, Sample, UnavailableError
from common.refusals import refusal
from common.undefined import Undefined
from surveys.models import Option, Question, Scale
from surveys.models.topic import Topic

PLAIN_TYPES = frozenset({str, int, float, bool, type(None)})


def block_named(key: str) -> Block:
    if key not in blocks:
        raise ValidationError(
            _("There is no block “%(key)s”. The blocks are: %(known)s.")
            % {"key": key, "known": ", ".join(blocks)}
        )
    return blocks[key]


def checked_options(block: Block, sample: Sample, options: Options) -> OptionsForm:
    """Raises `UnavailableError` if the survey rules the block out, or `ValidationError`."""
    if reason := block.why_unavailable(sample):
        raise UnavailableError(reason)
    form = block.options_form(sample, options)
    if unknown := sorted(set(options) - set(form.fields)):
        raise ValidationError(
            _("This block has no option “%(name)s”. Its options are: %(known)s.")
            % {"name": unknown[0], "known": ", ".join(form.fields) or _("none")}
        )
    if not form.is_valid():
        raise refusal(form)
    return form


def run(block: Block, sample: Sample, options: Options) -> Data:
    """Raises as `checked_options` does."""
    form = checked_options(block, sample, options)
    # A filter can leave many attempts that count, and yet few first ones.
    is_shared = block.shows_responses and sample.public
    if is_shared and (sample.hides(sample.size) or sample.hides(len(sample.first))):
        raise UnavailableError(
            _("Figures for fewer than %(few)d people are not shared.")
            % {"few": SMALLEST_PUBLIC_GROUP}
        )
    return block.compute(sample, form.cleaned_data)


def as_json(value: Any) -> Any:
    """An undefined figure is null, with its reason under `reasons` in the same object."""
    if type(value) in PLAIN_TYPES:
        return value
    if isinstance(value, Undefined):
        return None
    if isinstance(value, Question | Scale | Topic | Measure):
        return value.name
    if isinstance(value, Option):
        return value.label
    if is_dataclass(value):
        names = [field.name for field in fields(value) if field.metadata != PAGE_ONLY]
        value = {name: getattr(value, name) for name in names}
    if isinstance(value, Mapping):
        named = {str(as_json(name)): each for name, each in value.items()}
        reasons = {name: each.reason for name, each in named.items() if isinstance(each, Undefined)}
        plain = {name: as_json(each) for name, each in named.items()}
        return plain | {"reasons": reasons} if reasons else plain
    if isinstance(value, np.ndarray | np.generic):
        return as_json(value.tolist())
    if isinstance(value, list | tuple):
        return [as_json(each) for each in value]
    if isinstance(value, Decimal):
        return float(value)
    return str(value) if isinstance(value, Promise) else value
