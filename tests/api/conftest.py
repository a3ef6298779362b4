import pytest
from rest_framework.test import APIClient

from accounts.tokens import create_token


@pytest.fixture
def api_as(db):
    def client_for(user):
        return APIClient(headers={"Authorization": f"Bearer {create_token(user, 'test')}"})

    return client_for


@pytest.fixture
def api(api_as, owner):
    return api_as(owner)


@pytest.fixture
def url(survey):
    return f"/api/v1/surveys/{survey.pk}"
