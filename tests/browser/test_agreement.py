import openpyxl
from playwright.sync_api import expect

from tests.analysis.blocks.agreement.support import GRADES, rated

COLUMNS = {
    "rater_a": ["Good"] * 8 + ["Fair"] * 6 + ["Poor"] * 4 + ["Excellent"] * 2,
    "rater_b": ["Good"] * 6 + ["Fair"] * 7 + ["Poor"] * 5 + ["Excellent", "Good"],
}
# 16 of 20 agree, and chance gives (8 × 7 + 6 × 7 + 4 × 5 + 2 × 1) / 400 = 0.3.
KAPPA = "0.714"


def test_from_compare_responses_to_the_workbook_the_calculator_and_a_saved_block(
    page, sign_in, owner, tmp_path
):
    survey = rated(COLUMNS, owner=owner)
    sign_in(owner)
    page.goto(f"/surveys/{survey.pk}/analysis/")
    page.get_by_role("link", name="Compare Responses").click()
    page.get_by_label("How do responses differ based on:").select_option("rater_a")
    expect(page.get_by_text("association, not agreement")).to_be_visible()
    page.get_by_label("Advanced").check()
    expect(page.get_by_text("Chi-square =")).to_be_visible()
    expect(page.get_by_label("Table", exact=True)).to_be_checked()
    page.get_by_label("Cells").select_option(label="Row %")
    expect(page.locator(".crosstab")).to_contain_text("75.0%")
    page.get_by_label("Heatmap").check()
    expect(page.locator(".crosstab .heat")).to_have_count(16)

    with page.expect_download() as download:
        page.get_by_role("link", name="Workbook").click()
    download.value.save_as(tmp_path / "book.xlsx")
    rows = openpyxl.load_workbook(tmp_path / "book.xlsx")["Observed Frequencies"].values

    page.get_by_role("link", name="Open Rater Agreement").click()
    expect(page.locator(".hero")).to_contain_text(KAPPA)
    page.get_by_role("button", name="Save to View").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("[data-block=agreement] .hero")).to_contain_text(KAPPA)

    page.get_by_role("link", name="Calculators").click()
    page.get_by_role("link", name="Cohen's Kappa").click()
    paste = "\n".join("\t".join(map(str, row)) for row in rows if row[0])
    page.get_by_label("Matrix of counts").fill(paste)
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator(".big-number")).to_have_text(KAPPA)
    expect(page.get_by_label("Role of row 6").locator("option:checked")).to_have_text("Total")


def test_a_saved_comparison_keeps_its_options_and_switches_in_place(page, sign_in, owner):
    survey = rated(COLUMNS, owner=owner)
    sign_in(owner)
    page.goto(f"/surveys/{survey.pk}/compare/?by=rater_b&mode=advanced")
    page.get_by_role("button", name="Save to View").click()
    page.get_by_role("button", name="Save", exact=True).click()
    card = page.locator("[data-block=compare]")
    expect(card.locator(".crosstab")).to_be_visible()
    card.get_by_label("Simple").check()
    expect(card.locator(".chart-stackedbars")).to_be_visible()
    expect(card.get_by_label("Heatmap")).to_be_hidden()


def test_a_sheet_is_keyed_in_without_waiting_between_entries(page, sign_in, owner):
    sign_in(owner)
    page.goto("/surveys/double-coding/")
    page.get_by_label("What is being rated?").fill("Interviews")
    page.get_by_label("Categories", exact=True).fill("Pass\nFail")
    page.get_by_role("button", name="Create the sheet").click()
    expect(page.get_by_role("radio", name="Pass").first).to_be_focused()

    page.keyboard.type("11\n12\n22\n22\n1-\n")
    expect(page.get_by_role("heading", name="5 entries")).to_be_visible()
    page.keyboard.type("21")
    page.keyboard.press("Backspace")
    page.keyboard.type("-\n")
    expect(page.locator("tbody tr").first).to_contain_text("6 Fail —", use_inner_text=True)

    page.get_by_role("link", name="See the agreement").click()
    expect(page.locator(".hero")).to_contain_text("0.500")
    expect(page.get_by_text("and 2 rated only once")).to_be_visible()


def test_a_bad_key_stops_the_typist_and_a_second_pass_joins_the_first(page, sign_in, owner):
    sign_in(owner)
    page.goto("/surveys/double-coding/")
    page.get_by_label("What is being rated?").fill("Interviews")
    page.get_by_role("button", name="Create the sheet").click()
    expect(page.get_by_role("radio", name="Excellent").first).to_be_focused()

    page.keyboard.type("1-\n72\n33\n")
    expect(page.get_by_text("Stopped at 7")).to_be_visible()
    expect(page.locator("#entry :checked")).to_have_count(0)
    page.keyboard.press("Backspace")
    page.keyboard.type("42\n")
    expect(page.locator("tbody tr").first).to_contain_text("2 Poor Good", use_inner_text=True)

    page.get_by_label("Entry", exact=True).fill("1")
    page.keyboard.type("\n-2\n-3\n11\n")
    expect(page.get_by_text("already rated differently")).to_be_visible()
    page.get_by_role("button", name="Replace its ratings").click()
    expect(page.locator("tbody")).to_contain_text(
        "2 Poor Fair 1 Excellent Good", use_inner_text=True
    )
    expect(page.get_by_role("heading", name="2 entries")).to_be_visible()


def test_confirming_a_guessed_order_brings_the_weighted_kappas(page, sign_in, owner):
    survey = rated(COLUMNS, sorted(GRADES), owner, order_is_guessed=True)
    sign_in(owner)
    page.goto(f"/surveys/{survey.pk}/agreement/")
    page.get_by_role("link", name="Confirm the order").click()
    page.get_by_label("2nd").select_option("Good")
    expect(page.get_by_label("3rd")).to_have_value("Fair")
    page.get_by_role("button", name="Confirm this order").click()
    page.get_by_label("The ratings are").select_option("ordinal")
    # Four entries are a step apart, against a mean squared distance of 1.64 by chance.
    expect(page.locator(".hero")).to_contain_text("0.878")


def test_the_score_calculators_work_for_a_visitor(page):
    page.goto("/calculators/")
    page.get_by_role("link", name="Cronbach's Alpha").click()
    page.get_by_label("Scores").fill("Q1\tQ2\tQ3\n1\t1\t1\n1\t1\t0\n1\tO\t0\n0\t0\t0")
    page.get_by_role("button", name="Calculate").click()
    expect(page.get_by_text("Row 4, column 2 (Q2): “O” is not a number.")).to_be_visible()
    page.get_by_role("link", name="KR-20").click()
    page.get_by_role("link", name="Show an example").click()
    expect(page.get_by_text("9 rows × 5 columns")).to_be_visible()
    page.get_by_role("link", name="Standard Error of Measurement").click()
    page.get_by_label("Standard deviation").fill("3.15")
    page.get_by_label("Reliability").fill("0.688")
    page.keyboard.press("Enter")
    expect(page.locator(".big-number")).to_have_text("1.76")
