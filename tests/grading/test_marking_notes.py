import pytest
from django.urls import reverse

from imports.saved.design import duplicate
from tests.factories import add_question, change, make_user
from tests.surveys.building.support import open_editor, save
from tests.surveys.taking.respondent import Respondent

NOTES = "Two points for naming the mechanism"


@pytest.fixture
def question(signed_in, survey):
    question = add_question(survey, "text", key={"mark_others": True}, explanation="See page 4")
    save(signed_in, survey, open_editor(signed_in, survey, question) | {"marking_notes": NOTES})
    return question


def test_markers_see_the_notes_and_respondents_never_do(client, survey, question):
    change(survey, results_shown="answers", results_shown_when="at-once", keys_while_sitting=True)
    respondent = Respondent(survey)
    assert NOTES not in respondent.text
    receipt = respondent.receipt
    respondent.press("submit", {question: "Osmosis"})
    result = respondent.client.get(reverse("result", args=[survey.token, receipt])).text
    assert ("See page 4" in result, NOTES in result) == (True, False)

    client.force_login(make_user("marker", survey, "marker"))
    for page in (
        reverse("marking-queue", args=[survey.pk, question.pk, 1]),
        reverse("marking-spellings", args=[survey.pk, question.pk]),
    ):
        assert NOTES in client.get(page, follow=True).text


def test_a_copy_of_the_survey_has_the_notes(survey, question, owner):
    assert duplicate(survey, owner).questions.get().marking_notes == NOTES
