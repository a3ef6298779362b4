"""Writing matching, ordering and blanks questions, and changing them once people have answered."""

import pytest

from surveys.answers import display
from surveys.building.readiness import problems
from surveys.models import ScoreChange
from tests.factories import answer, change
from tests.imports.support import totals
from tests.surveys.building.support import new_question, open_editor, save, url, values_in
from tests.surveys.types.test_part_types import CAPITALS, blanks, matching, ordering


def key_of(survey):
    question = survey.questions.get()
    return question.key and question.kind.key_as_cell(question, question.key)


def edit(client, question, **changes):
    survey = question.survey
    response = save(client, survey, open_editor(client, survey, question), **changes)
    question.refresh_from_db()
    return response


@pytest.mark.parametrize("is_graded", [True, False])
def test_equal_matches_are_one_option_and_a_match_with_no_item_distracts(
    signed_in, survey, is_graded
):
    change(survey, is_graded=is_graded)
    pairs = {"part_label": ["Cat", "Dog", ""], "part_match": ["Mammal", " Mammal", "Fish"]}
    new_question(signed_in, survey, "matching", **pairs, distractor="n", distractor_label="Bird")
    assert [option.label for option in survey.questions.get().options] == ["Mammal", "Fish", "Bird"]
    assert key_of(survey) == "Cat -> Mammal; Dog -> Mammal"
    assert survey.questions.get().key["partial"]


def test_rewording_a_pair_moves_no_score(signed_in, survey):
    question = matching(survey)
    given = answer(survey, CAPITALS).answers
    edit(
        signed_in, question, part_label=["F", "Spain", "Italy"], part_match=["P", "Madrid", "Rome"]
    )
    assert display(question, given) == "F → P; Spain → Madrid; Italy → Rome"
    assert totals(survey) == [1]


def test_swapping_two_matches_changes_the_key_and_not_the_answers(signed_in, survey):
    question = matching(survey)
    given = answer(survey, CAPITALS).answers
    edit(signed_in, question, part_match=["Madrid", "Paris", "Rome"])
    assert totals(survey) == [1]
    signed_in.post(ScoreChange.objects.proposed().get().get_absolute_url(), {"apply": "1"})
    question.refresh_from_db()
    assert display(question, given) == "France → Paris; Spain → Madrid; Italy → Rome"
    assert totals(survey) == pytest.approx([1 / 3])


@pytest.mark.parametrize(
    ("tokens", "labels", "credit"),
    [("2134", "BACD", 4 / 6), ("234", "BCD", 1), ("n1234", "ZABCD", 6 / 10)],
)
def test_moving_removing_or_adding_an_item_waits_for_its_preview(
    signed_in, survey, tokens, labels, credit
):
    question = ordering(survey)
    given = answer(survey, "A; B; C; D").answers
    rows = {"part": [*tokens], "part_label": [*labels]}
    edit(signed_in, question, **rows)
    assert key_of(survey) == "A; B; C; D"
    preview = ScoreChange.objects.proposed().get().get_absolute_url()
    assert f"1. {labels[0]}; 2. {labels[1]}" in signed_in.get(preview).text
    signed_in.post(preview, {"apply": "1"})
    question.refresh_from_db()
    assert key_of(survey) == "; ".join(labels)
    assert display(question, given) == "1. A; 2. B; 3. C; 4. D"
    assert totals(survey) == pytest.approx([credit])


def test_an_ordering_in_a_survey_that_is_no_test_is_a_ranking(signed_in, survey):
    change(survey, is_graded=False)
    new_question(signed_in, survey, "ordering", part_label=["Tea", "Coffee", ""])
    assert (key_of(survey), len(survey.questions.get().parts)) == (None, 2)


def test_blanks_typed_in_the_text_leave_no_answer_in_it(signed_in, survey):
    text = "[[Paris | Paree]] on the [[Loire|*Seine]]; `x[[1]]` is [[4]]"
    new_question(signed_in, survey, "blanks", text=text)
    assert survey.questions.get().text == "[blank 1] on the [blank 2]; `x[[1]]` is [blank 3]"
    assert key_of(survey) == "1 -> Paris|Paree; 2 -> Seine; 3 -> 4"


def test_a_new_blank_never_takes_the_number_of_a_removed_one(signed_in, survey):
    question = blanks(survey)
    edit(signed_in, question, text="[blank 1]")
    edit(signed_in, question, text="[[France]] has [blank 1]")
    assert key_of(survey) == "3 -> France; 1 -> Paris|Paree"


@pytest.mark.parametrize(
    ("preset", "typed", "cause"),
    [
        ("matching", {}, "at least one item"),
        ("matching", {"part_label": ["A", "A", ""], "part_match": [*"xyz"]}, "both “A”"),
        ("ordering", {"part_label": ["A", "", ""]}, "at least two items"),
        ("blanks", {}, "Select the words"),
        ("blanks", {"text": "[blank 1] [blank 1]"}, "in the text twice"),
        ("blanks", {"text": "[[a]] " * 60}, "at most 50"),
    ],
)
def test_what_cannot_be_saved_is_explained(signed_in, survey, preset, typed, cause):
    assert cause in new_question(signed_in, survey, preset, **typed).text
    assert not survey.questions.exists()


def test_a_blank_with_no_answer_or_inside_a_formula_is_pointed_out(signed_in, survey):
    new_question(signed_in, survey, "blanks", text="[[a]] and $x = [[]]$")
    said = " ".join(problem.message for problem in problems(survey, list(survey.questions.all())))
    assert "“Blank 2” has no right answer" in said
    assert "inside a formula" in said


@pytest.mark.parametrize(
    ("make", "typed", "key"),
    [
        (matching, {"part3": "4"}, "France -> Paris; Spain -> Madrid; Italy -> Oslo"),
        (ordering, {"part1": "2", "part2": "1"}, "B; A; C; D"),
        (ordering, {"part1": "2"}, "A; B; C; D"),
        (blanks, {"part1": "Lyon", "part2": "2"}, "1 -> Lyon; 2 -> Loire"),
    ],
)
def test_the_answer_key_page_changes_a_part(signed_in, survey, make, typed, key):
    question, address = make(survey), url("survey-answer-key", survey)
    changes = {f"q{question.pk}-{name}": value for name, value in typed.items()}
    signed_in.post(address, values_in(signed_in.get(address)) | changes)
    assert key_of(survey) == key
