"""An edit that is under way while somebody else writes. On PostgreSQL, locks decide who waits."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from surveys.editing import keys, questions
from surveys.editing.context import editing
from surveys.models import Survey
from tests.factories import add_question, answer
from tests.surveys.taking.respondent import Respondent

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def overtaken_by(action, survey):
    """An edit, which ends once `action` has had time to run into its lock."""

    def run():
        try:
            action()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with editing(survey, None):
            yield
            waiting = pool.submit(run)
            time.sleep(0.3)
        waiting.result()


def test_a_time_limit_is_set_while_somebody_submits(survey):
    choice = add_question(survey, answer="B")
    submitting, sitting = Respondent(survey), Respondent(survey)
    submitting.autosave({choice: 1})
    sitting.autosave({choice: 1})

    with overtaken_by(lambda: submitting.press("submit", {choice: 2}), survey):
        survey.time_limit_minutes = 10
        survey.save()

    assert "Thank you" in submitting.text
    assert survey.responses.get().answers == {choice.column: 2}
    assert survey.attempts.get().started_at


def test_two_questions_that_are_added_at_once_get_their_own_names_and_places(survey):
    with overtaken_by(lambda: add_question(Survey.objects.get()), survey):
        add_question(survey)

    assert list(survey.questions.values_list("name", "position")) == [("Q1", 1), ("Q2", 2)]


def test_a_proposal_is_refused_if_its_question_changes_while_it_is_applied(survey, owner):
    choice = add_question(survey, answer="B")
    answer(survey, "B")
    proposal = keys.change(Survey.objects.get(), owner, {choice: {"key": {"options": [3]}}})

    def apply():
        with pytest.raises(ValidationError, match="no longer an option"):
            keys.apply(proposal, owner)

    with overtaken_by(apply, survey):
        questions.edit(choice, owner, options=["A", "B"])

    assert survey.questions.get().key == {"options": [2]}
