import numpy as np
import pytest
from django.core.exceptions import ValidationError

from surveys.models import question_types
from surveys.table.loading import load_table
from tabular.numbers import parse_number, plain
from tests.factories import add_question, answer

# For each type: a cell, and a key under which it is right.
EXAMPLES = {
    "single": ("B", "B"),
    "multiple": ("A; C", "A|C"),
    "rating": ("4", "4"),
    "number": ("2.5", "2 ± 0.5"),
    "score": ("3", "3"),
    "text": ("Oslo", "oslo"),
    "long-text": ("Two\nlines", ""),
    "date": ("2026-03-01", None),
    "identifier": ("007", None),
}


@pytest.mark.parametrize("key", question_types)
def test_every_type_keeps_the_contract(survey, key):
    cell, right = EXAMPLES[key]
    question = add_question(survey, key, answer=right)
    kind = question.kind
    given = answer(survey, cell).answers[question.column]
    assert answer(survey, " ").answers == {}
    assert kind.display(question, given) == cell
    assert kind.clean(question, given) == kind.parse_posted(question, kind.posted(given)) == given
    assert kind.parse_posted(question, []) is kind.clean(question, None) is None
    with pytest.raises(ValidationError):
        kind.clean(question, {"not": "an answer"})

    table = load_table(survey, prose=True)
    assert table.answered(question).tolist() == [True, False]
    assert kind.matches(question, table, cell.split(";")[0].lower()).tolist() == [True, False]
    assert {len(variable.values) for variable in kind.variables(question, table)} == {2}
    assert kind.gradable == (right is not None)
    if kind.gradable:
        assert kind.clean_key(question, question.key) == question.key
        assert kind.describe_key(question, question.key)
        credit = kind.credit(table[question], question.key)
        assert np.nan_to_num(credit, nan=1).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("options", "cell", "ids"),
    [
        (["1", "2", "3"], "1,2,3", [1, 2, 3]),
        (["Yes, always", "Never"], "Yes, always, Never", [1, 2]),
    ],
)
def test_several_selections_are_read_from_one_cell(survey, options, cell, ids):
    question = add_question(survey, "multiple", options=options)
    assert question.kind.parse_cell(question, cell) == ids


@pytest.mark.parametrize(
    ("typed", "number"),
    [("1,5", 1.5), ("0,125", 0.125), ("1,234.5", 1234.5), ("1.234,5", 1234.5), ("−1 000", -1000)],
)
def test_numbers_are_read_as_people_type_them(typed, number):
    assert parse_number(typed) == number


@pytest.mark.parametrize("typed", ["1,500", "nan", "inf", "1e999", "1_0", "1,2,3", "abc"])
def test_what_is_not_plainly_one_number_is_refused(typed):
    with pytest.raises(ValidationError, match=typed):
        parse_number(typed)


def test_plain_numbers_have_no_exponent_or_padding():
    assert [plain(n) for n in (100.0, 0.25, 1e-7, -0.0)] == ["100", "0.25", "0.0000001", "0"]
