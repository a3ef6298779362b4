"""Jinja macros, for the rows that a page draws once for each question.

Django interprets a template, and Jinja compiles it, which draws such rows several times as fast.
"""

from collections.abc import Callable
from functools import cache, lru_cache

from django.conf import settings
from django.template.defaultfilters import truncatechars
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from analysis.templatetags import figures
from common.templatetags import markup, ui

# Stands for an id in an address that is worked out once for all rows.
ANY_ID = 987_654_321


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(settings.ASSETS_DIR / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=settings.DEBUG,
        extensions=["jinja2.ext.i18n"],
    )
    jinja.install_gettext_callables(  # type: ignore[attr-defined]
        translation.gettext, translation.ngettext, newstyle=True
    )
    jinja.filters |= figures.register.filters | markup.register.filters
    jinja.filters["truncatechars"] = truncatechars
    jinja.globals |= {
        "icon": ui.icon,
        "percent_beside": figures.percent_beside,
        "url": _url,
        "url_by_id": _url_by_id,
        "template": _template,
    }
    return jinja


@lru_cache(maxsize=256)  # Rows often share an address.
def _url(name: str, *arguments: int) -> str:
    return reverse(name, args=arguments)


def _url_by_id(name: str, *arguments: int) -> Callable[[int], str]:
    """Gives the address for each id, which is its last argument."""
    before, _id, after = _url(name, *arguments, ANY_ID).rpartition(str(ANY_ID))
    return lambda id: f"{before}{id:d}{after}"


def _template(name: str, **context: object) -> str:
    """A Django template, for a part that few rows have."""
    return render_to_string(name, context)
