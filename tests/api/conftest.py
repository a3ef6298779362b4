import pytest


@pytest.fixture
def url(survey):
    return f"/api/v1/surveys/{survey.pk}"
