import pytest

from surveys.editing.context import editing
from surveys.models import question_types
from tests.contract.examples import BLANK, EXAMPLES, FIRST, SECOND
from tests.factories import add_question, add_rows

PEOPLE = FIRST + SECOND + BLANK


@pytest.fixture(params=question_types)
def type_key(request):
    return request.param


@pytest.fixture
def example(type_key):
    assert type_key in EXAMPLES, f"Give “{type_key}” an example in tests/contract/examples.py."
    return EXAMPLES[type_key]


@pytest.fixture
def url(survey):
    return f"/api/v1/surveys/{survey.pk}"


@pytest.fixture
def add(api, url, survey, type_key, example):
    """Adds the example's question through the API."""

    def add(name, key):
        fields = {"type": type_key, "name": name, "text": "Which?", "key": key} | example.design
        reply = api.post(f"{url}/questions/", fields | {"points": 6 if key else 0}, "json")
        assert reply.status_code == 201, reply.text
        survey.refresh_from_db()
        return survey.questions.get(name=name)

    return add


@pytest.fixture
def question(add, example):
    """X, worth 6 points if it has a key."""
    return add("X", example.key)


@pytest.fixture
def exam(survey, question, add, example):
    """X, its ungraded twin U, and enough other questions for every block. Q1 to Q4 are scored."""
    cells = [example.first.cell] * FIRST + [example.second.cell] * SECOND + [""] * BLANK
    columns = {"X": cells, add("U", None).name: cells}
    with editing(survey, None):
        for place in range(4):
            add_question(survey, name=f"Q{place + 1}", answer="A")
            columns[f"Q{place + 1}"] = ["BA"[is_right(n, place)] for n in range(PEOPLE)]
        add_question(survey, name="Group", options=["Day", "Night"], points=0)
        add_question(survey, "rating", name="Mood", points=0)
    columns["Group"] = ["Day", "Night"] * (PEOPLE // 2)
    add_rows(survey, columns | {"Mood": [1 + n % 5 for n in range(PEOPLE)]})
    survey.refresh_from_db()
    return survey


@pytest.fixture
def expected_totals(example):
    given = [example.first.credit] * FIRST + [example.second.credit] * SECOND + [0] * BLANK
    return [
        6 * (credit or 0) + sum(is_right(n, place) for place in range(4))
        for n, credit in enumerate(given)
    ]


def is_right(person, place):
    """The first people are the strongest, with some noise."""
    return person + (person * (7 + 4 * place)) % 60 < 75 + 10 * place
