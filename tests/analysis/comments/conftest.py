import pytest

from tests.factories import add_question, add_rows, change

COMMENTS = [
    "The pace was too fast.",
    "Too fast! The lab was good, <b>really</b> good.",
    "",
    "No café was available.",
    "LAB sessions: too  fast",
    "Lack of feedback",
]


@pytest.fixture
def why(survey):
    """A synthetic evaluation's question, which all but response 3 answered."""
    change(survey, is_graded=False)
    add_question(survey, name="Class", options=["Day", "Evening"], points=0)
    question = add_question(survey, "long-text", name="Why", points=0)
    add_rows(survey, {"Class": ["Day", "Evening"] * 3, "Why": COMMENTS})
    survey.refresh_from_db()
    return question
