import pytest
from django.urls import reverse

from tests.factories import add_question, answer, make_user, scored_survey


@pytest.fixture
def quiz(owner):
    return scored_survey(owner=owner)


def address(survey, question):
    return reverse("question-choices", args=[survey.pk, question.pk])


def test_an_owner_and_an_analyst_get_the_chart_and_nobody_else(client, quiz, owner, outsider):
    analyst, marker = make_user("analyst", quiz, "analyst"), make_user("marker", quiz, "marker")
    for user, status in [(owner, 200), (analyst, 200), (marker, 403), (outsider, 404)]:
        client.force_login(user)
        assert client.get(address(quiz, quiz.questions.first())).status_code == status


def test_the_chart_follows_the_filter(signed_in, quiz):
    third = address(quiz, quiz.questions.last())
    assert '"row">Highest</th><td>50%' in signed_in.get(third).text
    assert '"row">Highest</th><td>100%' in signed_in.get(f"{third}?result=pass").text


def test_figures_newer_than_the_page_say_so(signed_in, quiz):
    quiz.refresh_from_db()
    opened = f"{address(quiz, quiz.questions.first())}?as_of={quiz.state}"
    assert "since the page was loaded" not in signed_in.get(opened).text
    answer(quiz, "B", "B", "B")
    assert "since the page was loaded" in signed_in.get(opened).text


def test_another_surveys_question_is_not_found(signed_in, quiz):
    assert signed_in.get(address(quiz, scored_survey().questions.first())).status_code == 404


def test_a_question_that_is_no_longer_analysed_asks_for_a_reload(signed_in, quiz):
    assert "Reload the page" in signed_in.get(address(quiz, add_question(quiz))).text
