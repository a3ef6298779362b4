import re

from playwright.sync_api import expect

from analysis.workspace.arranging import add_block, create_view
from analysis.workspace.presets import create_from_preset
from analysis.workspace.publishing import share_view
from tests.factories import answer, reference_test, scored_survey


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def test_the_greyed_card_leads_to_grading_and_then_to_the_figures(page, sign_in, owner):
    survey = scored_survey(owner=owner, is_graded=False)
    sign_in(owner)
    page.goto(f"/surveys/{survey.pk}/analysis/")
    button(page, "+ New View").click()
    page.get_by_label("Name", exact=True).fill("Quality")
    button(page, "Create view").click()
    link(page, "Edit").click()
    button(page, "Add").click()
    offer = page.get_by_role("dialog", name="Add blocks").locator("[data-block=reliability]")
    expect(offer).to_have_class(re.compile("unavailable"))
    button(offer, "Enable grading on this survey").click()
    page.get_by_role("button", name="Reliability & Consistency").click()
    expect(page.locator("#board [data-block=reliability]")).to_contain_text("0.750")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_blocks_are_arranged_by_keyboard_or_by_dragging(page, sign_in, owner):
    view = create_view(scored_survey(owner=owner), "Report")
    for name in ("First", "Second"):
        add_block(view, "note", {"heading": name})
    sign_in(owner)
    page.goto(f"{view.get_absolute_url()}?edit=1")
    titles, cards = page.locator("#board h2"), page.locator(".block-card")

    def press(control):
        expect(page.locator(".htmx-settling, .htmx-added")).to_have_count(0)
        control.press("Enter")

    press(button(cards.first, "Move later"))
    expect(titles).to_have_text(["Second", "First"])
    expect(button(cards.last, "Move later")).to_be_focused()
    press(button(cards.last, "Half width"))
    expect(button(cards.last, "Full width")).to_be_focused()
    press(button(cards.last, "Configure"))
    page.get_by_label("Heading").fill("Minutes")
    press(button(page, "Save"))
    expect(titles).to_have_text(["Second", "Minutes"])
    cards.last.locator(".grip").drag_to(cards.first)
    expect(titles).to_have_text(["Minutes", "Second"])
    press(button(cards.last, "Remove"))
    press(button(page.get_by_role("alertdialog"), "Remove"))
    expect(titles).to_have_text(["Minutes"])
    expect(button(page, "Undo")).to_be_focused()


def test_results_are_saved_to_a_view_then_filtered_and_shared(page, new_page, sign_in, owner):
    survey = reference_test("training-assessment", "weighted", owner)
    sign_in(owner)
    page.goto(f"/surveys/{survey.pk}/results/")
    link(page, "Score Distribution").click()
    expect(page.locator("#test-results")).to_contain_text("3.15")
    page.get_by_text("Save to View").click()
    button(page, "Reliability").click()
    button(page, "Save").click()
    expect(page.locator("#board")).to_contain_text("0.688")

    button(page, "Filter").click()
    link(page, "Sales").click()
    expect(page.locator(".filter-bar")).to_contain_text("of 250 respondents")
    expect(page.locator("#board")).not_to_contain_text("0.688")
    button(page, "Save filter with view").click()
    expect(page.get_by_text("now opens with this filter")).to_be_visible()

    page.get_by_label("View actions").click()
    button(page, "Share a read-only link").click()
    button(page, "Create link").click()
    reader = new_page(viewport={"width": 360, "height": 740})
    reader.goto(page.get_by_label("Read-only link").input_value())
    expect(reader.locator(".report-heading")).to_contain_text("Department: Sales")
    assert reader.evaluate("document.documentElement.scrollWidth") == 360
    button(page, "Revoke link").click()
    expect(button(page, "Create link")).to_be_visible()
    assert reader.reload().status == 404


def test_newer_responses_reach_a_shared_link_when_it_is_updated(page, new_page, sign_in, owner):
    view = create_from_preset(reference_test("training-assessment", "weighted", owner), "smart")
    share_view(view)
    for _ in range(5):
        answer(view.survey)
    reader = new_page()
    reader.goto(view.shared_path)
    expect(reader.locator(".report-heading")).to_contain_text(re.compile("until.*n = 250", re.S))
    sign_in(owner)
    page.goto(view.get_absolute_url())
    page.get_by_label("View actions").click()
    button(page, "Share a read-only link").click()
    expect(page.get_by_role("dialog")).to_contain_text("5 newer responses")
    button(page, "Update link").click()
    expect(button(page, "Update link")).to_have_count(0)
    reader.reload()
    expect(reader.locator(".report-heading")).to_contain_text("n = 255")

    answer(view.survey)
    page.reload()
    page.get_by_role("button", name="Shared as of").click()
    button(page, "Replace link").click()
    button(page.get_by_role("alertdialog"), "Replace link").click()
    expect(page.get_by_text("The link is up to date.")).to_be_visible()
    assert reader.reload().status == 404
    reader.goto(page.get_by_label("Read-only link").input_value())
    expect(reader.locator(".report-heading")).to_contain_text("n = 256")


def test_printing_waits_for_a_slow_block_and_states_the_date_filter_and_n(page, sign_in, owner):
    view = create_from_preset(reference_test("training-assessment", "weighted", owner), "smart")
    add_block(view, "irt")
    held = []
    page.route("**/blocks/*/?*", lambda route: held.append(route))
    page.add_init_script("window.print = () => { document.title = 'printed'; }")
    sign_in(owner)
    with page.expect_request("**/blocks/*/?*"):
        page.goto(f"{view.get_absolute_url()}?since=2000-01-01")
    button(page, "Print").click()
    assert page.title() != "printed"
    held[0].continue_()
    expect(page).to_have_title("printed")
    page.emulate_media(media="print")
    heading = page.locator(".report-heading")
    expect(heading).to_be_visible()
    expect(heading).to_contain_text(re.compile(r"Date.*20\d\d.*From 1 Jan 2000.*n = 250", re.S))
    expect(page.get_by_role("button")).to_have_count(0)


def test_a_cards_switches_and_a_typed_score_are_kept(page, sign_in, owner):
    view = create_view(reference_test("training-assessment", "weighted", owner), "Report")
    add_block(view, "compare", {"by": "Department", "question": "Q1"})
    sign_in(owner)
    page.goto(view.get_absolute_url())
    for name in ("Advanced", "Heatmap"):
        page.get_by_text(name, exact=True).click()
    page.get_by_label("Cells").select_option("row")
    expect(page.get_by_text("Percentages are of each row.")).to_be_visible()

    button(page, "Filter").click()
    page.get_by_label("Lowest score (%)").fill("50")
    link(page.get_by_role("dialog"), "Sales").click()
    expect(page.locator(".filter-bar .chip")).to_contain_text(["Sales", "Score ≥ 50%"])
    expect(page.get_by_label("Heatmap")).to_be_checked()
    expect(page.get_by_label("Cells")).to_have_value("row")
