from playwright.sync_api import expect

from analysis.workspace.arranging import add_block, create_view
from surveys.editing import scales
from tests.analysis.scales import calm_survey


def test_a_grid_becomes_a_scale_that_is_corrected_and_filtered_on(page, sign_in, owner):
    survey = calm_survey(owner, times=10)
    scales.remove(survey, owner, 1)
    sign_in(owner)
    page.goto(f"/surveys/{survey.pk}/questions/")
    page.get_by_role("link", name="Scales").click()
    page.get_by_role("link", name="New scale").click()
    page.get_by_role("button", name="How often?").click()
    expect(page.get_by_label("Name", exact=True)).to_have_value("How often?")
    page.get_by_role("button", name="Save scale").click()
    page.get_by_role("button", name="Turn it round").click()
    expect(page.get_by_text("Reversed: R3.")).to_be_visible()

    page.get_by_role("link", name="See the scores").click()
    page.get_by_role("button", name="Filter").click()
    page.get_by_label("at least").fill("3")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".filter-bar")).to_contain_text("20 of 60 respondents")


def test_one_click_changes_scale_reliability_to_all_available_pairs(page, sign_in, owner):
    view = create_view(calm_survey(owner, times=10), "Report")
    placement = add_block(view, "scale", {"items": ["R1", "R2"]})
    sign_in(owner)
    page.goto(view.get_absolute_url())
    offer = page.get_by_role("button", name="Use all available pairs")
    offer.click()
    expect(offer).to_be_hidden()
    placement.refresh_from_db()
    assert placement.options["missing"] == "pairwise"
