import pyarrow as pa
import pytest
from django.urls import reverse

from surveys.models import Survey
from surveys.storing import batches
from tests.factories import add_question, answer, make_survey, make_user
from tests.surveys.building.support import url


def test_the_list_holds_my_surveys_and_those_shared_with_me(client, survey, outsider):
    add_question(survey)
    answer(survey, "A")
    make_survey(outsider, title="Not mine")
    client.force_login(make_user("analyst", survey, "analyst"))
    response = client.get("/")
    assert response.context["rows"] == [(survey, 1, 1)]
    assert "Shared by owner" in response.text


def test_an_unfinished_import_is_not_counted(signed_in, survey):
    question = add_question(survey)
    answer(survey, "A")
    batches.fill(batches.reserve(survey, 2), pa.table({question.column: [1, 2]}))
    assert signed_in.get("/").context["rows"] == [(survey, 1, 1)]


def test_the_list_is_searched_by_title(signed_in, survey, owner):
    final = make_survey(owner, title="Final exam")
    assert signed_in.get("/", {"q": "FINAL"}).context["rows"] == [(final, 0, 0)]


@pytest.mark.parametrize(("zone", "stored"), [("Asia/Tokyo", "Asia/Tokyo"), ("Nowhere", "UTC")])
def test_a_new_survey_is_a_draft_in_its_authors_time_zone(signed_in, owner, zone, stored):
    typed = {"title": "Quiz 1", "is_graded": "false", "browser_zone": zone}
    response = signed_in.post(reverse("survey-create"), typed)
    survey = Survey.objects.get()
    assert (survey.owner, survey.status, survey.is_graded) == (owner, "draft", False)
    assert survey.time_zone == stored
    assert response.url == url("survey-questions", survey)


@pytest.mark.parametrize(
    ("role", "tab"),
    [("editor", "survey-questions"), ("analyst", "survey-results"), ("marker", "survey-marking")],
)
def test_each_role_lands_on_a_tab_that_it_may_see(client, survey, role, tab):
    client.force_login(make_user(role, survey, role))
    assert client.get(url("survey", survey)).url == url(tab, survey)
