"""Filters that show the Markdown which authors write."""

from django import template
from django.template.defaultfilters import stringfilter

from common import markup

register = template.Library()
register.filter("markdown", stringfilter(markup.render))
register.filter("markdown_inline", stringfilter(markup.render_inline))
register.filter("markdown_preview", stringfilter(markup.preview))
register.filter("plain_text", stringfilter(markup.plain_text))
