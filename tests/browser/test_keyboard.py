"""The main jobs with no pointer: only Tab reaches a control, and the focus is always in sight."""

from playwright.sync_api import expect

from tests.factories import add_question, scored_survey
from tests.surveys.taking.respondent import add_section, configure, stored

MOST_TABS = 60
IS_IN_SIGHT = """control => {
    const { x, y, width, height } = control.getBoundingClientRect();
    const onTop = document.elementFromPoint(x + width / 2, y + height / 2);
    const outlined = [control, control.parentElement].some(
        (part) => getComputedStyle(part).outlineStyle !== "none");
    return outlined && control.contains(onTop);
}"""


def tab_to(page, role, name, *keys):
    control = page.get_by_role(role, name=name).first
    expect(control).to_be_visible()
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)
    page.wait_for_load_state()
    for _press in range(MOST_TABS):
        if control.evaluate("control => control === document.activeElement"):
            break
        page.keyboard.press("Tab")
    expect(control).to_be_focused()
    assert control.evaluate(IS_IN_SIGHT), name
    for key in keys:
        page.keyboard.press(key)


def test_a_timed_test_is_taken_by_keyboard_alone(new_page, survey):
    single = add_question(survey, options=["Paris", "Rome"], answer="Rome")
    several = add_question(survey, "multiple", options=["Two", "Three", "Four"])
    add_section(survey, starts_page=True)
    rating = add_question(survey, "rating", text="Pace", grid="Rate these")
    essay = add_question(survey, "long-text", text="Why?", required=True)
    configure(survey, access="code", access_code="x", time_limit_minutes=30)
    page = new_page(viewport={"width": 800, "height": 450}, reduced_motion="reduce")

    page.goto(f"/s/{survey.token}/")
    tab_to(page, "textbox", "Access code", "x", "Enter")
    tab_to(page, "radio", "Paris", "ArrowDown")
    tab_to(page, "checkbox", "Three", "Space")
    tab_to(page, "button", "Next", "Enter")
    tab_to(page, "radio", "1", "ArrowRight", "ArrowRight")
    tab_to(page, "button", "Submit", "Enter")
    tab_to(page, "link", "Why?", "Enter")
    tab_to(page, "textbox", "Why?", "s", "o")
    tab_to(page, "button", "Submit", "Enter")

    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert stored(survey) == [
        {single.column: 2, several.column: [2], rating.column: 3, essay.column: "so"}
    ]


def test_a_view_is_built_by_keyboard_alone(page, sign_in, owner):
    survey = scored_survey(owner=owner)
    sign_in(owner)
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"/surveys/{survey.pk}/results/")

    tab_to(page, "link", "Analysis", "Enter")
    tab_to(page, "button", "+ New View", "Enter")
    tab_to(page, "textbox", "Name", "Q", "Enter")
    tab_to(page, "link", "Choose blocks", "Enter")
    tab_to(page, "button", "Reliability & Consistency", "Enter")
    expect(page.locator("#board")).to_contain_text("0.750")
    tab_to(page, "button", "Add", "Enter")
    tab_to(page, "button", "Note", "Enter")
    tab_to(page, "textbox", "Heading", "H", "i")
    tab_to(page, "button", "Add to view", "Enter")
    expect(page.locator("#board h2")).to_have_count(2)
    tab_to(page, "button", "Move later", "Enter")
    expect(page.locator("#board h2")).to_have_text(["Hi", "Reliability & Consistency"])
    tab_to(page, "link", "Done", "Enter")

    expect(page.get_by_role("link", name="Edit", exact=True)).to_be_visible()
    assert [each.block for each in survey.views.get(name="Q").placements.all()] == [
        "note",
        "reliability",
    ]
