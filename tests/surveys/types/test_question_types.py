from functools import partial

import numpy as np
import pytest
from django.core.exceptions import ValidationError

from surveys.models import question_types
from surveys.table.loading import load_table
from surveys.types.base import QuestionType
from surveys.types.search import Search
from tabular.numbers import parse_number, plain
from tests.contract.examples import EXAMPLES
from tests.factories import add_question, answer
from tests.surveys.building.support import add_example


@pytest.mark.parametrize("key", question_types)
def test_every_type_keeps_the_contract(survey, key):
    example, question = EXAMPLES[key], add_example(survey, key)
    kind = question.kind
    given = answer(survey, example.first.cell).answers[question.column]
    answer(survey, " ")
    assert kind.parse_cell(question, kind.as_cell(question, given)) == given
    assert kind.read_form(question, kind.form_values(question, given)) == given
    assert kind.read_form(question, {}) is None

    table = load_table(survey, prose=True)
    assert {len(variable.values) for variable in kind.variables(question, table)} == {2}
    assert bool(kind.key_inputs) == (example.key is not None)
    if example.key:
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


def test_a_type_with_no_search_of_its_own_is_searched_in_its_export_columns(survey):
    question = add_question(survey, "number")
    for cell in ("20.5", "7", ""):
        answer(survey, cell)
    search = partial(QuestionType.matches, question.kind, question, load_table(survey))
    assert search(Search("20.5", [])).tolist() == [True, False, False]
    assert not search(Search("nan", [])).any()
