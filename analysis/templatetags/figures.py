"""`analysis.formatting` for templates. An undefined figure is a dash that carries its reason."""

from collections.abc import Sized
from decimal import Decimal
from itertools import pairwise

from django import template
from django.utils.html import format_html

from analysis import formatting, naming
from analysis.formatting import Shown

COLUMNS_ON_PAPER = 6

register = template.Library()
register.filter(formatting.reason)
register.filter(naming.gist)


def _explained(text: str, value: Shown) -> str:
    if why := formatting.reason(value):
        return format_html(
            '<span class="undefined" role="img" title="{0}" aria-label="{0}">{1}</span>', why, text
        )
    return text


@register.filter
def fixed(value: Shown, places: int = 2) -> str:
    return _explained(formatting.fixed(value, places), value)


@register.filter
def number(value: Shown, places: int = 2) -> str:
    return _explained(formatting.number(value, places), value)


@register.filter
def signed(value: Shown, places: int = 2) -> str:
    return _explained(formatting.signed(value, places), value)


@register.filter
def percent(share: Shown, places: int = 0) -> str:
    return _explained(formatting.percent(share, places), share)


@register.filter
def p_value(value: Shown) -> str:
    return _explained(formatting.p_value(value), value)


@register.simple_tag
def fixed_beside(value: Shown, places: int, *thresholds: float | Decimal) -> str:
    """A figure that stands beside a verdict, and so must not round across its thresholds."""
    return _explained(formatting.fixed(value, places, thresholds), value)


@register.simple_tag
def percent_beside(share: Shown, places: int, *thresholds: float | Decimal) -> str:
    return _explained(formatting.percent(share, places, thresholds), share)


@register.filter
def paper_widths(columns: Sized) -> list[str]:
    """Slices that share out the columns of a table too wide for paper. Empty if it fits."""
    starts = range(0, len(columns), COLUMNS_ON_PAPER)
    if len(starts) < 2:
        return []
    return [*(f"{start}:{end}" for start, end in pairwise(starts)), f"{starts[-1]}:"]
