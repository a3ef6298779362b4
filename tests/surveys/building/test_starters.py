import pytest
from django.urls import reverse

from analysis.samples.sample import Sample
from surveys.building import readiness
from surveys.building.starters import STARTERS
from surveys.models import Survey
from tests.factories import answer


def start(client, starter):
    client.post(reverse("survey-create"), {"title": "New", "is_graded": "true", "starter": starter})
    return Survey.objects.get(title="New")


@pytest.mark.parametrize("starter", STARTERS)
def test_a_template_is_ready_to_open(signed_in, starter):
    survey = start(signed_in, starter)
    assert readiness.problems(survey, list(survey.questions.all())) == []
    assert survey.is_graded == (starter == "quiz")


def test_the_quiz_has_right_keys(signed_in):
    survey = start(signed_in, "quiz")
    answer(survey, "Ada", "7", "2|8", "144")
    assert Sample(survey).counted.scores.totals.tolist() == [3]
