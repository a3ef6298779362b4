import pytest

from analysis.reliability.wording import meaning
from tests.analysis.blocks.reliability.cards import card, findings
from tests.factories import add_question, add_rows, make_survey, result, scored_survey

ROWS = ["0111", "0110", "0100", "0000", "1111", "1110"] * 5


@pytest.fixture
def quiz(db):
    return scored_survey(ROWS)


@pytest.mark.parametrize("condition", ["Q1=B", "Q1=A", "Q1=A,B"])
def test_the_filtered_question_gets_no_verdict(quiz, condition):
    first, *others = result(quiz, "item-analysis", condition)["items"]
    assert (first.verdict, first.advice, first.alpha_gain) == (None, None, None)
    assert all(item.verdict for item in others)
    words = card(quiz, "item-analysis", condition)
    assert "Nobody right" not in words
    assert "so it gets no verdict" in words


@pytest.mark.parametrize("key", ["item-analysis", "reliability", "key-check", "question-summary"])
def test_no_finding_is_about_the_filtered_question(quiz, key):
    assert not [each for each in findings(quiz, key, "Q1=B") if "Q1" in each.text]


def test_it_is_no_finding_that_those_who_passed_have_passed(quiz):
    assert findings(quiz, "test-results")
    assert not findings(quiz, "test-results", "result=pass")


def test_raters_and_scale_items_are_not_judged_on_entries_chosen_by_their_ratings(db):
    survey = make_survey(is_graded=False)
    columns = {add_question(survey, "rating").name: "1122334455" * 2 for _rater in range(3)}
    add_rows(survey, columns)
    raters = ["Q1", "Q2"]
    assert findings(survey, "agreement", raters=raters)
    assert not findings(survey, "agreement", "Q1=1,2", raters=raters)
    assert "verdict is withheld" in card(survey, "agreement", "Q1=1,2", raters=raters)
    items = result(survey, "scale", "Q1=1,2", items=list(columns))["items"]
    assert [item.verdict is None for item in items] == [True, False, False]


@pytest.mark.parametrize(
    ("alpha", "is_noise"), [(0, True), (0.05, True), (0.499, True), (0.5, False)]
)
def test_totals_that_are_mostly_noise_are_not_called_usable(alpha, is_noise):
    assert ("mostly noise" in meaning(alpha), "usable" in meaning(alpha)) == (
        is_noise,
        not is_noise,
    )
