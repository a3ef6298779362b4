import pytest

from surveys.access import rights_of
from tests.factories import make_survey, make_user


def url(survey, user=None):
    member = f"{user.memberships.get().pk}/" if user else ""
    return f"/surveys/{survey.pk}/members/{member}"


@pytest.mark.parametrize("typed", ["Outsider", "OUTSIDER@example.org"])
def test_a_colleague_is_added_changed_and_removed(signed_in, survey, outsider, typed):
    signed_in.post(url(survey), {"person": typed, "role": "marker"})
    assert rights_of(outsider, survey).role == "marker"
    signed_in.post(url(survey, outsider), {"role": "analyst"})
    assert rights_of(outsider, survey).role == "analyst"
    signed_in.post(url(survey, outsider), {"action": "remove"})
    assert rights_of(outsider, survey).role is None


@pytest.mark.parametrize(
    ("person", "role"), [("nobody", "editor"), ("owner", "editor"), ("outsider", "owner")]
)
def test_a_member_that_makes_no_sense_is_refused(signed_in, survey, outsider, person, role):
    assert signed_in.post(url(survey), {"person": person, "role": role}).context["form"].errors
    assert not survey.members.exists()


def test_the_owner_hands_over_and_stays_as_an_editor(signed_in, survey, owner):
    heir = make_user("heir", survey, "marker")
    signed_in.post(url(survey, heir), {"action": "hand-over"})
    survey.refresh_from_db()
    assert (survey.owner, rights_of(owner, survey).role) == (heir, "editor")


@pytest.mark.parametrize(("role", "status"), [("editor", 403), (None, 404)])
def test_only_the_owner_manages_members(client, survey, role, status):
    marker = make_user("marker", survey, "marker")
    client.force_login(make_user("other", role and survey, role))
    assert client.get(url(survey)).status_code == status
    assert client.post(url(survey, marker), {"action": "hand-over"}).status_code == status


def test_a_member_of_another_survey_is_out_of_reach(signed_in, survey, outsider):
    stranger = make_user("stranger", make_survey(outsider), "editor")
    assert signed_in.post(url(survey, stranger), {"action": "remove"}).status_code == 404
