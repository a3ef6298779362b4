from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from scipy import stats

from analysis.samples.sample import UnavailableError
from common.undefined import Undefined
from tests import reference
from tests.factories import add_question, answer, make_survey, reference_test, result, scored_survey

pytestmark = pytest.mark.django_db


def test_scores_match_the_reference_and_the_reliability_card():
    survey = reference_test("training-assessment", "weighted")
    expected = reference.facts("training-assessment")["expected"]
    weighted = expected["scorings"]["weighted"]
    results, distribution = result(survey, "test-results"), result(survey, "score-distribution")
    assert results["mean"] == pytest.approx(weighted["mean"]["value"], abs=1e-9)
    assert distribution["score_sd"] == pytest.approx(weighted["sd_sample"]["value"], abs=1e-9)
    assert distribution["score_sd"] == pytest.approx(result(survey, "reliability")["score_sd"])
    correct = {row["question"].name: row["correct"] for row in results["questions"]}
    assert correct == pytest.approx(expected["right_wrong"]["difficulty"]["value"], abs=1e-9)


def test_test_results_of_a_small_class():
    data = result(scored_survey(), "test-results")
    shown = [data[name] for name in ("pass_rate", "mean", "median", "lowest", "highest")]
    assert shown == [0.5, 1.5, 1.5, 0, 3]


def test_the_pass_rate_waits_for_marking():
    survey = make_survey()
    add_question(survey, "long-text", answer="")
    answer(survey, "An essay")
    data = result(survey, "test-results")
    assert isinstance(data["pass_rate"], Undefined)
    assert isinstance(data["questions"][0]["correct"], Undefined)
    assert "provisional" in data["notes"][0]


def test_a_block_says_what_is_missing(survey):
    with pytest.raises(UnavailableError, match="right answer and points"):
        result(survey, "score-distribution")
    add_question(survey, answer="A")
    with pytest.raises(UnavailableError, match="no responses yet"):
        result(survey, "score-distribution")


def test_scores_by_group_agree_with_scipy(exam):
    data = result(exam, "scores-by-group", "Department=Sales,Support", by="Department")
    sales, support = [3, 3, 2, 2, 1, 0], [3, 2, 1, 1, 0, 0]
    first, _, empty = data["groups"]
    assert (first.respondents, first.pass_rate, empty.respondents) == (6, 4 / 6, 0)
    interval = stats.t.interval(0.95, 5, np.mean(sales), stats.sem(sales))
    assert (first.lower, first.upper) == pytest.approx(interval)
    assert data["test"].p == pytest.approx(stats.ttest_ind(sales, support, equal_var=False).pvalue)


def test_groups_get_no_test_under_a_filter_on_scores(exam):
    assert isinstance(
        result(exam, "scores-by-group", "result=pass", by="Department")["test"], Undefined
    )


def test_each_type_of_question_gets_its_own_summary():
    survey = make_survey(is_graded=False)
    for kind in ("multiple", "rating", "number", "text", "long-text", "identifier"):
        add_question(survey, kind)
    answer(survey, "A|B", "2", "1.5", "yes", "First", "Student 1")
    answer(survey, "A", "5", "4", "yes", "Second", "Student 2")
    answer(survey, "", "", "9.5", "no", "", "Student 3")
    ticks, rating, amount, word, essay = result(survey, "question-summary")["questions"]
    assert ([tally.share for tally in ticks.tallies], ticks.blank) == ([1, 0.5, 0, 0], 1)
    assert rating.numbers.mean == 3.5
    assert (amount.numbers.median, sum(amount.numbers.bins.counts)) == (4, 3)
    assert [(tally.answer, tally.count) for tally in word.tallies] == [("yes", 2), ("no", 1)]
    assert essay.passages == ["Second", "First"]


@pytest.mark.parametrize(
    ("hours", "period", "counts"),
    [
        ([0], "hour", [1]),
        # The clocks go back at 01:00 UTC, so the local hour from 01:00 comes twice.
        ([0, 1, 2, 3], "hour", [1, 1, 1, 1]),
        # 23:30 UTC is already the next day in British Summer Time.
        ([-1, 0, 72], "day", [1, 1, 0, 1]),
        ([0, 24 * 70], "week", [1, *[0] * 9, 1]),
    ],
)
def test_responses_are_counted_in_the_surveys_time_zone(hours, period, counts):
    survey = make_survey(time_zone="Europe/London")
    add_question(survey)
    start = datetime(2026, 10, 24, 23, 30, tzinfo=UTC)
    for hour in hours:
        answer(survey, "A", submitted_at=start + timedelta(hours=hour))
    data = result(survey, "responses-over-time")
    assert (data["period"], data["bins"].counts) == (period, counts)
