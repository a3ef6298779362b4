import re

import pytest

from surveys.editing import questions
from surveys.types.aliases import alias
from tests.factories import add_question, add_rows, answer, make_user, result, scored_survey
from tests.surveys.building.support import values_in


@pytest.fixture
def quiz(survey):
    add_question(survey, "identifier", name="Student")
    add_question(survey, answer="A", options=["A", "Blue whale"])
    add_question(survey, "long-text")
    answer(survey, "Student B", "Blue whale", "<b>bold</b> claim")
    answer(survey, "student a", "A", "")
    answer(survey, "", "", "Nothing much")
    return survey


def listed(client, survey, **query):
    page = client.get(f"/surveys/{survey.pk}/responses/", query).text
    return [int(number) for number in re.findall(r">#(\d+)</a>", page)]


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ({}, [3, 2, 1]),
        ({"sort": "-score"}, [2, 1, 3]),
        ({"sort": "name"}, [2, 1, 3]),
        ({"search": "WHALE"}, [1]),
        ({"search": "much"}, [3]),
        ({"search": "student", "sort": "number"}, [1, 2]),
        ({"search": "#2"}, [2]),
        ({"search": "%"}, []),
        ({"result": "pass"}, [2]),
    ],
)
def test_the_list_is_searched_sorted_and_filtered(signed_in, quiz, query, numbers):
    assert listed(signed_in, quiz, **query) == numbers


def test_the_list_is_paged_in_a_fixed_number_of_queries(
    signed_in, quiz, django_assert_max_num_queries
):
    add_rows(quiz, {"Q2": "A" * 120})
    listed(signed_in, quiz)  # Stores the snapshot.
    with django_assert_max_num_queries(19):
        assert listed(signed_in, quiz, page=3) == list(range(23, 0, -1))


def test_an_answer_is_shown_as_text(signed_in, quiz):
    for address in ("", "1/", "1/edit/"):
        page = signed_in.get(f"/surveys/{quiz.pk}/responses/{address}").text
        assert "&lt;b&gt;bold&lt;/b&gt; claim" in page


def test_editing_keeps_a_retired_option_and_an_answer_outside_newer_limits(signed_in, survey):
    pick, size, word = (add_question(survey, kind) for kind in ("single", "number", "text"))
    response = answer(survey, "D", 50, "old")
    questions.edit(pick, None, options=["A", "B"])
    questions.edit(size, None, settings={"maximum": 10})
    address = f"/surveys/{survey.pk}/responses/1/edit/"
    assert f'value="{alias(pick.pk, 4)}" checked' in signed_in.get(address).text
    sent = {f"q{pick.pk}": alias(pick.pk, 4), f"q{size.pk}": "50", f"q{word.pk}": "new"}
    signed_in.post(address, sent)
    response.refresh_from_db()
    assert response.answers == {pick.column: 4, size.column: 50, word.column: "new"}


def test_editing_shows_each_response_its_own_options_as_they_are_now(signed_in, survey):
    pick = add_question(survey, options=["Red", "Green", "Mauve"])
    answer(survey, "Mauve")
    answer(survey, "Red")
    questions.edit(pick, None, options=["Red", "Green"])

    def form(number):
        return signed_in.get(f"/surveys/{survey.pk}/responses/{number}/edit/").text

    assert ["Mauve" in form(number) for number in (1, 2, 1)] == [True, False, True]
    questions.edit(pick, None, text="Which colour is warmest?")
    assert "Which colour is warmest?" in form(2)


def test_a_bad_edit_keeps_what_was_typed_and_saves_nothing(signed_in, survey):
    size = add_question(survey, "number")
    response = answer(survey, 5)
    page = signed_in.post(f"/surveys/{survey.pk}/responses/1/edit/", {f"q{size.pk}": "five"})
    assert 'value="five"' in page.text
    assert survey.responses.get().answers == response.answers


def test_a_deleted_response_leaves_the_figures_at_once(signed_in, owner):
    survey = scored_survey(["111", "110", "100", "000", "011"], owner)
    assert result(survey, "reliability")["respondents"] == 5
    signed_in.post(f"/surveys/{survey.pk}/responses/5/delete/")
    figures = result(survey, "reliability")
    assert (figures["respondents"], figures["alpha"]) == (4, pytest.approx(0.75))


def test_one_click_marks_blank_responses_as_absent_and_one_brings_one_back(signed_in, owner):
    survey = scored_survey(["111", "110", "100", "000", "---", "---"], owner)
    signed_in.post(f"/surveys/{survey.pk}/responses/blank/")
    assert result(survey, "reliability")["alpha"] == pytest.approx(0.75)
    signed_in.post(f"/surveys/{survey.pk}/responses/5/absence/")
    assert result(survey, "reliability")["respondents"] == 5


def test_an_analyst_cannot_delete_and_an_outsider_cannot_look(client, quiz, outsider):
    client.force_login(make_user("analyst", quiz, "analyst"))
    assert client.post(f"/surveys/{quiz.pk}/responses/1/delete/").status_code == 403
    client.force_login(outsider)
    assert client.get(f"/surveys/{quiz.pk}/responses/1/").status_code == 404


def test_two_people_who_edit_different_answers_keep_both(signed_in, survey):
    first, second = add_question(survey), add_question(survey)
    answer(survey, "A", "A")
    address = f"/surveys/{survey.pk}/responses/1/edit/"
    drawn = values_in(signed_in.get(address))
    for question in (first, second):
        signed_in.post(address, drawn | {f"q{question.pk}": alias(question.pk, 2)})
    assert survey.responses.get().answers == {first.column: 2, second.column: 2}
