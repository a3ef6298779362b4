import pytest
from bs4 import BeautifulSoup
from django.core.exceptions import ValidationError

from surveys.editing import questions
from tests.factories import add_question, change
from tests.surveys.building.support import open_editor, post, save, url


@pytest.fixture
def source(survey):
    return add_question(survey, options=["Yes", "No"], points=0)


def test_a_question_is_shown_only_after_certain_answers(signed_in, survey, source):
    values = open_editor(signed_in, survey, add_question(survey, "text", points=0))
    response = save(signed_in, survey, values | {"show_if": source.pk, f"show_if-{source.pk}": 2})
    assert survey.questions.last().show_if == {"question": source.pk, "options": [2]}
    assert "Shown only if Q1 is: No" in response.text


def test_a_follow_up_has_no_number_in_the_builder(signed_in, survey, source):
    condition = {"question": source.pk, "options": [2]}
    follow_up = add_question(survey, "text", points=0, show_if=condition)
    add_question(survey, "text", points=0)
    page = BeautifulSoup(signed_in.get(f"/surveys/{survey.pk}/questions/").text, "html.parser")
    assert [card["id"] for card in page.select(".follow-up")] == [f"q{follow_up.pk}"]
    editor = signed_in.get(url("outline-editor", survey), {"item": f"q{follow_up.pk}"})
    assert BeautifulSoup(editor.text, "html.parser").select_one("li.editor.follow-up")


def test_a_graded_question_cannot_have_a_condition(signed_in, survey, source):
    values = open_editor(signed_in, survey, add_question(survey, answer="A"))
    response = save(signed_in, survey, values | {"show_if": source.pk, f"show_if-{source.pk}": 2})
    assert "Everybody must see a graded question" in response.text
    assert survey.questions.last().show_if is None


@pytest.mark.parametrize("change", [{"question": 0}, {"options": []}, {"options": [1, 9]}])
def test_a_condition_must_name_real_answers(survey, source, change):
    with pytest.raises(ValidationError) as refusal:
        add_question(survey, show_if={"question": source.pk, "options": [1]} | change)
    assert list(refusal.value.message_dict) == ["show_if"]


def test_a_condition_follows_its_question_into_another_type(survey, source):
    add_question(survey, "text", show_if={"question": source.pk, "options": [1]})
    successor = questions.edit(source, None, type="multiple").question
    assert survey.questions.last().show_if == {"question": successor.pk, "options": [1]}


@pytest.fixture
def follow_up(survey, source):
    return add_question(survey, "text", points=0, show_if={"question": source.pk, "options": [1]})


def test_a_follow_up_reworded_meanwhile_has_its_condition_and_place_after_an_undo(
    signed_in, survey, source, follow_up
):
    post(signed_in, "outline-delete", survey, item=f"q{source.pk}")
    card = save(signed_in, survey, open_editor(signed_in, survey, follow_up), text="Why?").text
    assert ("Everybody sees it" in card, "Shown only if" in card) == (True, False)
    post(signed_in, "outline-duplicate", survey, item=f"q{follow_up.pk}")
    post(signed_in, "outline-restore", survey, question=source.pk)
    condition = {"question": source.pk, "options": [1]}
    assert [question.show_if for question in survey.questions.all()] == [None, condition, condition]


def test_a_condition_keeps_an_answer_that_is_no_longer_offered(
    signed_in, survey, source, follow_up
):
    questions.edit(source, None, options=["No", "Perhaps"])
    save(signed_in, survey, open_editor(signed_in, survey, follow_up), text="Why?")
    assert survey.questions.values_list("text", "show_if").last() == ("Why?", follow_up.show_if)


def test_a_question_keeps_its_options_while_a_condition_rests_on_them(survey, source, follow_up):
    with pytest.raises(ValidationError, match="Q2 is shown depending on its options"):
        questions.edit(source, None, type="text")
    assert survey.questions.first().type == "single"


def test_with_grading_off_a_once_keyed_question_takes_a_condition(signed_in, survey, source):
    question = add_question(survey, answer="A")
    change(survey, is_graded=False)
    values = open_editor(signed_in, survey, question) | {"show_if": source.pk}
    assert "Saving removes the answer key" in save(signed_in, survey, values, redraw=1).text
    save(signed_in, survey, values | {f"show_if-{source.pk}": 2})
    question.refresh_from_db()
    assert (question.show_if["options"], question.key) == ([2], None)
    assert survey.score_changes.first().before["questions"][question.column] == {
        "key": {"options": [1]}
    }
