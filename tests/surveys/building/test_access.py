import pytest

from tests.factories import add_question, make_survey, make_user
from tests.surveys.building.support import open_editor, post, save, url
from tests.surveys.taking.respondent import add_section

PAGES = ["survey-questions", "survey-answer-key", "survey-settings", "survey-open", "outline-card"]
ACTIONS = [
    *(f"outline-{action}" for action in ("editor", "move", "duplicate", "delete", "restore")),
    *("survey-answer-key", "survey-settings", "survey-status", "survey-enable-grading"),
    *("markdown-preview", "image-upload"),
]


def test_only_owners_and_editors_see_the_building_pages(client, survey, owner, outsider):
    members = [make_user(role, survey, role) for role in ("editor", "analyst", "marker")]
    for user, status in zip([owner, *members, outsider], [200, 200, 403, 403, 404], strict=True):
        client.force_login(user)
        assert {client.get(url(page, survey)).status_code for page in PAGES} == {status}


def test_nobody_else_can_change_anything(client, survey, outsider):
    for user, status in [(make_user("analyst", survey, "analyst"), 403), (outsider, 404)]:
        client.force_login(user)
        assert {client.post(url(action, survey)).status_code for action in ACTIONS} == {status}


@pytest.mark.parametrize("action", ["outline-delete", "outline-duplicate", "outline-move"])
def test_my_survey_gives_no_way_into_anothers(signed_in, survey, outsider, action):
    theirs = make_survey(outsider)
    for key in (f"q{add_question(theirs).pk}", f"s{add_section(theirs).pk}"):
        assert post(signed_in, action, survey, item=key).status_code == 410


def test_an_editor_aimed_at_anothers_question_changes_nothing(signed_in, survey, outsider):
    theirs = add_question(make_survey(outsider), text="Their secret")
    values = open_editor(signed_in, survey, add_question(survey))
    assert "Their secret" not in save(signed_in, survey, values, item=f"q{theirs.pk}").text
    theirs.refresh_from_db()
    assert theirs.text == "Their secret"
