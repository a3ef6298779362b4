from PIL import Image
from playwright.sync_api import expect

from analysis.workspace.arranging import add_block, create_view
from imports.waves import run_again
from tests.browser.auditor import Auditor
from tests.factories import add_question, add_rows, make_survey


def test_a_chart_downloads_and_its_cells_copy_without_formulas(new_page, sign_in, owner):
    survey = make_survey(owner)
    add_question(survey, name="Team", options=["=1+1", "B"], points=0)
    add_rows(survey, {"Team": ["=1+1", "B", "B"]})
    view = create_view(survey, "Report")
    add_block(view, "question-summary", {"question": "Team"})
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    sign_in(owner, page)
    page.goto(view.get_absolute_url())

    page.click(".take-away summary")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as PNG").click()
    assert Image.open(download.value.path()).width == 3 * 648

    page.click(".take-away summary")
    page.get_by_role("button", name="Copy for a spreadsheet").click()
    expect(page.locator("#toasts")).to_contain_text("Copied.")
    lines = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert [line.split("\t")[0] for line in lines] == ["'=1+1", "B"]


def test_a_filled_change_card_is_accessible_and_its_figures_copy_as_numbers(
    new_page, sign_in, owner
):
    earlier = make_survey(owner, is_graded=False)
    add_question(earlier, "identifier", name="ID")
    add_question(earlier, "rating", name="Mood & <b>")
    add_rows(earlier, {"ID": "abcdef", "Mood & <b>": "445555"})
    later = run_again(earlier, owner)
    add_rows(later, {"ID": "abcdez", "Mood & <b>": "123122"})
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    sign_in(owner, page)
    page.goto(later.views.get().get_absolute_url())

    page.click(".take-away summary")
    page.get_by_role("button", name="Copy for a spreadsheet").click()
    expect(page.locator("#toasts")).to_contain_text("Copied.")
    name, *figures = page.evaluate("navigator.clipboard.readText()").splitlines()[1].split("\t")
    assert name.startswith("Mood & <b>")
    assert figures[:3] == ["-2.80", "4.60", "1.80"]

    (auditor := Auditor(page)).visit("Change", page.url)
    assert not auditor.faults
