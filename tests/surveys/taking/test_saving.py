import pytest
from django.db import OperationalError, connection

from common.throttles import Throttle
from surveys.editing import questions
from surveys.taking import limits
from surveys.types.aliases import alias
from tests.factories import add_question
from tests.surveys.taking.respondent import Respondent, analysed, configure, stored


def test_saved_answers_survive_a_reload_and_stay_out_of_the_statistics(survey, choice, essay):
    respondent = Respondent(survey)
    respondent.autosave({choice: 2})
    respondent.autosave({essay: "\nDraft"})
    values = respondent.open().fields.values
    assert (values[f"q{choice.pk}"], values[f"q{essay.pk}"]) == (["2"], ["\r\nDraft"])
    assert len(analysed(survey)) == 0


def test_a_save_that_arrives_late_does_not_undo_a_newer_one(survey, choice):
    respondent = Respondent(survey)
    respondent.autosave({choice: 2}, stamp=200)
    reply = respondent.autosave({choice: 1}, stamp=100).json()
    assert reply["entries"] == {f"q{choice.pk}": [200, [str(alias(choice.pk, 2))]]}


def test_an_answer_can_be_cleared(survey, choice, essay):
    respondent = Respondent(survey).press("save", {choice: 1, essay: "Draft"})
    respondent.press("submit", {choice: [], essay: ""})
    assert stored(survey) == [{}]


@pytest.mark.parametrize("script", [{}, {"changed": "{}"}])
def test_a_stale_tab_overwrites_nothing_that_it_did_not_change(survey, choice, essay, script):
    first = Respondent(survey).press("save", {essay: "Old\r\ndraft"})
    stale = first.second_tab()
    first.press("save", {choice: 2, essay: "New draft"})
    stale.press("submit", **script)
    assert stored(survey) == [{choice.column: 2, essay.column: "New draft"}]


def test_a_save_after_submitting_starts_nothing(survey, choice):
    respondent = Respondent(survey)
    other_tab = respondent.second_tab()
    respondent.press("submit", {choice: 1})
    assert other_tab.autosave({choice: 2}).json()["leave"]
    assert "latest changes do not count" in other_tab.press("submit", {choice: 2}).text
    assert stored(survey) == [{choice.column: 1}]
    assert not survey.attempts.exists()


def test_an_answer_that_cannot_be_read_is_saved_and_pointed_out_at_once(survey):
    number = add_question(survey, "number")
    respondent = Respondent(survey)
    assert (
        "could be 1500 or 1.500"
        in respondent.autosave({number: "1,500"}).json()["errors"][f"q{number.pk}"]
    )
    assert respondent.open().fields.values[f"q{number.pk}"] == ["1,500"]


def test_editing_a_live_survey_loses_no_answer(survey, choice, essay):
    respondent = Respondent(survey).press("save", {choice: 3, essay: "Because"})
    questions.edit(choice, None, options=["B", {"id": 3, "label": "Renamed"}, "New"])
    questions.remove(essay, None)
    added = add_question(survey, required=True)
    assert "A question was added" in respondent.press("submit").text
    assert "Answer this question." in respondent.press("submit").text
    respondent.press("submit", {added: 1})
    assert stored(survey) == [{choice.column: 3, essay.column: "Because", added.column: 1}]


def test_unsaved_answers_come_through_a_code_that_was_added_meanwhile(survey, choice):
    respondent = Respondent(survey)
    configure(survey, access="code", access_code="oak")
    assert "not submitted yet" in respondent.press("submit", {choice: 2}).text
    respondent.press("start", code="oak").press("submit")
    assert stored(survey) == [{choice.column: 2}]


@pytest.mark.parametrize("junk", ["[]", "{", '{"q1": "x"}', '{"q1": -1}', "\0"])
def test_a_mangled_form_is_read_as_far_as_it_can_be(survey, choice, essay, junk):
    given = {choice: 1, essay: "a\0b", "q99999": "1"}
    Respondent(survey).press("submit", given, changed=junk, seen=junk, page=junk)
    assert stored(survey) == [{choice.column: 1, essay.column: "a\ufffdb"}]


def test_an_attempt_has_a_largest_size(survey, essay):
    respondent = Respondent(survey)
    respondent.autosave({essay: "Draft"})
    refused = respondent.autosave({essay: "x" * 2_000_001})
    assert (refused.status_code, "2 MB" in refused.json()["problem"]) == (413, True)
    assert respondent.open().fields.values[f"q{essay.pk}"] == ["Draft"]


def test_one_attempt_that_floods_is_slowed_but_not_its_neighbour(survey, choice, monkeypatch):
    monkeypatch.setattr(limits, "SAVES_PER_ATTEMPT", Throttle("saves", "2/minute", shared=False))
    flooding, neighbour = Respondent(survey), Respondent(survey)
    assert [flooding.autosave({choice: 1}).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert [neighbour.autosave({choice: 1}).status_code for _ in range(2)] == [200, 200]


def test_new_responses_from_one_address_are_limited(survey, choice, monkeypatch):
    monkeypatch.setattr(limits, "NEW_ATTEMPTS", Throttle("new", "1/minute", shared=False))
    Respondent(survey).press("submit", {choice: 1})
    refused = Respondent(survey).press("submit", {choice: 2})
    assert (refused.page.status_code, refused.fields.values[f"q{choice.pk}"]) == (429, ["2"])


def test_of_two_tabs_opened_at_once_the_one_that_is_used_is_remembered(survey, choice):
    used = Respondent(survey)
    used.client.cookies.clear()
    used.second_tab()
    used.autosave({choice: 2})
    assert used.open().fields.values[f"q{choice.pk}"] == ["2"]


def test_a_post_that_brings_no_cookie_plants_none(survey, choice):
    respondent = Respondent(survey)
    respondent.client.cookies.clear()
    assert not respondent.press("save", {choice: 1}).client.cookies


def test_answers_are_kept_for_another_try_while_the_database_is_down(survey, choice):
    def refuse(*query):
        raise OperationalError

    respondent = Respondent(survey)
    with connection.execute_wrapper(refuse):
        assert "Not saved" in respondent.press("submit", {choice: alias(choice.pk, 2)}).text
    respondent.press("submit")
    assert stored(survey) == [{choice.column: 2}]
