"""Reading by purpose, and the warnings on the reliability card."""

import numpy as np
import pytest

from analysis.blocks.base import Urgency
from surveys.shuffling import question_orders
from tests.analysis.blocks.reliability.cards import card, findings
from tests.factories import add_question, answer, make_survey, reference_test, result, scored_survey

pytestmark = pytest.mark.django_db
MASTERED = ["1111"] * 16 + ["0111", "1011", "1101", "1110"]


def warnings(survey):
    return {check.key: check.text for check in result(survey, "reliability")["warnings"]}


@pytest.mark.parametrize(
    ("agreeing", "words"),
    [
        (20, "At 0.950 this one does so very well. So high a figure suggests homogeneous"),
        (5, "At 0.800 this one meets that."),
        (3, "At 0.667 this one meets that. The badge is stricter"),
        (1, "At 0.000 this one is poor (under 0.30)."),
    ],
)
def test_a_ranking_test_is_read_by_its_kr20(agreeing, words):
    # The two questions correlate (a − 1) / (a + 1), which makes KR-20 (a − 1) / a.
    survey = scored_survey(["11", "00"] * agreeing + ["10", "01"])
    assert words in result(survey, "reliability")["reading"].text


def test_a_low_figure_is_no_alarm_on_a_mastery_test_that_nearly_everyone_passes():
    survey = scored_survey(MASTERED, purpose="mastery")
    words = card(survey, "reliability")
    assert "Questionable" in words
    assert "100% passed" in words
    assert "is expected and no alarm" in words
    assert [finding.urgency for finding in findings(survey, "reliability")] == [Urgency.INFORM]
    assert findings(survey, "reliability-depth") == []


def test_the_same_scores_are_a_worry_on_a_ranking_test():
    survey = scored_survey(MASTERED)
    assert [finding.urgency for finding in findings(survey, "reliability")] == [Urgency.REVIEW]


def test_a_mastery_test_that_many_fail_gets_no_excuse():
    survey = scored_survey(purpose="mastery")
    assert "here 50% passed, so the figure does matter" in card(survey, "reliability")


def test_unreached_questions_warn_only_under_a_time_limit():
    rows = ["110110", "101011"] * 10 + ["110---", "1011--"] * 5
    assert "speed" not in warnings(scored_survey(rows))
    timed = scored_survey(rows, time_limit_minutes=10)
    assert warnings(timed)["speed"].startswith("33% did not reach the last question")


def test_unreached_questions_are_found_at_the_end_of_each_persons_own_order():
    survey = make_survey(time_limit_minutes=10, shuffle_questions=True)
    questions = [add_question(survey, answer="A") for _ in range(8)]
    questions.append(add_question(survey, "text", points=0))
    for seed in range(1, 31):
        cells = np.array(list("AABAABAB"))
        shown = [place for place in question_orders([seed], questions, [])[0] if place < 8]
        if seed % 2:
            cells[shown[-3:]] = ""
        answer(survey, *cells, shuffle_seed=seed)
    assert warnings(survey)["speed"].startswith("50% did not reach")


def test_a_real_test_with_a_cluster_of_like_puzzles_gets_both_warnings():
    found = warnings(reference_test("icar-ability"))
    assert ": rotate.3, rotate.4, rotate.6 and rotate.8." in found["dependence"]
    assert "measure 2 different things" in found["dimensions"]
