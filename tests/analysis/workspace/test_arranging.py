import pytest
from django.core.exceptions import ValidationError

from analysis.workspace import arranging, publishing
from surveys.editing import keys, questions
from tests.factories import make_survey, make_user

HTMX = {"HX-Request": "true"}


def order(view):
    return [placement.block for placement in view.placements.all()]


def test_views_are_renamed_duplicated_reordered_and_deleted(signed_in, exam, view):
    publishing.share_view(view)
    address = view.get_absolute_url()
    signed_in.post(f"{address}rename/", {"name": " Committee "})
    signed_in.post(f"{address}duplicate/")
    signed_in.post(f"{address}move/", {"position": 1})
    copy, original = exam.views.all()
    assert (copy.name, original.name) == ("Copy of Committee", "Committee")
    assert order(copy) == ["test-results", "reliability"]
    assert copy.shared_path is None
    signed_in.post(f"{address}delete/")
    assert list(exam.views.all()) == [copy]


def test_a_name_that_is_taken_gets_a_number(exam, view):
    assert arranging.create_view(exam, "Report").name == "Report 2"


@pytest.mark.parametrize("name", [" ", "x" * 101, "a\0b"])
def test_a_bad_name_is_refused_in_words(signed_in, view, name):
    response = signed_in.post(f"{view.get_absolute_url()}rename/", {"name": name})
    assert (response.status_code, response["Content-Type"][:10]) == (400, "text/plain")
    view.refresh_from_db()
    assert view.name == "Report"


def test_blocks_are_added_configured_moved_resized_and_removed(signed_in, view):
    signed_in.post(f"{view.get_absolute_url()}add/note/", {"text": "First"})
    note = view.placements.last()
    address = f"{view.get_absolute_url()}blocks/{note.pk}/"
    signed_in.post(f"{address}options/", {"text": "Second"})
    signed_in.post(f"{address}move/", {"position": -5})
    signed_in.post(f"{address}resize/", {"width": "half"})
    note.refresh_from_db()
    assert (note.options["text"], note.width) == ("Second", "half")
    assert order(view) == ["note", "test-results", "reliability"]
    assert signed_in.post(f"{address}resize/", {"width": "third"}).status_code == 400
    assert signed_in.post(f"{address}move/", {"position": "last"}).status_code == 400
    signed_in.post(f"{address}remove/")
    assert order(view) == ["test-results", "reliability"]


def test_bad_options_come_back_beside_their_field(signed_in, view):
    response = signed_in.post(f"{view.get_absolute_url()}add/scores-by-group/", {"by": "Nope"})
    assert response.status_code == 422
    assert "No question is named “Nope”" in response.text
    assert len(order(view)) == 2


def test_a_block_follows_its_question_through_a_rename_and_says_when_it_is_gone(
    signed_in, exam, view
):
    arranging.add_block(view, "scores-by-group", {"by": "Department"})
    department = exam.questions.get(name="Department")
    questions.edit(department, None, name="Team")
    assert "Scores by Team" in signed_in.get(view.get_absolute_url()).text
    arranging.add_block(view, "question-summary", {"question": "Team"})
    questions.remove(department, None)
    assert "has been removed" in signed_in.get(view.get_absolute_url()).text


def test_the_server_refuses_a_quiz_block_while_grading_is_off(signed_in, exam, view):
    keys.change(exam, None, {}, is_graded=False, confirmed=True)
    for key in ("reliability", "scores-by-group"):
        response = signed_in.post(f"{view.get_absolute_url()}add/{key}/", headers=HTMX)
        assert (response.status_code, response.text) == (400, "Enable grading on this survey")
    assert len(order(view)) == 2


def test_limits_are_stated(monkeypatch, exam, view):
    monkeypatch.setattr(arranging, "MOST_VIEWS", 1)
    monkeypatch.setattr(arranging, "MOST_BLOCKS", 2)
    with pytest.raises(ValidationError, match="can have 1 views"):
        arranging.duplicate_view(view)
    with pytest.raises(ValidationError, match="can have 2 blocks"):
        arranging.add_block(view, "note")


def test_an_analyst_may_change_a_view_a_marker_may_not_and_an_outsider_cannot_see_it(
    client, exam, view, outsider
):
    users = [make_user("analyst", exam, "analyst"), make_user("marker", exam, "marker"), outsider]
    for user, read, write in zip(users, [200, 403, 404], [302, 403, 404], strict=True):
        client.force_login(user)
        assert client.get(view.get_absolute_url()).status_code == read
        assert client.post(f"{view.get_absolute_url()}add/note/").status_code == write
    assert len(order(view)) == 3


def test_a_view_is_not_reached_through_another_survey(client, view, outsider):
    own = arranging.create_view(make_survey(outsider), "Own")
    client.force_login(outsider)
    assert client.get(f"/surveys/{own.survey_id}/views/{view.pk}/").status_code == 404
    client.post(f"{own.get_absolute_url()}blocks/{view.placements.first().pk}/remove/")
    assert len(order(view)) == 2
