import pytest

from analysis.workspace.arranging import add_block, create_view
from tests.factories import add_question, add_rows, make_survey


@pytest.fixture
def exam(owner):
    """Three questions, pass mark 60%. Sales scores 3 3 2 2 1 0, Support 3 2 1 1 0 0, Legal 3 1."""
    survey = make_survey(owner, title="Exam")
    totals = [3, 3, 2, 2, 1, 0, 3, 2, 1, 1, 0, 0, 3, 1]
    columns = {
        add_question(survey, answer="A").name: ["A" if total > n else "B" for total in totals]
        for n in range(3)
    }
    add_question(survey, name="Department", options=["Sales", "Support", "Legal"], points=0)
    add_rows(survey, columns | {"Department": ["Sales"] * 6 + ["Support"] * 6 + ["Legal"] * 2})
    survey.refresh_from_db()
    return survey


@pytest.fixture
def sales(exam):
    """The filter for Sales, as a URL holds it."""
    return f"answer={exam.questions.get(name='Department').pk}:1"


@pytest.fixture
def view(exam):
    view = create_view(exam, "Report")
    add_block(view, "test-results")
    add_block(view, "reliability")
    return view
