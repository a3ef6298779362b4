import re

from playwright.sync_api import expect

from analysis.workspace.presets import create_from_preset
from imports.demo_questionnaire import install_questionnaire
from surveys.editing import scales
from surveys.models import scales_of
from tests.factories import make_user


def printed_pages(page, view):
    page.goto(view.get_absolute_url())
    expect(page.get_by_text(re.compile("Rated lowest|Least agreement"))).to_be_visible()
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4")))


def test_forty_statements_print_on_four_pages_with_or_without_named_scales(page, sign_in):
    survey, _ = install_questionnaire()
    sign_in(make_user("administrator", is_superuser=True))
    assert 2 <= printed_pages(page, survey.views.get(name="Smart Report")) <= 4
    for scale in scales_of(survey):
        scales.remove(survey, None, scale.id)
    assert 2 <= printed_pages(page, create_from_preset(survey, "smart")) <= 4

    page.set_viewport_size({"width": 360, "height": 700})
    bar = page.locator(".chart-divergingbars .chart-strip").first
    assert bar.bounding_box()["width"] > 120
