from PIL import Image
from playwright.sync_api import expect

from analysis.workspace.arranging import add_block, create_view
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
