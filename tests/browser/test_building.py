import pytest
from playwright.sync_api import expect

from surveys.editing import questions
from surveys.editing.context import editing
from surveys.models import Question, Survey
from tests.factories import add_question, make_survey
from tests.surveys.building.support import names, url
from tests.surveys.building.test_images import picture

PASTE = """(field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""


@pytest.fixture
def draft(page, sign_in, owner):
    sign_in(owner)
    return make_survey(owner, status="draft")


def question_box(page):
    return page.get_by_role("textbox", name="Question", exact=True)


def labels(question):
    return [option.label for option in question.options]


def test_a_quiz_is_written_by_keyboard_checked_and_opened(page, sign_in, owner):
    sign_in(owner)
    page.goto("/")
    page.get_by_role("link", name="New survey").click()
    page.get_by_label("Title").fill("Geography")
    page.keyboard.press("Enter")
    page.wait_for_url("**/questions/")
    page.get_by_role("button", name="Single choice").press("Enter")
    expect(question_box(page)).to_be_focused()
    page.keyboard.type("Capital?")
    page.get_by_role("textbox", name="Option").first.focus()
    page.keyboard.type("Bergen\nOslo")
    for key in ("Tab", "Space", "Control+Shift+Enter"):
        page.keyboard.press(key)

    expect(page.locator(".saved")).to_have_count(1)
    expect(question_box(page)).to_be_focused()
    page.keyboard.type("River?")
    page.get_by_role("textbox", name="Option").first.evaluate(
        PASTE, "a) Nile\nb) Po\nc) Ob\nd) Ems"
    )
    page.get_by_role("button", name="Add “Other”").click()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("2 questions")).to_be_visible()
    first, second = Survey.objects.get().questions.all()
    assert (labels(first), first.key) == (["Bergen", "Oslo"], {"options": [2]})
    assert labels(second) == ["Nile", "Po", "Ob", "Ems", "Other"]
    assert second.options[-1].is_other

    page.get_by_role("link", name="Open for responses").click()
    page.get_by_role("dialog").get_by_role("link", name="Q2").click()
    page.get_by_role("checkbox", name="Right", exact=True).nth(0).check()
    page.get_by_role("checkbox", name="Right", exact=True).nth(1).check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("2 points")).to_be_visible()
    page.get_by_role("link", name="Open for responses").click()
    expect(page.get_by_role("dialog")).to_contain_text("One thing needs a look")  # No names.
    page.get_by_role("button", name="Open anyway").click()
    expect(page.get_by_text("The survey is open.")).to_be_visible()
    assert Survey.objects.get().questions.last().key == {"options": [2]}


def test_questions_are_reordered_duplicated_deleted_and_restored(page, draft):
    for text in ("First", "Second", "Third"):
        add_question(draft, "text", text=text)
    page.goto(url("survey-questions", draft))
    cards = page.locator(".saved")
    with page.expect_response("**/move/"):
        cards.nth(2).locator(".handle").drag_to(cards.first, target_position={"x": 20, "y": 5})
    assert names(draft) == ["Q3", "Q1", "Q2"]

    cards.first.get_by_role("button", name="Edit").focus()
    page.keyboard.press("ArrowDown")
    with page.expect_response("**/move/"):
        page.keyboard.press("Alt+ArrowDown")
    assert names(draft) == ["Q3", "Q2", "Q1"]

    page.keyboard.press("d")
    expect(cards.nth(3).get_by_role("button", name="Edit")).to_be_focused()
    page.keyboard.press("Delete")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    assert names(draft) == ["Q3", "Q2", "Q1"]
    page.keyboard.press("Enter")
    expect(cards).to_have_count(4)
    assert names(draft) == ["Q3", "Q2", "Q1", "Q4"]


def test_a_formula_and_an_image_are_previewed_and_a_conflict_loses_nothing(page, draft):
    question = add_question(draft, text="Old")
    page.goto(url("survey-questions", draft))
    page.get_by_text("Old", exact=True).click()
    question_box(page).fill(r"Is it $\frac{1}{2}$?")
    page.get_by_role("button", name="Image").first.click()
    file = {"name": "box.png", "mimeType": "image/png", "buffer": picture()}
    page.get_by_label("Image", exact=True).set_input_files(file)
    page.get_by_label("What does it show?").fill("A red box")
    page.get_by_role("button", name="Insert image").click()
    expect(page.locator(".live-preview mfrac")).to_be_visible()
    expect(page.get_by_alt_text("A red box")).to_have_js_property("naturalWidth", 40)

    questions.edit(question, None, text="Theirs")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("Theirs")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".saved").get_by_alt_text("A red box")).to_be_visible()


def test_a_follow_up_changes_type_and_gets_a_condition(page, draft):
    source = add_question(draft, text="Happy?", options=["Yes", "No"], points=0)
    page.goto(url("survey-questions", draft))
    page.get_by_role("button", name="Rating scale").click()
    question_box(page).fill("Why not?")
    page.get_by_label("Type of question").select_option("Long text")
    expect(page.get_by_role("textbox", name="Option")).to_have_count(0)
    page.get_by_text("More settings").click()
    page.get_by_label("When to show it").select_option(index=1)
    page.get_by_label("No", exact=True).check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Shown only if Q1 is: No")).to_be_visible()
    saved = draft.questions.last()
    assert (saved.type, saved.text, saved.key) == ("long-text", "Why not?", None)
    assert saved.show_if == {"question": source.pk, "options": [2]}


def test_an_answer_key_is_typed_as_letters(page, draft):
    add_question(draft, answer="A")
    add_question(draft, points=0)
    add_question(draft, points=2)
    page.goto(url("survey-answer-key", draft))
    page.get_by_role("checkbox", name="A", exact=True).first.focus()
    page.keyboard.type("bdc\n")
    expect(page.get_by_text("Answer key saved.")).to_be_visible()
    saved = [(question.key["options"], question.points) for question in draft.questions.all()]
    assert saved == [([2], 1), ([4], 1), ([3], 2)]


def test_deleting_for_good_asks_first(page, draft):
    page.goto(url("survey-settings", draft))
    page.get_by_role("button", name="Move to bin").click()
    page.get_by_role("link", name="Bin (1)").click()
    page.get_by_role("button", name="Delete for good").click()
    page.get_by_role("alertdialog").get_by_role("button", name="Cancel").click()
    assert Survey.objects.exists()
    page.get_by_role("button", name="Delete for good").click()
    page.get_by_role("alertdialog").get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("The bin is empty")).to_be_visible()
    assert not Survey.objects.exists()


def test_being_signed_out_in_the_middle_of_an_edit_loses_nothing(page, draft, sign_in):
    page.goto(url("survey-questions", draft))
    page.get_by_role("button", name="Short text").click()
    question_box(page).fill("Still here?")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("You have been signed out.")).to_be_visible()
    sign_in(draft.owner)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".saved")).to_contain_text("Still here?")


def test_the_keys_of_200_questions_with_5_options_are_saved_at_once(page, sign_in, survey):
    options = add_question(survey, "multiple", options=list("ABCDE")).stored_options
    with editing(survey, None):
        Question.objects.bulk_create(
            Question(
                survey=survey, type="multiple", name=f"Q{n}", position=n, stored_options=options
            )
            for n in range(2, 201)
        )
    sign_in(survey.owner)
    page.goto(f"/surveys/{survey.pk}/answer-key/")
    page.locator("[name$=-options]").evaluate_all("all => all.forEach(box => box.checked = true)")
    page.get_by_role("button", name="Save answer key").click()
    expect(page.get_by_text("Answer key saved.")).to_be_visible()
    assert [q.right_options for q in survey.questions.all()] == [[1, 2, 3, 4, 5]] * 200
