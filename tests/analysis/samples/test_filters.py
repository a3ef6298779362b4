from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError

from analysis.samples.filters import Filter
from analysis.samples.sample import Sample
from tests.factories import add_question, answer, make_survey, reference_test

pytestmark = pytest.mark.django_db


def size(survey, *conditions):
    named = Filter.from_names(survey, conditions)
    assert Filter.from_query(survey, named.query) == named
    return Sample(survey, named).size


def test_the_demo_is_filtered_by_answers_and_result():
    survey = reference_test("training-assessment", "weighted")
    assert size(survey, "Department=Sales") == 67
    assert size(survey, "Department=Sales,field service") == 67 + 43
    assert size(survey, "result=pass") == size(survey, "score_min=70") == 140
    both = [size(survey, "Department=Sales", f"result={result}") for result in ("pass", "fail")]
    assert sum(both) == 67


def test_days_are_those_of_the_surveys_time_zone():
    survey = make_survey(time_zone="Asia/Tokyo")
    answer(survey, submitted_at=datetime(2026, 3, 1, 14, 59, tzinfo=UTC))
    answer(survey, submitted_at=datetime(2026, 3, 1, 15, 0, tzinfo=UTC))
    assert size(survey, "until=2026-03-01") == size(survey, "since=2026-03-02") == 1


def test_a_chip_takes_away_only_its_own_part(survey):
    question = add_question(survey, name="Group")
    chips = Filter.from_names(survey, ["Group=A,B", "score_min=0"]).chips
    assert [chip.label for chip in chips] == ["Group: A or B", "Score ≥ 0%"]
    assert chips[1].without.query == f"answer={question.pk}:1&answer={question.pk}:2"


@pytest.mark.parametrize("query", ["answer=9:1", "answer=x", "result=maybe", "score_min=nan"])
def test_a_filter_that_cannot_be_applied_is_refused(survey, query):
    with pytest.raises(ValidationError):
        Filter.from_query(survey, query)
