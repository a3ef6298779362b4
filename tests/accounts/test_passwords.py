import re

import pytest
from django.test import Client

from accounts.tokens import create_token
from tests.factories import PASSWORD

NEW = {"new_password1": "another long phrase", "new_password2": "another long phrase"}


def has_new_password(user):
    user.refresh_from_db()
    return user.check_password(NEW["new_password1"])


def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(signed_in, owner):
    elsewhere = Client()
    elsewhere.force_login(owner)
    signed_in.post("/account/", {"old_password": "a guess", **NEW})
    assert not has_new_password(owner)
    signed_in.post("/account/", {"old_password": PASSWORD, **NEW})
    assert has_new_password(owner)
    assert signed_in.get("/account/").status_code == 200
    assert elsewhere.get("/account/").status_code == 302


def test_changing_the_address_needs_the_password(signed_in, owner):
    for password, expected in [("a guess", "owner@example.org"), (PASSWORD, "a@example.org")]:
        signed_in.post("/account/", {"email": "a@example.org", "password": password})
        owner.refresh_from_db()
        assert owner.email == expected


def test_an_emailed_link_resets_the_password_once(client, owner, smtp, mailoutbox):
    client.post("/reset/", {"email": "Owner@example.org"})
    path = re.search(r"https://exams\.example\.org(\S+)", mailoutbox[0].body)[1]
    client.post(client.get(path).url, NEW)
    assert has_new_password(owner)
    assert "no longer works" in Client().get(path).text


def test_a_reset_link_that_names_nobody_is_said_not_to_work(client, db):
    assert "no longer works" in client.get("/reset/OTk5/token/").text


def test_known_and_unknown_addresses_are_answered_and_throttled_alike(
    client, owner, smtp, mailoutbox
):
    for email in (owner.email, "nobody@example.org"):
        statuses = [client.post("/reset/", {"email": email}).status_code for _ in range(4)]
        assert statuses == [302, 302, 302, 429]
    assert len(mailoutbox) == 3


def test_without_email_an_administrator_hands_over_a_link(client, as_administrator, owner):
    assert "Ask an administrator" in client.get("/reset/").text
    link = as_administrator.post(f"/users/{owner.pk}/", {"action": "reset"}).context["reset_link"]
    client.post(client.get(link).url, NEW)
    assert has_new_password(owner)


@pytest.mark.parametrize(("choice", "left"), [({}, 1), ({"revoke_tokens": "on"}, 0)])
def test_changing_the_password_offers_to_revoke_tokens(signed_in, owner, choice, left):
    assert "revoke my" not in signed_in.get("/account/").text
    create_token(owner, "Script")
    assert "Also revoke my API token" in signed_in.get("/account/").text
    signed_in.post("/account/", {"old_password": PASSWORD, **NEW, **choice})
    assert has_new_password(owner)
    assert owner.api_tokens.count() == left
