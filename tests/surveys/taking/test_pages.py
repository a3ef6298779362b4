"""Pages, conditions, shuffling and the preview."""

import re

import pytest
from django.urls import reverse

from surveys import shuffling
from surveys.editing import questions
from surveys.editing.outline import Outline
from tests.factories import add_question, change
from tests.surveys.taking.respondent import (
    Fields,
    Respondent,
    add_section,
    aliased,
    configure,
    stored,
)


@pytest.fixture
def three_pages(survey):
    first = add_question(survey, required=True)
    add_section(survey, title="Follow-up", starts_page=True)
    follow_up = add_question(
        survey, "text", required=True, show_if={"question": first.pk, "options": [2]}
    )
    add_section(survey, starts_page=True)
    return first, follow_up, add_question(survey, "number")


def test_pages_turn_both_ways_and_keep_their_answers(survey, three_pages):
    first, follow_up, last = three_pages
    respondent = Respondent(survey).press("next")
    assert "Answer this question." in respondent.text
    assert respondent.press("next", {first: 2}).fields.questions == [follow_up.pk]
    assert respondent.press("back").fields.values[f"q{first.pk}"] == ["2"]
    respondent.press("next").press("next", {follow_up: "Why"}).press("submit", {last: "4"})
    assert stored(survey) == [{first.column: 2, follow_up.column: "Why", last.column: 4}]


def test_a_page_with_nothing_to_ask_is_passed_over_and_its_answer_dropped(survey, three_pages):
    first, follow_up, last = three_pages
    respondent = Respondent(survey).press("next", {first: 2}).press("back", {follow_up: "Why"})
    assert respondent.press("next", {first: 1}).fields.questions == [last.pk]
    assert respondent.press("back").fields.questions == [first.pk]
    respondent.press("next").press("submit")
    assert stored(survey) == [{first.column: 1}]


def test_submitting_leads_to_the_first_page_that_lacks_an_answer(survey, three_pages):
    respondent = Respondent(survey).open("?page=3").press("submit")
    assert respondent.fields.questions == [three_pages[0].pk]
    assert stored(survey) == []


def test_the_link_returns_to_the_page_last_answered(survey, three_pages):
    first, _, last = three_pages
    respondent = Respondent(survey).press("next", {first: 1}).press("save", {last: "4"})
    assert respondent.open().fields.questions == [last.pk]


def test_pages_work_without_cookies(survey, three_pages):
    first, _, last = three_pages
    respondent = Respondent(survey)
    for button, answers in [("next", {first: 1}), ("submit", {last: "4"})]:
        respondent.client.cookies.clear()
        respondent.press(button, answers)
    assert stored(survey) == [{first.column: 1, last.column: 4}]


def test_a_question_that_rests_on_a_hidden_one_is_hidden(survey):
    first = add_question(survey)
    second = add_question(survey, show_if={"question": first.pk, "options": [1]})
    third = add_question(survey, show_if={"question": second.pk, "options": [1]})
    respondent = Respondent(survey)
    assert "Answer this only if you chose “A”" in respondent.text
    respondent.press("submit", {first: 2, second: 1, third: 1})
    assert stored(survey) == [{first.column: 2}]


def test_a_condition_hides_neither_a_graded_question_nor_one_whose_source_is_gone(survey):
    first, gone = add_question(survey), add_question(survey)
    graded = add_question(survey, show_if={"question": first.pk, "options": [1]})
    orphan = add_question(survey, show_if={"question": gone.pk, "options": [1]})
    change(graded, key={"options": [1]})
    questions.remove(gone, None)
    Respondent(survey).press("submit", {graded: 1, orphan: 1})
    assert stored(survey) == [{graded.column: 1, orphan.column: 1}]


def test_an_order_is_stable_for_one_attempt_and_is_the_one_that_analysis_finds(survey):
    asked = [add_question(survey) for _ in range(12)]
    configure(survey, shuffle_questions=True, shuffle_options=True)
    respondent = Respondent(survey)
    shown = respondent.fields
    assert respondent.open().fields.questions == shown.questions
    assert respondent.fields.options == shown.options
    assert Respondent(survey).fields.questions != shown.questions

    respondent.press("submit")
    order = shuffling.question_orders(survey.responses.get().shuffle_seed, asked, [])[0]
    assert [asked[index].pk for index in order] == shown.questions


def test_pinned_options_other_and_scales_keep_their_places(survey):
    options = [*"ABCDEFGH", {"label": "All", "pinned": True}, {"label": "Other", "is_other": True}]
    choice, scale = add_question(survey, options=options), add_question(survey, "rating")
    configure(survey, shuffle_options=True)
    shown = [Respondent(survey).fields.options for _ in range(3)]
    orders = {tuple(options[f"q{choice.pk}"]) for options in shown}
    assert len(orders) > 1
    assert {(*sorted(order[:8]), *order[8:]) for order in orders} == {tuple(range(1, 11))}
    assert all(options[f"q{scale.pk}"] == [1, 2, 3, 4, 5] for options in shown)


def test_the_source_of_a_form_does_not_tell_which_option_was_typed_first(survey):
    asked = [add_question(survey, options=["Right", "B", "C", "D"]) for _ in range(30)]
    configure(survey, shuffle_options=True)
    respondent = Respondent(survey)
    shown = re.findall(r'name="(q\d+)" value="(\d+)"><span[^>]*>(\w+)<', respondent.text)
    right = {name: value for name, value, label in shown if label == "Right"}
    ranks = {
        sum(int(value) < int(right[name]) for own, value, _label in shown if own == name)
        for name in right
    }
    assert len(ranks) > 1
    assert len(set(right.values())) == 30
    respondent.press("submit", right)
    assert survey.responses.get().answers == {question.column: 1 for question in asked}


def test_a_draft_can_be_previewed_to_its_end_and_nothing_is_stored(signed_in, survey, three_pages):
    first, _, last = three_pages
    configure(survey, status="draft", access="roster")
    url = reverse("survey-preview", args=[survey.pk])
    page = Fields(signed_in.get(url).text)
    sent = aliased(page.values | {f"q{first.pk}": 1, "go": "next"})
    page = Fields(signed_in.post(url, sent).text)
    assert page.questions == [last.pk]
    assert "End of the preview" in signed_in.post(url, aliased(page.values) | {"go": "submit"}).text
    assert not survey.attempts.exists()
    assert stored(survey) == []


def test_respondents_get_the_grids_that_the_builder_shows(survey):
    for scale in ("123", "123", "12345"):
        add_question(survey, "rating", grid="Rate", options=list(scale))
    assert len(Outline(survey).items) == Respondent(survey).text.count("question-grid matrix") == 2


def test_a_section_with_nothing_to_ask_shows_no_heading(survey):
    first = add_question(survey)
    add_section(survey, title="Drivers", starts_page=True)
    add_question(survey, "text", show_if={"question": first.pk, "options": [1]})
    add_section(survey, title="About you")
    add_question(survey, "identifier")
    add_section(survey, title="Everybody")
    add_question(survey)
    add_section(survey, title="Goodbye", text="Thanks for your time.")
    configure(survey, is_anonymous=True)

    def headings(answer):
        page = Respondent(survey).press("next", {first: answer}).text
        return re.findall('<h2 dir="auto">(.*)</h2>', page)

    assert headings(1) == ["Drivers", "Everybody", "Goodbye"]
    assert headings(2) == ["Everybody", "Goodbye"]
