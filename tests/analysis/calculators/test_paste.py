import random

import numpy as np
import pytest

from analysis.calculators.answers import alpha
from tests.analysis.calculators.pasting import asked, counts, fault, pasted, right_or_wrong, scores

SCORES = [[1, 1, 1], [1, 1, 0], [1, 0, 0], [0, 0, 0]]
COUNTS = [[20, 5], [10, 15]]


def tabs(text):
    return text.replace("|", "\t").replace("/", "\r\n")


@pytest.mark.parametrize(
    "text",
    [
        "1 1 1\n1  1 0\n 1 0 0\n0 0 0 \n",
        "1, 1, 1\n1, 1, 0\n\n1, 0, 0\n0, 0, 0",
        "\ufeffQ1;Q2;Q3\n1,0;1,0;1,0\n1;1;0\n1;0;0\n0;0;0",
        "Student 1,1,1,1\nStudent 2,1,1,0\nStudent 3,1,0,0\nStudent 4,0,0,0",
        "  Q1 Q2 Q3\n1 1 1 1\n2 1 1 0\n3 1 0 0\n4 0 0 0",
        tabs("1|1|1|3/1|1|0|2/1|0|0|1/0|0|0|0/3|2|1|6"),
        tabs("1|1|1|3/1|1|0|2/1|0|0|1/0|0|0|0/3|2|1|"),
        tabs("1|2|3/1|1|1/1|1|0/1|0|0/0|0|0"),
        tabs("Name|1|2|3|Total/a|1|1|1|3/b|1|1|0|2/c|1|0|0|1/d|0|0|0|0"),
        tabs("1|1|1|1/2|1|1|0/3|1|0|0/4|0|0|0"),
        tabs("20417|1|1|1/20022|1|1|0/20980|1|0|0/20533|0|0|0"),
        tabs("a|Sales|x|y|1|1|1/b|Sales|x|y|1|1|0/c|Billing|x|y|1|0|0/d|Sales|x|y|0|0|0"),
        tabs("Quiz 1, May|||/ID|A|B|C/7|1|1|1/3|1|1|0/9|1|0|0/8|0|0|0/Mean|.75|.5|.25/Checked"),
        tabs("Name|A|B|C/a|1|1|1/absent|-|-|-/b|1|1|0/c|1|0|0/d|0|0|0"),
        tabs("|TRUE|TRUE|TRUE|/|1|1||/|1|-|0|/|0|0|0|"),
        "Q1|Q2|Q3\n1|1|1\n1|1|0\n1|0|0\n0|0|0",
        tabs("Quiz 1/Student name|A|B|C/Ann Lee|1|1|1/Bo Li|1|1|0/Cy Wu|1|0|0/Di Ng|0|0|0"),
        tabs("Name|Q1|Q2|Q3/Al|1|1|1/Mark|1|1|0/Min|1|0|0/Di|0|0|0/Max points|1|1|1"),
        tabs("Name|Age|Q1|Q2|Q3|Passed/a|9|1|1|1|1/b|9|1|1|0|1/c|8|1|0|0|0/d|9|0|0|0|0"),
        tabs("Name|Q1|Q2|Q3/a|1|1|1/b|1|1|/c|1||/d|||"),
    ],
)
def test_the_same_scores_are_found_however_they_are_laid_out(text):
    assert scores(text) == SCORES


@pytest.mark.parametrize(
    "text",
    [
        "20 5\n10 15",
        "20 5 25\n10 15 25\n30 20 50",
        "20 5 25\n10 15 25",
        "Yes No\nYes 20 5\nNo 10 15",
        "1 2\n1 20 5\n2 10 15",
        "20.000 5.000\n10.000 15.000",
        tabs("|Yes|No|Total/Yes|20|5|25/No|10|15|25/Total|30|20|50"),
        tabs("A by B|0|1|Total/0|20|5|25/1|10|15|25/Total|30|20|50"),
        tabs("|No|Yes/Yes|5|20/No|15|10"),
        tabs("No|Yes|Rater/5|20|Yes/15|10|No"),
        tabs("|Good|Average/Good|20|5/Average|10|15"),
        tabs("||B||Total/||Yes|No|/A|Yes|20|5|25/|No|10|15|25/Total||30|20|50"),
        tabs("||B||Total/||1|2|/A|1|20|5|25/|2|10|15|25/Total||30|20|50"),
        tabs("Count|Column Labels/Row Labels|Y|N|Grand Total/Y|20|5|25/N|10|15|25"),
        tabs("Row Labels|N|Y|(blank)|Grand Total/N|20|5|1|26/Y|10|15||25/(blank)|2||3|5"),
    ],
)
def test_the_same_counts_are_found_however_they_are_laid_out(text):
    assert counts(text) == COUNTS


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 0, 0], [0, 1, 0], [1, 1, 0]],
        [[1, 0, 1], [0, 1, 1], [0, 0, 0], [1, 0, 1]],
    ],
)
def test_scores_that_happen_to_look_like_totals_or_numbering_are_kept(rows):
    text = "\n".join(" ".join(map(str, row)) for row in rows)
    assert scores(text) == rows


RATINGS = [
    [*row]
    for row in ["4534", "3243", "5445", "2322", "4353", "1232", "3434", "5543", "2123", "4455"]
]
NUMBERS = np.array(RATINGS, int)
ITEMS = ["Q1", "Q2", "Q3", "Q4"]


def sheet(before=None, after=None, under=None, items=ITEMS):
    before, after = before or {"Name": list("abcdefghij")}, after or {}
    rows = [[*before, *items, *after]]
    for at, ratings in enumerate(RATINGS):
        rows.append([*(c[at] for c in before.values()), *ratings, *(c[at] for c in after.values())])
    rows += [[label, *cells] for label, cells in (under or {}).items()]
    return "\n".join("\t".join(map(str, row)) for row in rows)


@pytest.mark.parametrize("items", [ITEMS, ["Clear", "Fair", "Useful", "Lively"]])
@pytest.mark.parametrize(
    "extras",
    [
        {"before": {"ID number": range(1, 11)}},
        {"before": {"Roll No": [7, 3, 9, 1, 4, 2, 8, 5, 10, 6]}},
        {"after": {"Total": NUMBERS.sum(1), "Score (%)": NUMBERS.sum(1) * 5}},
        {"after": {"Avg": NUMBERS.mean(1)}},
        {"after": {"Insgesamt": NUMBERS.sum(1), "Prozent": NUMBERS.sum(1) * 5}},
        {"under": {"Max points": [5] * 4}},
        {"under": {"Average": NUMBERS.mean(0), "St Dev": NUMBERS.std(0, ddof=1).round(2)}},
        {"under": {"Mean": NUMBERS.mean(0), "SD": NUMBERS.std(0).round(1), "N": [10] * 4}},
    ],
)
def test_what_stands_around_the_ratings_does_not_change_alpha(extras, items):
    assert alpha(pasted(sheet(**extras, items=items)).cleaned_data).value == "0.843"


@pytest.mark.parametrize(
    ("text", "name", "role"),
    [
        ("\n".join(map(" ".join, ["1234", *RATINGS])), "row-1", "heading"),
        (sheet(under={"Moyenne": NUMBERS.mean(0)}), "row-12", "summary"),
        (sheet(under={"Max": [5] * 4}), "row-12", "points"),
        (sheet(after={"Shoe size": [4, 5, 5, 3, 6, 4, 2, 5, 4, 3]}), "column-6", "detail"),
    ],
)
def test_a_guess_that_the_cells_do_not_bear_out_is_asked_about(text, name, role):
    assert asked(text) == [name]
    assert scores(text, {name: role}) == NUMBERS.tolist()


def test_any_row_or_column_can_be_given_another_role():
    text = "1 1 2\n1 1 2\n2 2 4"
    assert counts(text) == [[1, 1], [1, 1]]
    assert len(counts(text, {"row-3": "person", "column-3": "answers"})) == 3
    assert scores(text, {"row-1": "heading", "column-1": "id"}) == [[1, 2], [2, 4]]


def test_calling_a_column_the_total_keeps_the_last_person():
    assert scores("1 0 1\n0 0 0\n0 1 1\n1 0 1", {"column-3": "total"})[-1] == [1, 0]


def test_somebody_with_no_scores_is_asked_about_where_others_have_gaps():
    text = tabs("Name|Q1|Q2/a|1|0/b||1/c||/d|1|1")
    assert asked(text) == ["row-4"]
    assert scores(text, {"row-4": "person"}) == [[1, 0], [0, 1], [0, 0], [1, 1]]


def test_a_category_that_one_rater_never_chose_is_filled_in():
    assert counts(tabs("|A|C/A|4|/B|1|2/C||5")) == [[4, 0, 0], [1, 0, 2], [0, 0, 5]]


@pytest.mark.parametrize("names", ["ABCD", "1234", ["Poor", "Fair", "Good", "Best"]])
def test_each_rater_may_lack_a_different_category(names):
    text = tabs("Rows|{0}|{2}|{3}/{0}|4|1|/{1}|1|2|/{3}||1|5".format(*names))
    assert counts(text) == [[4, 0, 1, 0], [1, 0, 2, 0], [0, 0, 0, 0], [0, 0, 1, 5]]


def test_a_misspelt_category_is_not_taken_for_another():
    assert "“poor” and “por”" in fault(tabs("|Good|Por/Good|4|1/Poor|1|2"), counts)


def test_numbers_are_read_as_an_import_reads_them():
    assert counts(tabs("1,520|266/234|1 512"))[0][0] == 1520
    assert scores("1,5 2,125\n−0,25 1") == [[1.5, 2.125], [-0.25, 1]]
    assert scores("1,5;2,5\n0,5;1,5") == [[1.5, 2.5], [0.5, 1.5]]
    assert scores(tabs("50%|75%/100%|25%")) == [[50, 75], [100, 25]]


def test_rows_with_an_empty_cell_can_be_left_out_and_are_named():
    form = pasted(tabs("Name|A|B|Total/a|1|2|3/b||1|1/c|2|2|4"), blanks="omit")
    assert form.cleaned_data["matrix"].values.tolist() == [[1, 2], [2, 2]]
    assert form.cleaned_data["matrix"].notes == ["1 row is left out for an empty cell: 3."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tabs("A|B|C/1|1|1//1|l|0/0|0|0"), "Row 4, column 2 (B): “l” is not a number"),
        ("1 x 1\n1 1 0\n0 0 0", "Row 1, column 2: “x”"),
        ("x 1 1\n1 1 0\n0 0 0", "Row 1, column 1: “x”"),
        ("1 1 1\n1 1 0\n0 0 nan", "Row 3, column 3: “nan”"),
        ("1 1 1\n1 1\n0 0 0", "Row 2 has 2 cells"),
        (tabs("1,500|2/1|1"), "thousands or a decimal"),
        ('1,1\n"1,0\n0,0', "Row 2 has a quotation mark"),
        ("A B\nC D", "No table of numbers"),
        pytest.param("1 0\n" * 200_000, "too much", id="long"),
        pytest.param("1 " * 501, "too much", id="wide"),
        pytest.param("1" * 40_000, "more than 1,000 characters", id="one long cell"),
        (tabs("Name|Q1|Q2/Answer key|2|3/a|2|1/b|1|3"), "Row 2 is an answer key"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    assert message in fault(text, scores)


def test_each_calculator_checks_its_own_kind_of_number():
    assert "Row 2, column 1: “2” is neither 0 nor 1" in fault("1 0\n2 1", right_or_wrong)
    assert "Row 1, column 2: “-5” is not a whole count" in fault("20 -5\n10 15", counts)
    assert "2 × 3" in fault("20 5 1\n10 15 2", counts)


def test_any_jumble_gives_a_matrix_a_question_or_a_message():
    pick = random.Random(3)
    cells = ["0", "1", "1", "2", "3", "", "", "a", "Total", "id", "1,5", '"', "-", "1e99"]
    cells += ["Max", "Key", "Min", "Q1", "Q2"]
    read = 0
    for _ in range(700):
        width, separator = pick.randint(1, 4), pick.choice("\t ,;")
        rows = [
            pick.choices(cells, k=width + (pick.random() < 0.1)) for _ in range(pick.randint(0, 5))
        ]
        text = "\n".join(map(separator.join, rows))
        roles = {
            f"row-{pick.randint(1, 12)}": pick.choice(["person", "heading", "points", "skip"]),
            f"column-{pick.randint(1, 12)}": pick.choice(["answers", "id", "total", "skip"]),
        }
        for calculator in (scores, counts):
            form = pasted(text, pick.choice([{}, roles]), calculator.form)
            if matrix := form.cleaned_data.get("matrix"):
                read += 1
                assert np.isfinite(matrix.values).all(), text
            else:
                assert form.errors or form.table.questions, text
            assert not form.table or len(form.table.rows) == form.table.grid.height
    assert read > 20
