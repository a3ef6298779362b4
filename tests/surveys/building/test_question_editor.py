from decimal import Decimal

import pytest

from analysis.samples.sample import Sample
from surveys.editing import questions
from surveys.models import ScoreChange, question_types
from tests.contract.examples import EXAMPLES
from tests.factories import add_question, answer, change
from tests.surveys.building.support import (
    add_example,
    new_question,
    open_editor,
    save,
    url,
    values_in,
)


def test_a_question_is_added_with_its_key_and_points(signed_in, survey):
    response = new_question(
        signed_in,
        survey,
        text="Capital of **Norway**?",
        option_label=["Bergen", "", "Oslo"],
        key_options="new2",
        key_points="1,5",
        key_penalty="0.25",
        topics="Europe, capitals",
    )
    question = survey.questions.get()
    assert [(option.label, option.code) for option in question.options] == [
        ("Bergen", 1),
        ("Oslo", 2),
    ]
    assert (question.key, question.topics) == ({"options": [2]}, ["Europe", "capitals"])
    assert (question.points, question.penalty) == (Decimal("1.5"), Decimal("0.25"))
    assert "<strong>Norway</strong>" in response.text


@pytest.mark.parametrize(
    ("preset", "typed", "key"),
    [
        ("true-false", {"key_options": "new1"}, {"options": [2]}),
        (
            "multiple",
            {"option_label": list("ABC"), "key_options": ["new0", "new2"], "key_partial": "on"},
            {"options": [1, 3], "partial": True, "wrong_options": 1},
        ),
        (
            "number",
            {"key_values": "2\r\n-2", "key_tolerance": "0,1"},
            {"values": [-2, 2], "tolerance": 0.1},
        ),
        ("number", {"key_tolerance": "1"}, None),
        (
            "text",
            {"key_accepted": "colour\r\ncolor"},
            {"accepted": ["colour", "color"], "match_case": False, "mark_others": False},
        ),
        ("long-text", {}, {"by_hand": True}),
        ("rating", {}, None),
    ],
)
def test_each_type_takes_its_own_key(signed_in, survey, preset, typed, key):
    assert new_question(signed_in, survey, preset, **typed).status_code == 200
    assert survey.questions.get().key == key


@pytest.mark.parametrize("type", question_types)
def test_saving_an_untouched_question_changes_nothing(signed_in, survey, type):
    question = add_example(survey, type, text="Two\nlines", topics=["Maps, old"])
    answer(survey, EXAMPLES[type].first.cell)
    question.refresh_from_db()
    before, changes = question.field_values(), ScoreChange.objects.count()
    assert save(signed_in, survey, open_editor(signed_in, survey, question)).status_code == 200
    assert survey.questions.get(pk=question.pk).field_values() == before
    assert ScoreChange.objects.count() == changes


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"text": " "}, "Write the question."),
        ({"option_label": ["A", "A", ""]}, "Two options are both “A”."),
        ({"option_label": ["", "", ""]}, "Give at least one option."),
        ({"option_code": ["x", "", ""]}, "A code must be a whole number"),
        ({"key_points": "many"}, "“many” is not a number."),
        ({"key_points": "-1"}, "greater than or equal to 0"),
        ({"name": "Q1"}, "Another question has this short name."),
        ({"name": "a\0"}, "Null characters"),
    ],
)
def test_a_mistake_is_named_and_what_was_typed_is_kept(signed_in, survey, typed, message):
    add_question(survey)
    fine = {"option_label": ["A", "B", ""], "explanation": "Because."}
    response = new_question(signed_in, survey, **fine | typed)
    assert response.status_code == 422
    assert message in response.text
    assert values_in(response)["explanation"] == ["Because."]
    assert survey.questions.count() == 1


def test_renaming_and_reordering_options_keeps_answers_codes_and_scores(signed_in, survey):
    question = add_question(survey, options=["Pariss", "Rome"], answer="Pariss")
    answer(survey, "Pariss")
    values = open_editor(signed_in, survey, question)
    rows = {"option": ["2", "1"], "option_label": ["Rome", "Paris"], "option_code": ["2", "1"]}
    assert "HX-Redirect" not in save(signed_in, survey, values, **rows, option_pinned="1")
    survey.refresh_from_db()
    stored = [(o.id, o.label, o.code, o.pinned) for o in survey.questions.get().options]
    assert stored == [(2, "Rome", 2, False), (1, "Paris", 1, True)]
    assert Sample(survey).counted.scores.totals.tolist() == [1]


def test_a_new_key_waits_for_its_preview_once_people_have_answered(signed_in, survey):
    question = add_question(survey, answer="A")
    answer(survey, "A")
    response = save(signed_in, survey, open_editor(signed_in, survey, question), key_options="2")
    proposal = ScoreChange.objects.get(applied_at=None)
    assert response["HX-Redirect"].startswith(proposal.get_absolute_url())
    assert survey.questions.get().key == {"options": [1]}


def test_editing_while_grading_is_off_keeps_the_key(signed_in, survey):
    question = add_question(survey, answer="B", points=2, explanation="So.", topics=["Maps"])
    change(survey, is_graded=False)
    save(signed_in, survey, open_editor(signed_in, survey, question), text="New words")
    question = survey.questions.get()
    assert (question.text, question.key, question.points) == ("New words", {"options": [2]}, 2)
    assert (question.explanation, question.topics) == ("So.", ["Maps"])


def test_the_points_of_a_numbered_scale_are_their_own_codes(signed_in, survey):
    new_question(signed_in, survey, "rating", option_label=list("01234"))
    assert [option.code for option in survey.questions.get().options] == [0, 1, 2, 3, 4]


def test_choosing_another_type_redraws_the_editor_and_saves_nothing(signed_in, survey):
    question = add_question(survey, text="Which?")
    values = open_editor(signed_in, survey, question)
    redrawn = values_in(save(signed_in, survey, values, type="number", redraw=1))
    assert (redrawn["text"], redrawn["key-tolerance"]) == (["Which?"], [""])
    assert survey.questions.get().type == "single"

    save(signed_in, survey, redrawn, key_values="4")
    assert (survey.questions.get().type, survey.questions.get().name) == ("number", "Q1")
    assert "Deleted questions (0)" in signed_in.get(url("survey-questions", survey)).text


def test_the_second_of_two_editors_sees_both_versions_and_may_save_again(signed_in, survey):
    question = add_question(survey)
    values = open_editor(signed_in, survey, question)
    questions.edit(question, None, text="Their wording")
    refused = save(signed_in, survey, values, text="My wording")
    assert refused.status_code == 409
    assert "Their wording" in refused.text
    assert survey.questions.get().text == "Their wording"

    save(signed_in, survey, values_in(refused))
    assert survey.questions.get().text == "My wording"


def test_an_edit_to_a_question_that_was_just_deleted_can_be_saved_as_new(signed_in, survey):
    question = add_question(survey, answer="C")
    values = open_editor(signed_in, survey, question)
    questions.remove(question, None)
    refused = save(signed_in, survey, values, text="Mine")
    assert refused.status_code == 409
    save(signed_in, survey, values_in(refused))
    assert (survey.questions.get().text, survey.questions.get().key) == ("Mine", {"options": [3]})


def test_confirming_a_guessed_order_settles_every_question_with_those_options(signed_in, survey):
    guessed = {"options": ["High", "Low", "Mid"], "order_is_guessed": True}
    first, second = add_question(survey, **guessed), add_question(survey, **guessed)
    unrelated = add_question(survey, order_is_guessed=True)
    rows = {
        "option": list("231"),
        "option_label": ["Low", "Mid", "High"],
        "option_code": list("231"),
    }
    values = open_editor(signed_in, survey, first) | {"order_confirmed": "on"}
    save(signed_in, survey, values, **rows)
    for question in survey.questions.filter(pk__in=[first.pk, second.pk]):
        stored = [(option.id, option.label, option.code) for option in question.options]
        assert stored == [(2, "Low", 1), (3, "Mid", 2), (1, "High", 3)]
    assert list(survey.questions.filter(order_is_guessed=True)) == [unrelated]


def test_a_name_question_turned_into_a_keyed_choice_is_worth_a_point(signed_in, survey):
    new_question(signed_in, survey, "identifier")
    values = open_editor(signed_in, survey, survey.questions.get())
    values = values_in(save(signed_in, survey, values, type="single", redraw=1))
    save(signed_in, survey, values, option_label=list("ABC"), key_options="new1")
    assert survey.questions.values_list("points", "key").get() == (1, {"options": [2]})
