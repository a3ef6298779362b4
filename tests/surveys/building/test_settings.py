import pytest

from surveys.models import ScoreChange, Survey
from tests.factories import add_question, answer
from tests.surveys.building.support import url, values_in


@pytest.fixture
def change(signed_in, survey):
    def change(**fields):
        values = values_in(signed_in.get(url("survey-settings", survey)))
        response = signed_in.post(url("survey-settings", survey), values | fields)
        survey.refresh_from_db()
        return response

    return change


def test_settings_are_saved(survey, change):
    change(title="Final", description="Good luck", pass_percent="57.5", purpose="mastery")
    stored = (survey.title, survey.description, survey.pass_percent, survey.purpose)
    assert stored == ("Final", "Good luck", 57.5, "mastery")


def test_a_pass_mark_above_100_is_refused(survey, change):
    assert "less than or equal to 100" in change(title="Final", pass_percent="101").text
    assert (survey.title, survey.pass_percent) == ("Quiz", 60)


def test_a_new_pass_mark_waits_for_its_preview_once_people_have_answered(survey, change):
    add_question(survey, answer="A")
    answer(survey, "A")
    response = change(pass_percent="70")
    assert response.url.startswith(ScoreChange.objects.get(applied_at=None).get_absolute_url())
    assert survey.pass_percent == 60


def test_switching_grading_off_and_on_loses_nothing(signed_in, survey, change):
    add_question(survey, answer="B", points=2)
    answer(survey, "B")
    change(is_graded=[])
    assert not survey.is_graded
    response = signed_in.post(url("survey-enable-grading", survey), {"next": "/back/"})
    assert response.url == "/back/"
    question = survey.questions.get()
    assert (Survey.objects.get().is_graded, question.key, question.points) == (
        True,
        {"options": [2]},
        2,
    )


def test_enabling_grading_with_no_keys_leads_to_the_answer_key(signed_in, survey, change):
    add_question(survey)
    change(is_graded=[])
    response = signed_in.post(url("survey-enable-grading", survey), {"next": "/back/"})
    assert response.url == url("survey-answer-key", survey) + "?next=%2Fback%2F"
