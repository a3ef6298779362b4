import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from accounts.invitations import invite
from accounts.models import INVITATION_LIFETIME, Invitation
from tests.factories import PASSWORD


def join(client, link, username="colleague", password=PASSWORD, **fields):
    data = {"username": username, "password1": password, "password2": password}
    return client.post(link, data | fields)


def test_the_first_administrator_spends_every_set_up_link(client, db):
    first, second = invite(None, is_admin=True), invite(None, is_admin=True)
    join(client, second)
    assert client.get("/users/").status_code == 200
    assert join(client, first, "late").status_code == 404
    assert join(client, second, "late").status_code == 404


def test_a_set_up_link_is_void_once_there_is_an_administrator(client, administrator):
    assert client.get(invite(None, is_admin=True)).status_code == 404


def test_an_invitation_makes_one_ordinary_user(client, as_administrator):
    link = as_administrator.post("/users/", {"email": ""}).context["invitation_link"]
    assert link.split("/")[-2] not in str(Invitation.objects.values())
    join(client, link, is_superuser="on")
    assert not User.objects.get(username="colleague").is_superuser
    assert join(client, link, "another").status_code == 404


def test_an_invitation_is_emailed_with_the_public_address(as_administrator, smtp, mailoutbox):
    as_administrator.post("/users/", {"email": "a@example.org"})
    assert "https://exams.example.org/join/" in mailoutbox[0].body


@pytest.mark.parametrize("fate", ["expired", "withdrawn", "sender demoted"])
def test_an_invitation_stops_working(client, as_administrator, outsider, fate):
    User.objects.update(is_superuser=True)
    link = invite(outsider)
    assert client.get(link).status_code == 200
    if fate == "expired":
        Invitation.objects.update(created_at=timezone.now() - INVITATION_LIFETIME)
    elif fate == "withdrawn":
        as_administrator.post(f"/invitations/{Invitation.objects.get().pk}/")
    else:
        as_administrator.post(f"/users/{outsider.pk}/", {"action": "demote"})
    assert join(client, link).status_code == 404


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"password": "too short"}, "password2"),
        ({"username": "ADMINISTRATOR"}, "username"),
        ({"email": "Administrator@example.org"}, "email"),
    ],
)
def test_a_refused_form_keeps_the_link_alive(client, administrator, fields, error):
    link = invite(administrator)
    assert list(join(client, link, **fields).context["form"].errors) == [error]
    assert join(client, link).status_code == 302
