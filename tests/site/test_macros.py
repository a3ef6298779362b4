import re

from django.conf import settings
from django.template import Context, Template

from scorelens.macros import environment

TEMPLATES = settings.ASSETS_DIR / "templates"


def test_every_macro_that_a_page_calls_exists():
    called = {
        call
        for path in TEMPLATES.rglob("*.html")
        for call in re.findall(r'{% macro "(.+?)" "(.+?)"', path.read_text("utf-8"))
    }
    assert len(called) > 10
    for file, name in called:
        assert callable(getattr(environment().get_template(file).module, name))


def test_a_macro_escapes_what_it_is_given_once():
    page = Template(
        '{% load macros %}{% macro "surveys/building/cards.jinja" "points_in_words" points %}'
    )
    assert page.render(Context({"points": "<b>&"})) == "&lt;b&gt;&amp; points"
