import pytest
from django.contrib.auth.models import User
from django.test import Client

from accounts import invitations
from accounts.tokens import create_token
from tests.factories import PASSWORD, make_user


def test_only_administrators_manage_users(signed_in, outsider):
    assert signed_in.post("/users/", {"email": ""}).status_code == 403
    assert signed_in.post(f"/users/{outsider.pk}/", {"action": "reset"}).status_code == 403
    assert signed_in.post("/invitations/1/").status_code == 403


def test_administrators_cannot_remove_themselves(as_administrator, administrator):
    as_administrator.post(f"/users/{administrator.pk}/", {"action": "demote"})
    assert User.objects.get().is_superuser


def test_a_deactivated_user_is_signed_out(as_administrator, signed_in, owner):
    as_administrator.post(f"/users/{owner.pk}/", {"action": "deactivate"})
    assert signed_in.get("/account/").status_code == 302


def test_surveys_are_taken_over_only_from_somebody_who_has_left(
    as_administrator, administrator, owner, survey
):
    url = f"/users/{owner.pk}/"
    assert as_administrator.post(url, {"action": "take-over"}).status_code == 400
    as_administrator.post(url, {"action": "deactivate"})
    as_administrator.post(url, {"action": "take-over"})
    assert administrator.surveys.get() == survey


def change(client, user, *actions):
    for action in actions:
        assert client.post(f"/users/{user.pk}/", {"action": action}).status_code == 302


@pytest.mark.parametrize("has_signed_in", [True, False])
def test_reactivating_revives_no_session_reset_link_or_invitation(as_administrator, has_signed_in):
    colleague, browser = make_user("colleague", is_superuser=True), Client()
    if has_signed_in:
        browser.force_login(colleague)
    reply = as_administrator.post(f"/users/{colleague.pk}/", {"action": "reset"})
    reset, invitation = reply.context["reset_link"], invitations.invite(colleague)
    assert Client().get(reset).status_code == 302
    change(as_administrator, colleague, "deactivate", "activate")
    assert browser.get("/account/").status_code == 302
    assert "no longer works" in Client().get(reset).text
    assert Client().get(invitation).status_code == 404
    assert as_administrator.get("/account/").status_code == 200
    assert browser.post("/sign-in/", {"username": "colleague", "password": PASSWORD}).url == "/"


def test_reactivating_somebody_who_is_active_signs_nobody_out(as_administrator, signed_in, owner):
    change(as_administrator, owner, "activate")
    assert signed_in.get("/account/").status_code == 200


def test_being_made_an_administrator_again_revives_no_invitation(as_administrator, client):
    colleague = make_user("colleague", is_superuser=True)
    invitation = invitations.invite(colleague)
    change(as_administrator, colleague, "demote", "promote")
    assert client.get(invitation).status_code == 404


def test_tokens_can_be_revoked_before_reactivating(as_administrator, owner):
    create_token(owner, "Script")
    change(as_administrator, owner, "deactivate")
    assert "Revoke their API tokens" in as_administrator.get("/users/").text
    change(as_administrator, owner, "revoke-tokens")
    assert not owner.api_tokens.exists()


def test_a_deactivated_user_is_told_so_given_their_password(as_administrator, client, owner):
    change(as_administrator, owner, "deactivate")
    for password, message in [("a guess", "is wrong"), (PASSWORD, "has been deactivated")]:
        assert message in client.post("/sign-in/", {"username": "owner", "password": password}).text


def test_a_used_invitation_is_not_said_to_be_withdrawn(as_administrator, administrator, client):
    link = invitations.invite(administrator)
    address = f"/invitations/{invitations.pending().get().pk}/"
    client.post(link, {"username": "new", "password1": PASSWORD, "password2": PASSWORD})
    page = as_administrator.post(address, follow=True).text
    assert "gone already" in page
    assert "withdrawn" not in page
