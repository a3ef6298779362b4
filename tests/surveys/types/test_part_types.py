"""Matching, ordering and blanks: what is stored, what it earns, and what edits leave alone."""

from itertools import permutations

import pytest
from django.core.exceptions import ValidationError
from scipy.stats import kendalltau

from surveys.editing import questions
from surveys.storing import responses
from surveys.table.loading import load_table
from tests.factories import add_question, answer

CAPITALS = "France -> Paris; Spain -> Madrid; Italy -> Rome"


def matching(survey, **fields):
    lists = {"parts": ["France", "Spain", "Italy"], "options": ["Paris", "Madrid", "Rome", "Oslo"]}
    return add_question(survey, "matching", CAPITALS, **lists | fields)


def ordering(survey, **fields):
    return add_question(survey, "ordering", "A; B; C; D", parts=list("ABCD"), **fields)


def blanks(survey, **fields):
    parts = [{"label": "2", "choices": ["Seine", "Loire"]}]
    text = "[blank 1] is on the [blank 2]."
    key = "1 -> Paris|Paree; 2 -> Seine"
    return add_question(survey, "blanks", key, text=text, parts=parts, **fields)


def credits(question, *cells):
    for cell in cells:
        answer(question.survey, cell)
    return question.kind.credit(load_table(question.survey)[question], question.key).tolist()


def test_each_right_match_earns_an_equal_share(survey):
    cells = [CAPITALS, "France -> Paris; Spain -> Oslo", "italy → ROME; Spain → Madrid", ""]
    assert credits(matching(survey), *cells) == [1, 1 / 3, 2 / 3, 0]


def test_an_order_earns_kendalls_tau_and_never_less_than_nothing(survey):
    orders = list(permutations("ABCD"))
    expected = [max(kendalltau(range(4), [*map(ord, order)]).statistic, 0) for order in orders]
    assert credits(ordering(survey), *map(";".join, orders)) == pytest.approx(expected)


def test_an_item_with_no_place_earns_nothing_for_its_pairs(survey):
    assert credits(ordering(survey), "A; B; ; D", "A", "") == [3 / 6, 0, 0]


def test_typed_and_picked_blanks_earn_equal_shares(survey):
    cells = ["1 -> PAREE; 2 -> Seine", "2 -> Seine", "1 -> Lyon; 2 -> Loire", "1 -> Paris", ""]
    assert credits(blanks(survey), *cells) == [1, 0.5, 0, 0.5, 0]


def test_without_partial_credit_only_a_whole_answer_counts(survey):
    question = matching(survey)
    questions.edit(question, None, key=question.key | {"partial": False})
    assert credits(question, CAPITALS, "France -> Paris; Spain -> Madrid") == [1, 0]


@pytest.mark.parametrize("label", ["a; b", "x -> y", "p|q", "\\", "$\\frac12$", "\\;", "a → b"])
def test_any_label_survives_a_cell(survey, label):
    pairs = add_question(survey, "matching", parts=[label, "z"], options=[label, "z"])
    order = add_question(survey, "ordering", parts=[label, "z"])
    keys = {pairs: {"parts": {"1": [1, 2]}, "partial": True}}
    keys[order] = {"order": [2, 1], "partial": True}
    for question, key in keys.items():
        kind = question.kind
        assert kind.parse_cell(question, kind.as_cell(question, [1, 2])) == [1, 2]
        assert kind.parse_key(question, kind.key_as_cell(question, key)) == key


@pytest.mark.parametrize(
    ("make", "cell", "cause"),
    [
        (matching, "France -> Bonn", "“Bonn” is not one of these"),
        (matching, "France Paris", "part -> answer"),
        (matching, "France -> Paris; France -> Rome", "each part once"),
        (ordering, "A; B; A", "each item once"),
        (blanks, "2 -> Thames", "“Thames” is not one of these"),
    ],
)
def test_a_cell_that_cannot_be_read_names_the_cause(survey, make, cell, cause):
    question = make(survey)
    with pytest.raises(ValidationError, match=cause):
        question.kind.parse_cell(question, cell)


def test_rewording_adding_removing_and_moving_parts_keeps_what_an_answer_means(survey):
    question = add_question(survey, "ordering", parts=["Tea", "Cofee", "Milk"])
    stored = answer(survey, "Milk; Tea; Cofee").answers[question.column]
    questions.edit(question, None, parts=["Juice", {"id": 2, "label": "Coffee"}, "Milk"])
    assert question.kind.display(question, stored) == "1. Milk; 2. Tea; 3. Coffee"


def test_a_typed_blank_that_becomes_a_list_does_not_misread_what_was_typed(survey):
    question = add_question(survey, "blanks", text="1 + 1 = [blank 1]")
    responses.submit(survey, {question.column: ["2"]})
    questions.edit(question, None, parts=[{"label": "1", "choices": ["two", "three"]}])
    assert question.kind.display(question, ["2"]) == "1 → 2"
    assert [part.id for part in question.parts] == [2]
