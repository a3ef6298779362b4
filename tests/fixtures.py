"""Fixtures for every test."""

from datetime import timedelta

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from accounts.tokens import create_token
from exports.exporting import Export
from exports.formats import formats
from tests.factories import make_survey, make_user


@pytest.fixture
def owner(db):
    return make_user("owner")


@pytest.fixture
def outsider(db):
    return make_user("outsider")


@pytest.fixture
def survey(owner):
    """Open and graded, with no questions yet."""
    return make_survey(owner)


@pytest.fixture
def signed_in(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def wait(monkeypatch):
    """Puts the server's clock forward: `wait(minutes=70)`."""

    def wait(**duration):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**duration))

    return wait


@pytest.fixture
def api_as(db):
    def client_for(user):
        return APIClient(headers={"Authorization": f"Bearer {create_token(user, 'test')}"})

    return client_for


@pytest.fixture
def api(api_as, owner):
    return api_as(owner)


@pytest.fixture
def export(db, tmp_path):
    """Writes a file and gives its path. `export.warnings` holds the last one's warnings."""

    def export(survey, key, values="", **wishes):
        path = tmp_path / f"{key}-{values}{formats[key].suffix}"
        survey.refresh_from_db()
        export.warnings = Export(key, values, **wishes).write(survey, path)
        return path

    return export
