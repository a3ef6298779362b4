import errno
import logging

import pytest
from django.db import OperationalError, connection
from django.templatetags.static import static
from django.test import Client

from accounts import invitations
from common import disk
from scorelens.environment import static_version
from scorelens.logs import DiscreetFormatter


def test_pages_allow_no_inline_or_foreign_code(client, db):
    policy = client.get("/sign-in/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_static_files_are_cached_under_an_address_that_changes_with_them(client, tmp_path):
    assert "max-age=31536000" in client.head(static("css/base.css"))["Cache-Control"]
    before = static_version(tmp_path)
    (tmp_path / "app.js").write_text("changed")
    assert static_version(tmp_path) != before


def test_a_post_without_its_csrf_token_is_explained(db):
    response = Client(enforce_csrf_checks=True).post("/sign-in/")
    assert response.status_code == 403
    assert "This form has expired" in response.text


def test_an_unknown_host_is_told_which_setting_to_change(client):
    response = client.get("/sign-in/", headers={"Host": "elsewhere.example.org"})
    assert response.status_code == 400
    assert "SCORELENS_URL" in response.text


def test_an_unknown_address_is_answered_as_a_page_or_in_the_api_as_json(client, db):
    assert "Page not found" in client.get("/nothing/").text
    assert client.get("/api/v1/nothing/").json() == {"detail": "Not found."}


def test_only_signed_in_users_may_send_a_large_body_and_only_as_an_upload(client, owner, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE, settings.UPLOAD_MAX_SIZE = 1000, 5000

    def upload(size):
        return client.post("/health/", {"file": "x" * size}).status_code

    assert upload(2000) == 413
    client.force_login(owner)
    assert (upload(2000), upload(6000)) == (405, 413)
    assert client.post("/api/v1/surveys/", "x" * 2000, "application/json").status_code == 413


def test_health_follows_the_database(client, db):
    def fail(*query):
        raise OperationalError

    assert client.get("/health/").json() == {"status": "ok"}
    with connection.execute_wrapper(fail):
        assert client.get("/health/").status_code == 503


def test_a_full_disk_fails_the_health_check_and_is_named_on_pages(db, monkeypatch):
    def fail(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fail_vaguely(*query):
        raise OperationalError("disk I/O error")

    client = Client(raise_request_exception=False)
    with connection.execute_wrapper(fail_vaguely):
        assert client.get("/join/token/").status_code == 500
        monkeypatch.setattr(disk, "TemporaryFile", fail)
        page = client.get("/join/token/")
    assert (page.status_code, "disk is full" in page.text) == (503, True)
    health = client.get("/health/")
    assert (health.status_code, health.json()) == (503, {"status": "disk full"})


@pytest.mark.parametrize("checks_csrf", [False, True])
def test_the_log_of_a_failed_request_holds_no_token_and_no_answer(monkeypatch, caplog, checks_csrf):
    monkeypatch.setattr(invitations, "find", int)  # Its error quotes what it was given.
    client = Client(enforce_csrf_checks=checks_csrf, raise_request_exception=False)
    with caplog.at_level(logging.WARNING):
        response = client.post("/join/private-token/")
    log = DiscreetFormatter().format(caplog.records[-1])
    assert response.status_code == (403 if checks_csrf else 500)
    assert "/join/<slug:token>/" in log
    assert "private-token" not in log
