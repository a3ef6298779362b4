from playwright.sync_api import expect

from analysis.workspace.arranging import create_view
from analysis.workspace.presets import create_from_preset
from tests.analysis.blocks.simulated_surveys import edit, simulated, survey_of


def test_a_wrong_key_leads_the_smart_report_and_is_put_right_from_its_card(page, sign_in, owner):
    survey = survey_of(simulated(120)[1], owner)
    edit(survey, "Q2", key={"options": [2]})
    sign_in(owner)
    page.goto(create_from_preset(survey, "smart").get_absolute_url())
    first_finding = page.locator("section", has_text="Main findings").get_by_role("listitem").first
    expect(first_finding).to_contain_text("Review the key of Q2")

    page.get_by_role("button", name="Preview this key for Q2").click()
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("heading", name="No key is flagged")).to_be_visible()

    page.get_by_text("The people in the band").click()
    page.get_by_role("region", name="The people in the band").get_by_role("link").first.click()
    expect(page.get_by_text("Failed").first).to_be_visible()


def test_fairness_and_item_response_theory_are_added_to_a_view(page, sign_in, owner):
    survey = survey_of(simulated(120)[1], owner)
    sign_in(owner)
    page.goto(create_view(survey, "Advice").get_absolute_url())
    page.get_by_role("link", name="Edit").first.click()

    def add(title):
        page.get_by_role("button", name="Add", exact=True).first.click()
        page.locator("#drawer").get_by_role("button", name=title).click()

    add("Fairness")
    page.get_by_label("Compare groups by").select_option("Group")
    page.get_by_label("Group", exact=True).select_option("Day")
    page.get_by_role("button", name="Add to view").click()
    expect(page.get_by_role("heading", name="“Day” (60) against “Evening” (60)")).to_be_visible()

    add("Item Response Theory")
    page.get_by_label("2PL").check()
    page.get_by_role("button", name="Add to view").click()
    page.get_by_text("Statistics of the 2PL model").click()
    expect(page.get_by_role("columnheader", name="Slope")).to_be_visible()
