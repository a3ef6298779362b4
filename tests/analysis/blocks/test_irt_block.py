import numpy as np
import pytest

from analysis.blocks import blocks
from tests import reference
from tests.analysis.blocks.simulated_surveys import card, report, simulated, survey_of, view_of
from tests.analysis.stats.simulated_tests import simulate_right
from tests.factories import reference_test, result

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("model", "name"), [("rasch", "rasch"), ("2pl", "two_pl")])
def test_the_report_matches_mirt_whatever_the_points(model, name):
    expected = reference.facts("lsat6")["expected"]["irt"][name]["b"]["value"]
    data = report(reference_test("lsat6", "weighted"), "irt", "--option", f"model={model}")
    difficulties = {row["question"]: row["difficulty"] for row in data["questions"]}
    assert difficulties == pytest.approx(expected, abs=0.001)
    assert sum(data["map_people"]) == pytest.approx(1000)


def test_a_question_that_everybody_has_right_is_left_out():
    data = report(survey_of(np.column_stack([np.ones(60), simulated(60)[1]])), "irt")
    assert (data["constant"], len(data["questions"])) == (["Q1"], 8)


@pytest.mark.parametrize(("model", "respondents"), [("rasch", 29), ("2pl", 99)])
def test_too_few_respondents_get_a_reason_and_no_fit(model, respondents):
    data = report(survey_of(simulated(respondents)[1]), "irt", "--option", f"model={model}")
    assert data["questions"] is None
    assert f"at least {respondents + 1} respondents" in data["reasons"]["questions"]


def test_a_fit_that_did_not_converge_is_not_shown(signed_in, owner):
    right = simulated(200)[1][:, [0, 0, 0, 1, 2]]
    text = card(signed_in, view_of(survey_of(right, owner), "irt", model="2pl"))
    assert "did not converge" in text
    assert "Test information" not in text


def test_the_view_does_not_wait_for_the_fit(signed_in, owner):
    view = view_of(survey_of(simulated(40)[1], owner), "irt")
    assert "Person-item map" not in signed_in.get(view.get_absolute_url()).text
    assert "Person-item map" in (text := card(signed_in, view))
    assert "these estimates are rough" in text


@pytest.mark.parametrize(
    ("difficulty", "advice"), [(-1.5, "Harder questions"), (0, "suits"), (1.5, "Easier questions")]
)
def test_the_findings_name_a_flat_question_and_say_whom_the_test_suits(difficulty, advice):
    rng = np.random.default_rng(1)
    right = simulate_right(rng, rng.normal(size=1000), np.array([0, *[1.5] * 5]), difficulty)
    weak, aim = blocks["irt"].findings(result(survey_of(right), "irt", model="2pl"))
    assert weak.text.startswith("Review Q1:")
    assert advice in aim.text


def test_a_flat_question_whose_answer_is_in_the_filter_is_not_sent_for_review():
    rng = np.random.default_rng(1)
    right = simulate_right(rng, rng.normal(size=1000), np.array([0, *[1.5] * 5]), 0)
    [aim] = blocks["irt"].findings(result(survey_of(right), "irt", "Q1=A,B", model="2pl"))
    assert "Q1" not in aim.text
