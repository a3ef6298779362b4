import json

import pytest
from django.core.exceptions import ValidationError
from django.template.loader import render_to_string

from analysis.blocks import blocks
from analysis.results import as_json
from tests import reference
from tests.analysis.blocks.agreement.support import rated
from tests.factories import (
    add_question,
    add_rows,
    make_survey,
    reference_test,
    result,
    scored_survey,
)

pytestmark = pytest.mark.django_db
BLOCK = blocks["compare"]


def crossed(counts, rows="AB", columns="XY"):
    """Questions `group` and `answer`, answered in these numbers."""
    pairs = [
        (row, column)
        for row, line in zip(rows, counts, strict=True)
        for column, count in zip(columns, line, strict=True)
        for _ in range(count)
    ]
    cells = dict(zip(["group", "answer"], zip(*pairs, strict=True), strict=True))
    return rated(cells, {"group": list(rows), "answer": list(columns)})


def compared(survey, by="group", question="answer", **options):
    return result(survey, "compare", by=by, question=question, **options)["comparisons"][0]


def card(survey, **options):
    data = result(survey, "compare", **{"by": "group", "mode": "advanced"} | options)
    json.dumps(as_json(data), allow_nan=False)
    return render_to_string(BLOCK.template, {"data": data, **BLOCK.present(data)})


def test_an_entry_needs_both_answers_and_the_figures_match_r():
    design, expected = map(reference.facts("shuttle-o-rings").get, ["design", "expected"])
    by, question = design["row"], design["column"]
    options = {by: design["row_levels"], question: design["column_levels"]}
    survey = rated(reference.table("shuttle-o-rings")[[by, question]].to_dict("list"), options)
    found = compared(survey, by, question)
    assert (found.n, found.table.counts) == (23, expected["observed"]["value"])
    assert found.p == pytest.approx(expected["fisher_p_two_sided"]["value"])


def test_a_small_perfect_table_carries_a_note_on_expected_counts():
    page = card(crossed([[4, 0], [0, 3]]))
    for part in ("Chi-square = 7.00", "Cramér’s V = 1.00", "Small expected counts", "p = 0.029"):
        assert part in page
    assert "χ²(1, N = 7) = 7.00, p = .008, Cramér’s V = 1.00; Fisher’s exact test, p = .029" in page


def test_an_empty_row_keeps_its_place_and_there_is_no_test():
    survey = crossed([[3, 2], [0, 0]])
    assert compared(survey).table.counts == [[3, 2], [0, 0]]
    assert "nothing to test" in card(survey)
    assert "Chi-square =" not in card(survey)


@pytest.mark.parametrize(
    ("cells", "text"),
    [("counts", ">30<"), ("row", ">75.0%<"), ("column", ">60.0%<"), ("both", ">30 (75.0%)<")],
)
def test_cells_show_what_was_chosen(cells, text):
    assert text in card(crossed([[30, 10], [20, 40]]), cells=cells)


def test_multiple_choice_is_counted_by_people_and_never_tested():
    survey = make_survey(is_graded=False)
    add_question(survey, name="group", options=["A", "B"])
    add_question(survey, "multiple", name="answer", options=list("XYZ"))
    add_question(survey, "number", name="age")
    add_rows(survey, {"group": "AABB", "answer": ["X|Y", "X", "Y|Z", ""], "age": [20, 30, 40, 50]})
    table = compared(survey).table
    assert (table.counts, table.row_totals) == ([[2, 1, 0], [0, 1, 1]], [2, 1])
    assert "no test is valid" in table.test.reason
    ages = compared(survey, "answer", "age")
    assert [group.mean for group in ages.means.groups] == [25, 30, 40]
    assert (ages.n, ages.p) == (3, None)
    assert "100%" in card(survey, mode="simple")


def test_pass_or_fail_goes_on_either_side_but_is_not_tested_against_a_graded_question():
    survey = reference_test("training-assessment", "weighted")
    one_way, other_way = (
        compared(survey, "Department", "pass"),
        compared(survey, "pass", "Department"),
    )
    assert one_way.table.row_totals == other_way.table.column_totals == [52, 43, 67, 88]
    assert one_way.p == pytest.approx(other_way.p)
    for by, question in [("pass", "Q1"), ("Q1", "pass"), ("Q1", "score"), ("pass", "score")]:
        assert "would prove nothing" in compared(survey, by, question).test.reason
    findings = BLOCK.findings(result(survey, "compare", by="Department"))
    assert findings[0].text.startswith("Total score differs by Department.")


def test_a_lone_gap_among_many_questions_is_only_possible():
    even = {f"Q{n}": "XY" * 40 for n in range(6)}
    columns = {"group": "A" * 40 + "B" * 40, "answer": "X" * 25 + "Y" * 40 + "X" * 15} | even
    survey = rated(columns, dict.fromkeys(columns, ("X", "Y")) | {"group": ["A", "B"]})
    assert "Clear difference<" in card(survey, question="answer")
    assert "Possible difference" in card(survey)
    assert not BLOCK.findings(result(survey, "compare", by="group"))


def test_one_option_list_is_said_to_show_association_and_not_agreement():
    assert "association, not agreement" in card(crossed([[4, 1], [1, 3]], "AB", "AB"))
    assert "association, not agreement" not in card(crossed([[4, 1], [1, 3]]))


@pytest.mark.parametrize("guessed", [False, True])
def test_a_rating_scale_has_means_unless_its_order_was_guessed(guessed):
    columns = {"group": ["Low", "Low", "High"], "answer": ["Low", "High", "High"]}
    found = compared(rated(columns, ["Low", "High"], type="rating", order_is_guessed=guessed))
    assert (found.means and found.means.groups[0].mean) == (None if guessed else 1.5)


def test_a_question_cannot_be_compared_with_itself():
    with pytest.raises(ValidationError, match="different question"):
        compared(crossed([[1, 1], [1, 1]]), "group", "group")


def test_a_shared_link_hides_small_groups_on_either_side_beyond_subtraction():
    survey = crossed([[10, 10], [8, 9], [4, 4], [1, 1]], "ABCD")
    assert compared(survey, public=True).rows == ["A", "B"]
    assert compared(survey, "answer", "group", public=True).table.columns == ["A", "B"]
    assert compared(survey, public=True).n == 37
    assert "Small groups are left out" in card(crossed([[10, 10], [1, 0]]), public=True)


def test_a_shared_link_keeps_a_rare_rating_so_that_percentages_stay_true():
    survey = rated({"group": "1111122222", "answer": "3333333334"}, list("1234"), type="rating")
    assert compared(survey, public=True).table.column_totals == [0, 0, 9, 1]


@pytest.mark.parametrize("view", ["chart", "table", "heatmap"])
def test_labels_stay_text_and_unanswered_questions_draw(view):
    survey = crossed([[6, 1], [1, 6]], ["<img src=x>", "B"], ["<script>", "%s"])
    add_question(survey, "number")
    add_question(survey, "rating")
    add_question(survey, options=[])
    page = card(survey, view=view)
    assert "<img" not in page
    assert "<script" not in page
    assert page.count("Nobody answered both") == 3


def test_two_keyed_questions_with_one_option_list_get_the_note_too():
    data = result(scored_survey(), "compare", by="Q1", question="Q2")
    assert data["comparisons"][0].same_options


def test_a_score_is_not_tested_under_a_filter_on_scores():
    survey = reference_test("training-assessment")
    data = result(survey, "compare", "result=pass", by="Department")
    by_subject = {str(each.question): each for each in data["comparisons"]}
    assert "not tested under a filter" in by_subject["@score"].test.reason
    assert by_subject["Q1"].p is not None


def test_a_lone_member_is_not_the_end_of_the_range_and_a_constant_group_has_no_interval():
    survey = make_survey(is_graded=False)
    add_question(survey, name="group")
    add_question(survey, "number", name="answer")
    add_rows(survey, {"group": "AABBC", "answer": [1, 3, 4, 4, 90]})
    assert "from 2.00 for “A” to 4.00 for “B”" in card(survey)
    assert "same value" in compared(survey).means.groups[1].interval.reason


def test_the_citation_never_gives_a_p_of_one():
    assert "Fisher’s exact test, p &gt; .999" in card(crossed([[2, 3], [1, 2]]))
