import pytest

from tests.factories import add_question


@pytest.fixture
def choice(survey):
    return add_question(survey, text="Pick one", answer="B")


@pytest.fixture
def essay(survey, choice):
    return add_question(survey, "long-text", text="Explain")
