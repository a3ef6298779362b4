import pytest
from playwright.sync_api import expect

from imports.demos import FOLDER
from surveys.models import Survey
from tests.imports import questionnaire
from tests.imports.support import SAMPLES, cells, imported, labels, totals


@pytest.fixture
def choose(page, sign_in, owner):
    sign_in(owner)

    def choose(content, url="/import/"):
        page.goto(url)
        file = {"name": "exam.csv", "mimeType": "text/csv", "buffer": content}
        page.get_by_label("Drop a file here").set_input_files(file)
        expect(page.get_by_role("heading", name="Check before importing")).to_be_visible()

    return choose


def test_an_exam_goes_from_a_spreadsheet_to_its_reliability(page, choose):
    absentees = "".join(f"{n}{',' * 13}\n" for n in range(251, 264))
    choose((FOLDER / "training-assessment.csv").read_bytes() + absentees.encode())

    page.get_by_label("Type or paste the whole key").fill("ADACCABDBCAD")
    page.keyboard.press("Enter")
    expect(page.get_by_text("13 people answered nothing")).to_be_visible()
    page.get_by_role("radiogroup", name="Right answer to Q1", exact=True).get_by_label("B").check()
    page.get_by_label("Points for Q5").fill("2")
    page.get_by_label("Points for Q12").fill("2")
    page.get_by_label("Pass mark").fill("70")
    page.keyboard.press("Tab")
    expect(page.locator("#summary")).to_contain_text("/ 14")
    page.get_by_role("button", name="Mark as “did not sit”").click()
    expect(page.get_by_role("button", name="Count them")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()

    expect(page.get_by_role("link", name="Assessment Report")).to_be_visible()
    expect(page.get_by_text("0.688").first).to_be_visible()
    assert Survey.objects.get().pass_percent == 70


def test_one_raters_order_is_corrected_for_both(page, choose):
    choose((FOLDER / "role-play-ratings.csv").read_bytes())
    order = ["Excellent", "Good", "Fair", "Poor"]

    page.get_by_label("More about rater_a").click()
    page.get_by_role("textbox", name="Options in order").fill("\n".join(order))
    page.keyboard.press("Tab")
    expect(page.get_by_text("the order is only a guess")).to_have_count(0)
    page.get_by_role("button", name="Import", exact=True).click()

    expect(page.get_by_text("0.754").first).to_be_visible()
    assert labels(Survey.objects.get(), "rater_b") == order


def test_marks_are_graded_once_the_maximum_is_given_without_javascript(new_page, sign_in, owner):
    page = new_page(java_script_enabled=False)
    sign_in(owner, on=page)
    page.goto("/import/")
    file = {"name": "marks.csv", "mimeType": "text/csv", "buffer": b"Q1;Q2\n2,5;4\n1;0\n"}
    page.get_by_label("Drop a file here").set_input_files(file)
    page.get_by_role("button", name="Preview").click()

    page.get_by_label("Each question is out of").fill("5")
    page.get_by_role("button", name="Use as points").click()
    expect(page.locator("#summary")).to_contain_text("/ 10")
    page.get_by_role("button", name="Import", exact=True).click()

    expect(page.get_by_role("link", name="Assessment Report")).to_be_visible()
    assert totals(Survey.objects.get()) == [6.5, 1]


def test_the_same_file_is_not_added_twice_unnoticed(page, choose, owner):
    content = (SAMPLES / "zipgrade.csv").read_bytes()
    survey = imported(content, owner=owner)

    choose(content, f"/surveys/{survey.pk}/import/")
    page.get_by_role("button", name="Import", exact=True).click()

    expect(page.get_by_role("alert").filter(has_text="already imported")).to_be_visible()
    assert survey.responses.count() == 4


def test_the_preview_asks_whose_key_and_whose_names_a_file_has(page, choose, owner):
    survey = imported("Name,Q1\nKey,A\nAmy,A\nBo,B\n", owner=owner)
    choose(b"Wer,Q1\nKey,B\nCy,A\nDina,B\n", f"/surveys/{survey.pk}/import/")

    page.get_by_role("button", name="They are the same").click()
    page.get_by_role("button", name="Score them as the survey does").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_role("button", name="Import", exact=True).click()

    expect(page.get_by_text("Imported 2 responses")).to_be_visible()
    survey.refresh_from_db()
    assert (cells(survey, "Name")[2:], totals(survey)[2:]) == (["Cy", "Dina"], [1, 0])


def test_a_questionnaire_is_set_up_once_on_a_phone(page, choose):
    page.set_viewport_size({"width": 360, "height": 740})
    choose(questionnaire.google(questionnaire.answers()))

    items = page.locator(".column", has_text="40 columns")
    items.locator(".column-more summary").click()
    items.get_by_label("Neutral", exact=True).check()
    items.get_by_role("button", name="Done").click()

    expect(items.locator(".points .missing")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url("**/views/**")
    first = Survey.objects.get().questions.first()
    assert [o.label for o in first.options if o.missing] == ["Neutral", "Not applicable"]
