"""The expected figures are R's, with NA for “Not applicable”."""

import pytest

from tests.analysis.blocks.reliability.cards import card
from tests.factories import add_question, add_rows, make_survey, result

NA = "Not applicable"
RATINGS = {
    "Q1": [1, 2, 4, 5, 3, NA, 4, 2],
    "Q2": [2, 2, 5, 4, 3, 1, NA, 1],
    "Q3": [5, 3, 2, 1, 2, 4, 1, 4],
}


@pytest.fixture
def rated(db):
    survey = make_survey(is_graded=False)
    for _name in RATINGS:
        add_question(survey, "rating", options=[*"12345", NA])
    add_question(survey, name="Team", options=["A", "B"])
    add_rows(survey, RATINGS | {"Team": "AAAABBBB"})
    return survey


def test_a_missing_option_is_counted_but_is_in_no_mean(rated):
    (summary,) = result(rated, "question-summary", question="Q1")["questions"]
    assert (summary.answered, summary.blank, summary.tallies[-1].count) == (8, 0, 1)
    assert (summary.numbers.mean, summary.numbers.median) == (3, 3)
    assert "Ratings used 7" in card(rated, "question-summary", question="Q1")


def test_there_is_no_mean_when_everybody_chose_a_missing_option(rated):
    (summary,) = result(rated, "question-summary", f"Q1={NA}", question="Q1")["questions"]
    assert (summary.answered, summary.numbers) == (1, None)


def test_a_scale_leaves_it_out_and_reverses_between_its_real_ends(rated):
    data = result(rated, "scale", items=list(RATINGS), reverse=["Q3"])
    assert (data["respondents"], data["left_out"]) == (6, 2)
    assert data["alpha"] == pytest.approx(0.9385796545)
    assert data["items"][2].mean == pytest.approx(19 / 6)


def test_group_means_leave_it_out_while_their_table_counts_it(rated):
    (found,) = result(rated, "compare", by="Team", question="Q1")["comparisons"]
    assert [(group.n, group.mean) for group in found.means.groups] == [(4, 3), (3, 3)]
    assert found.table.column_totals[-1] == 1


@pytest.mark.parametrize("public", [False, True])
def test_a_comparison_is_drawn_when_a_whole_group_chose_it(db, public):
    survey = make_survey(is_graded=False)
    add_question(survey, name="Team", options=["A", "B"])
    add_question(survey, "rating", name="Some", options=[*"12345", NA])
    add_question(survey, "rating", name="None", options=[*"12345", NA])
    add_rows(survey, {"Team": "AAAAABBBBB", "Some": [*"12345", *[NA] * 5], "None": [NA] * 10})
    some, none = result(survey, "compare", by="Team", public=public)["comparisons"]
    assert [[group.n for group in each.means.groups] for each in (some, none)] == [[5, 0], [0, 0]]
    assert "nan" not in card(survey, "compare", by="Team", mode="advanced", public=public).split()


def test_it_is_no_rating_in_agreement(rated):
    data = result(rated, "agreement", raters=["Q1", "Q2"])
    assert (data["categories"], data["entries"], data["missing_ratings"]) == (list("12345"), 6, 2)
    assert data["cohen"]["quadratic"].value == pytest.approx(0.8153846154)
