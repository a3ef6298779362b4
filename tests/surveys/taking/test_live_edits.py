"""A survey that is edited while somebody is answering it."""

import pytest
from django.db import connection

from surveys.editing import questions
from surveys.taking import saving
from tests.factories import add_question
from tests.surveys.taking.respondent import Respondent, add_section, stored

ADDED = "added while you were answering"


def test_nobody_submits_without_seeing_a_question_that_was_added(survey, choice):
    respondent = Respondent(survey)
    added = add_question(survey, answer="A")
    assert ADDED in respondent.press("submit", {choice: 1}).text
    assert (stored(survey), respondent.fields.questions) == ([], [choice.pk, added.pk])
    respondent.press("submit")
    assert stored(survey) == [{choice.column: 1}]


def test_a_question_added_ahead_interrupts_nobody_and_one_behind_turns_back(survey, choice):
    add_section(survey, starts_page=True)
    respondent = Respondent(survey)
    add_question(survey)
    assert ADDED not in respondent.press("next").text
    behind = add_question(survey, position=0)
    assert ADDED in respondent.press("submit").text
    assert respondent.fields.questions == [behind.pk, choice.pk]


@pytest.mark.parametrize("can_return", [True, False], ids=["returning", "older SQLite"])
def test_a_change_of_type_that_races_a_submission_is_put_to_the_respondent(
    survey, choice, monkeypatch, can_return
):
    if not can_return and connection.vendor == "sqlite":
        monkeypatch.setattr(connection.features, "can_return_columns_from_insert", False)
    respondent, admit = Respondent(survey), saving.admit

    def edit_meanwhile(request, visit):
        monkeypatch.setattr(saving, "admit", admit)
        questions.edit(choice, None, type="text")

    monkeypatch.setattr(saving, "admit", edit_meanwhile)
    assert ADDED in respondent.press("submit", {choice: 1}).text
    successor = survey.questions.get()
    respondent.press("submit", {successor: "Words"})
    assert [answers[successor.column] for answers in stored(survey)] == ["Words"]


def test_reloading_a_later_page_does_not_hide_a_question_added_behind(survey, choice):
    add_section(survey, starts_page=True)
    last = add_question(survey)
    respondent = Respondent(survey).press("next", {choice: 1})
    behind = add_question(survey, answer="A", position=0)
    respondent.open("?" + respondent.page.request["QUERY_STRING"])
    assert respondent.fields.questions == [last.pk]
    assert ADDED in respondent.press("submit").text
    assert (stored(survey), respondent.fields.questions) == ([], [behind.pk, choice.pk])
    assert ADDED not in respondent.press("next").press("submit").text
    assert stored(survey) == [{choice.column: 1}]
