import re

from django.urls import reverse
from playwright.sync_api import expect

from surveys.answers import display
from tests.browser.auditor import Auditor
from tests.browser.test_building import PASTE, question_box
from tests.factories import add_question, answer
from tests.surveys.types.test_part_types import blanks, matching, ordering


def test_the_three_types_are_written_answered_on_a_phone_and_marked(
    page, new_page, sign_in, owner, survey
):
    sign_in(owner)
    page.goto(reverse("survey-questions", args=[survey.pk]))
    page.get_by_role("button", name="Matching").click()
    question_box(page).fill("Match the capitals.")
    page.get_by_role("textbox", name="Item").first.focus()
    page.keyboard.type("France\nParis\n")
    page.locator(":focus").evaluate(PASTE, "Spain\tMadrid\nItaly\tRome")
    page.get_by_role("button", name="Add distractor").click()
    page.keyboard.type("Oslo")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".saved")).to_have_count(1)

    page.get_by_role("button", name="Order or rank").click()
    question_box(page).fill("From first to last:")
    page.get_by_role("textbox", name="Item").first.focus()
    page.keyboard.type("Egg\nLarva\nMoth")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".saved")).to_have_count(2)

    page.get_by_role("button", name="Fill in the blanks").click()
    question_box(page).fill("Paris is on the [[*Seine|Loire]].")
    question_box(page).evaluate("box => box.setSelectionRange(0, 6)")
    page.get_by_role("button", name="Make a blank").click()
    expect(question_box(page)).to_have_value("[blank 1] is on the [blank 2].")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".saved")).to_have_count(3)

    phone = new_page(viewport={"width": 360, "height": 1400})
    phone.goto(reverse("take", args=[survey.token]))
    for country, city in [("France", "Paris"), ("Spain", "Oslo")]:
        phone.get_by_label(country).select_option(label=city)
    for item in ("Moth", "Larva", "Egg"):
        phone.get_by_role("button", name=f"Move up: {item}").focus()
        phone.keyboard.press("Enter")
        phone.keyboard.press("Enter")
    phone.get_by_label("Blank 1").fill("paris")
    phone.get_by_label("Blank 2").select_option(label="Loire")
    expect(phone.locator("#progress")).to_have_text(re.compile("3 of 3"))
    expect(phone.locator("#save-state")).to_have_attribute("data-state", "saved")
    phone.reload()
    expect(phone.locator(".ordering label")).to_have_text(["Egg", "Larva", "Moth"])
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    phone.get_by_role("button", name="Submit").click()
    expect(phone.get_by_text("Thank you")).to_be_visible()

    page.goto(reverse("survey-response", args=[survey.pk, 1]))
    expect(page.locator(".answer-line .num")).to_have_text(["0.33 / 1", "1 / 1", "0.5 / 1"])


def test_an_order_is_a_blank_until_it_is_kept_or_dragged(page, survey):
    question = ordering(survey)
    page.goto(reverse("take", args=[survey.token]))
    progress, labels = page.locator("#progress"), page.locator(".ordering label")
    expect(progress).to_have_text(re.compile("0 of 1"))
    page.get_by_role("button", name="Keep this order").click()
    expect(progress).to_have_text(re.compile("1 of 1"))
    page.get_by_role("button", name="Clear answer").click()
    expect(progress).to_have_text(re.compile("0 of 1"))

    first, *rest = labels.all_text_contents()
    page.locator(".item-grip").first.drag_to(page.locator(".ordering-tools"))
    expect(labels).to_have_text([*rest, first])
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Thank you")).to_be_visible()
    shown = display(question, survey.responses.get().answers)
    assert re.findall("[A-D]", shown) == [*rest, first]


def test_their_fields_editors_and_marks_are_accessible(page, sign_in, owner, survey):
    wordy = ["$x^2$", "A match that runs on for far longer than any menu on a phone could show"]
    add_question(survey, "matching", text="Match", parts=["Square", "שלום"], options=wordy)
    written = [make(survey) for make in (matching, ordering, blanks)]
    answer(survey, "", "France -> Oslo", "B; A; C; D", "1 -> " + "W" * 200)
    sign_in(owner)
    auditor = Auditor(page)
    auditor.visit("form", reverse("take", args=[survey.token]))
    auditor.visit("key", reverse("survey-answer-key", args=[survey.pk]))
    for name in ("survey-response", "response-edit"):
        auditor.visit(name, reverse(name, args=[survey.pk, 1]))
    expect(page.locator(".ordering label")).to_have_text([*"BACD"])
    page.goto(reverse("survey-questions", args=[survey.pk]))
    for opened, question in enumerate(written, 1):
        page.locator(f"#q{question.pk} .item-title").click()
        expect(page.locator(".editor")).to_have_count(opened)
    auditor.check("editors")
    assert not auditor.faults, "\n".join(auditor.faults)
