from datetime import timedelta

import pytest
from django.utils import timezone

from surveys.building import readiness
from surveys.editing import questions
from tests.factories import add_question, answer, change, make_survey
from tests.surveys.building.support import url


@pytest.fixture
def survey(owner):
    return make_survey(owner, status="draft")


def found(survey):
    problems = readiness.problems(survey, list(survey.questions.all()))
    return " ".join(problem.message for problem in problems)


def status_after(client, survey, status):
    client.post(url("survey-status", survey), {"status": status})
    survey.refresh_from_db()
    return survey.status


def test_a_sound_test_has_no_problems_and_opens_and_closes(signed_in, survey):
    add_question(survey, text="Which?", answer="A")
    add_question(survey, "rating", text="How was it?", points=0)
    add_question(survey, "identifier", text="Your name")
    assert found(survey) == ""
    for status in ("open", "closed", "draft"):
        assert status_after(signed_in, survey, status) == status
    assert status_after(signed_in, survey, "unheard-of") == "draft"


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "points but no answer key"),
        ({"text": ""}, "no wording"),
        ({"options": ["A"]}, "only one option"),
        ({"answer": "A|B|C|D"}, "Every option is marked as right"),
        ({"order_is_guessed": True}, "is a guess"),
        ({"type": "rating", "options": [{"label": str(n), "code": n} for n in (1, 3, 2)]}, "codes"),
    ],
)
def test_the_check_names_what_is_wrong_with_a_question(signed_in, survey, fields, words):
    question = add_question(survey, **{"text": "Which?"} | fields)
    page = signed_in.get(url("survey-open", survey)).text
    assert words in page
    assert f"?edit=q{question.pk}" in page


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"access": "roster"}, "roster is empty"),
        ({"access": "code"}, "none is set"),
        ({"closes_at": timezone.now() - timedelta(days=1)}, "closing time has passed"),
        ({"is_anonymous": True}, "asks who is answering"),
        ({}, "no question earns points"),
    ],
)
def test_the_check_names_what_is_wrong_with_the_settings(owner, fields, words):
    survey = make_survey(owner, **fields)
    add_question(survey, "identifier", text="Your name")
    assert words in found(survey)


def test_a_condition_on_a_deleted_question_is_a_problem(survey):
    source = add_question(survey)
    add_question(survey, "text", show_if={"question": source.pk, "options": [1]})
    assert "condition" not in found(survey)
    questions.remove(source, None)
    assert "gone or comes later" in found(survey)


def test_a_survey_that_nobody_could_answer_does_not_open(signed_in, survey):
    assert status_after(signed_in, survey, "open") == "draft"
    question = add_question(survey, options=[])
    assert status_after(signed_in, survey, "open") == "draft"
    questions.edit(question, None, options=["A", "B"])
    assert status_after(signed_in, survey, "open") == "open"


def test_a_closed_survey_is_warned_only_of_what_alters_its_figures(signed_in, owner):
    survey = make_survey(owner, status="closed")
    add_question(survey, text="", order_is_guessed=True)
    page = signed_in.get(url("survey-questions", survey)).text
    assert ("is a guess" in page, "no wording" in page) == (True, False)


def test_partial_credit_that_counts_a_removed_option_is_a_problem(survey):
    question = add_question(survey, "multiple")
    questions.edit(question, None, key={"options": [1], "partial": True})
    answer(survey, "A")
    assert "partial credit" not in found(survey)
    change(question, all_options=question.options[:3])
    assert "partial credit" in found(survey)


@pytest.mark.parametrize(
    ("fields", "warns"),
    [({}, True), ({"access": "roster"}, False), ({"is_anonymous": True}, False)],
)
def test_a_test_that_asks_nobodys_name_is_pointed_out(owner, fields, warns):
    survey = make_survey(owner, **fields)
    add_question(survey, text="Which?", answer="A")
    assert ("no names" in found(survey)) == warns


def test_a_key_that_is_worth_nothing_is_a_problem(survey):
    add_question(survey, answer="A")
    assert "worth 0 points" not in found(survey)
    add_question(survey, answer="A", points=0)
    assert "worth 0 points" in found(survey)


@pytest.mark.parametrize(
    ("key", "is_problem"), [("10", False), ("11", True), ("11 ± 1", False), ("5|-1", True)]
)
def test_a_right_number_that_nobody_may_enter_is_a_problem(survey, key, is_problem):
    add_question(survey, "number", answer=key, settings={"minimum": 0, "maximum": 10})
    assert ("outside the range" in found(survey)) == is_problem
