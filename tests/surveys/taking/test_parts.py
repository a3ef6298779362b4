"""The fields of matching, ordering and blanks, for somebody whose browser runs no script."""

import re

import pytest
from django.urls import reverse

from surveys.answers import display
from surveys.editing import questions
from surveys.taking.fields import Field, Filling
from surveys.taking.questionnaire import questionnaire_of
from surveys.types.parts import part_name
from tests.factories import add_question, answer, change
from tests.surveys.building.support import values_in
from tests.surveys.taking.respondent import Respondent
from tests.surveys.types.test_part_types import CAPITALS, blanks, matching, ordering


def boxes(question, *texts):
    given = zip(question.all_parts, texts, strict=False)
    return {part_name(question, part): [text] for part, text in given}


def checked(survey, values):
    survey.refresh_from_db()
    return questionnaire_of(survey).check(values)


@pytest.mark.parametrize(
    ("make", "other_key", "lists"),
    [
        (ordering, "D; B; A; C", {"parts": [*"DBAC"]}),
        (
            matching,
            "France -> Oslo; Spain -> Rome",
            {"options": ["Oslo", "Rome", "Paris", "Madrid"]},
        ),
        (
            blanks,
            "1 -> Lyon; 2 -> Loire",
            {"parts": [{"label": "2", "choices": ["Loire", "Seine"]}]},
        ),
    ],
)
def test_the_field_is_the_same_whatever_the_key_and_the_order_typed(survey, make, other_key, lists):
    question = make(survey)
    before = Field(question).render(Filling({}, seed=7))
    questions.edit(question, None, key=question.kind.parse_key(question, other_key), **lists)
    assert Field(question).render(Filling({}, seed=7)) == before
    assert not re.search(rf'name="q{question.pk}\.[0-9]{{1,3}}"', before)


def test_a_graded_order_is_mixed_for_each_person_and_a_ranking_is_not(survey):
    def orders(question):
        drawn = (Field(question).render(Filling({}, seed)) for seed in range(1, 30))
        return {"".join(re.findall(">([A-D])</label>", html)) for html in drawn}

    assert len(orders(ordering(survey))) > 5
    assert orders(add_question(survey, "ordering", parts=[*"ABCD"])) == {"ABCD"}


def test_a_match_cannot_be_chosen_by_the_order_in_which_it_was_typed(survey):
    question = matching(survey)
    assert checked(survey, boxes(question, "1")).errors


def test_two_items_in_one_place_are_refused_and_kept_at_time_up(survey):
    question = ordering(survey)
    values = boxes(question, "1", "1", "3")
    assert "Two items are in place 1" in checked(survey, values).errors[question.column]
    kept = questionnaire_of(survey).collect(values)
    assert kept == {question.unread_column: "A → 1; B → 1; C → 3"}


def test_a_required_question_needs_every_part_but_time_up_keeps_what_there_is(survey):
    question = blanks(survey, required=True)
    values = boxes(question, "Paris")
    assert "every part" in checked(survey, values).errors[question.column]
    assert questionnaire_of(survey).collect(values) == {question.column: ["Paris"]}


def test_an_item_removed_during_an_attempt_blocks_no_place(survey):
    question = ordering(survey)
    values = boxes(question, "1", "1", "2", "3")
    questions.edit(question, None, parts=[*"BCD"])
    assert display(question, checked(survey, values).answers) == "1. B; 2. C; 3. D"


def test_blanks_stand_in_their_text_and_what_was_typed_stays_text(survey):
    question = add_question(
        survey, "blanks", text="**[blank 1]**(s) <b>\n\n`a[blank 2]` $[blank 3]$"
    )
    html = Field(question).render(Filling(boxes(question, '"><i>')))
    assert re.search(r"<strong><input [^>]+></strong>\(s\) &lt;b&gt;", html)
    assert re.search("<code>a<input [^>]+></code>", html)
    assert (html.count("<input"), "<i>" in html) == (3, False)


def test_matches_that_no_menu_can_show_are_listed_with_letters(survey):
    question = add_question(survey, "matching", parts=["Square"], options=["$x^2$", "Two"])
    html = Field(question).render(Filling({}))
    assert "<math" in html
    assert re.findall("<option value=.[0-9]+.>([^<]+)", html) == ["A", "B. Two"]


def test_editing_a_response_keeps_its_answer_to_a_removed_part(signed_in, survey):
    question = matching(survey)
    response = answer(survey, CAPITALS)
    questions.edit(question, None, parts=["France", "Spain"], confirmed=True)
    address = reverse("response-edit", args=[survey.pk, response.number])
    signed_in.post(address, values_in(signed_in.get(address)) | boxes(question, ""))
    response.refresh_from_db()
    assert display(question, response.answers) == "Spain → Madrid; Italy → Rome"


def test_a_marked_response_corrects_each_part_unless_the_key_is_not_in_force(signed_in, survey):
    question = blanks(survey)
    answer(survey, "1 -> <Lyon>; 2 -> Seine")
    address = reverse("survey-response", args=[survey.pk, 1])
    page = signed_in.get(address).text
    assert re.search("Not right:.*&lt;Lyon&gt;.*Paris or Paree.*Right:.*Seine", page, re.DOTALL)
    change(question, treatment="dropped")
    assert "Paree" not in signed_in.get(address).text


def test_a_part_added_during_an_attempt_is_shown_before_anything_is_submitted(survey):
    question = matching(survey)
    respondent = Respondent(survey)
    questions.edit(question, None, parts=["France", "Spain", "Italy", "Norway"])
    assert "Norway" in respondent.press("submit").text
    assert not survey.responses.exists()
    assert "Thank you" in respondent.press("submit").text


def test_a_marked_order_says_how_its_pairs_were_counted(signed_in, survey):
    ordering(survey)
    answer(survey, "D; A; B; C")
    page = signed_in.get(reverse("survey-response", args=[survey.pk, 1])).text
    assert "in the right order: 3 of 6. In the wrong order: 3." in page
