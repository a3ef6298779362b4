import numpy as np
import pytest

from surveys.editing import keys
from tests import reference
from tests.analysis.blocks.reliability.cards import card, findings, report, survey_of
from tests.analysis.stats.matrices import SCORINGS, simulated
from tests.factories import add_question, answer, make_survey, reference_test, result, scored_survey

pytestmark = pytest.mark.django_db
BLOCK = "item-analysis"


@pytest.fixture
def demo():
    return reference_test("training-assessment", "weighted")


def shares(item):
    return {choice.label: (choice.count, choice.is_key) for choice in item.options}


@pytest.mark.parametrize("scoring", SCORINGS)
def test_the_report_matches_the_reference(scoring):
    expected = reference.facts("icar-ability")["expected"]
    figures, right_wrong = expected["scorings"][scoring], expected["right_wrong"]
    items = report(reference_test("icar-ability", scoring), BLOCK)["items"]
    for field, figure in {
        "difficulty": right_wrong["difficulty"],
        "item_total": figures["item_total_corrected"],
        "upper_lower": figures["upper_lower_27"]["ties_shared"],
        "alpha_if_deleted": figures["alpha_if_deleted"],
    }.items():
        found = {item["question"]: item[field] for item in items}
        assert found == pytest.approx(figure["value"], abs=1e-9), field
    counts = {
        item["question"]: {o["label"]: o["count"] for o in item["options"]}
        | {"blank": item["blanks"]}
        for item in items
    }
    assert counts == right_wrong["option_counts"]["value"]


def test_the_demo_names_the_question_that_drags_reliability_down(demo):
    sentence = "Q8 drags reliability down: without it, alpha would rise from 0.688 to 0.702."
    words = card(demo, BLOCK)
    assert words.startswith(sentence)
    assert "Q8 Weak 52% 0.07" in words
    assert words.count("↑") == 1
    assert [finding.text for finding in findings(demo, BLOCK)] == [sentence]


def test_those_who_passed_get_figures_but_no_advice(demo):
    data, words = result(demo, BLOCK, "result=pass"), card(demo, BLOCK, "result=pass")
    assert {(item.verdict, item.advice, item.alpha_gain) for item in data["items"]} == {(None,) * 3}
    assert "picks people by their score" in words
    assert "drag" not in words
    assert findings(demo, BLOCK, "result=pass") == []


def test_a_question_that_runs_backwards_gets_advice_to_check_its_key():
    data = result(scored_survey(["1110", "1100", "1001", "0001"]), BLOCK)
    assert data["items"][3].item_total == pytest.approx(-0.894, abs=5e-4)
    assert "Check its key" in data["items"][3].advice
    assert [question.name for question in data["review"]] == ["Q4"]


def test_a_question_that_everyone_has_right_has_no_correlation():
    last = report(scored_survey(["1111", "1101", "1001", "0001"]), BLOCK)["items"][3]
    assert (last["item_total"], last["verdict"]) == (None, "all-right")
    assert "same score" in last["reasons"]["item_total"]


def test_a_question_that_nobody_has_right_is_up_for_review():
    assert "Q4 Nobody right" in card(scored_survey(["1110", "1100", "1000", "0000"]), BLOCK)


def test_a_credited_question_shows_as_credited_and_not_as_too_easy():
    survey = scored_survey()
    keys.change(survey, None, {survey.questions.last(): {"treatment": "credited"}}, confirmed=True)
    item = result(survey, BLOCK)["items"][2]
    assert item.verdict == "credited"
    assert not any(choice.is_key for choice in item.options)
    assert "Q3 Credited 100%" in card(survey, BLOCK)


def test_the_upper_lower_index_is_the_same_in_two_row_orders():
    rows = ["111", "110", "101", "011", "100", "010", "100", "000"]
    for order in (rows, rows[::-1]):
        indices = [item.upper_lower for item in result(scored_survey(order), BLOCK)["items"]]
        assert indices == pytest.approx([1 / 2, 2 / 3, 5 / 6])


def test_ticks_partial_credit_and_typed_answers_are_tallied():
    survey = make_survey()
    add_question(survey, "multiple", answer="A|B")
    add_question(survey, "score", answer="4")
    for cells in [("A|B", 4), ("A", 2), ("A|C", 0), ("", "")]:
        answer(survey, *cells)
    ticked, scored = result(survey, BLOCK)["items"]
    assert shares(ticked) == {"A": (3, True), "B": (1, True), "C": (1, False), "D": (0, False)}
    assert [(c.label, c.count) for c in scored.options] == [
        ("Full credit", 1),
        ("Partial credit", 1),
        ("No credit", 1),
    ]
    assert (scored.difficulty, scored.blanks) == (1.5 / 4, 1)


def test_a_class_of_30_is_told_how_much_is_chance():
    survey = survey_of(simulated(np.random.default_rng(0), 30, 10))
    assert "chance alone can move a correlation by 0.4 either way" in card(survey, BLOCK)
    assert len(result(survey, BLOCK)["items"][0].options[0].bands) == 3


def test_a_shared_link_hides_groups_under_five():
    survey = survey_of(simulated(np.random.default_rng(0), 10, 4))
    item = result(survey, BLOCK, public=True)["items"][0]
    assert "Hidden on a shared link" in item.upper_lower.reason
    assert {(c.upper, c.lower, *c.bands) for c in item.options} == {(item.upper_lower,) * 2}
