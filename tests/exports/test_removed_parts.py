"""A part that was removed after people answered it, and whose label another may have taken."""

import pytest

from exports.formats import formats
from surveys.editing import questions
from tests.exports.support import columns_of
from tests.factories import add_question, answer
from tests.imports.support import cells, imported, totals
from tests.surveys.types import test_part_types as typical


def matching(survey):
    lists = {"parts": ["Peru", "Chile"], "options": ["Lima", "Santiago", "Quito"]}
    question = add_question(survey, "matching", "Peru -> Lima; Chile -> Santiago", **lists)
    answer(survey, "Peru -> Quito; Chile -> Santiago")
    questions.edit(question, None, parts=[{"id": 2, "label": "Peru"}], confirmed=True)
    answer(survey, "Peru -> Lima")
    return {
        "Q1[Peru] (match)": ["Santiago", "Lima"],
        "Q1[Peru (removed 1)] (match)": ["Quito", None],
    }


def ordering(survey):
    question = add_question(survey, "ordering", "A; B; C", parts=[*"ABC"])
    answer(survey, "A; B; C")
    questions.edit(question, None, parts=[{"id": 2, "label": "A"}, "C"], confirmed=True)
    answer(survey, "C; A")
    return {"Q1[A] (rank)": [2, 2], "Q1[A (removed 1)] (rank)": [1, None]}


@pytest.mark.parametrize("make", [matching, ordering])
def test_each_has_a_column_of_its_own(export, survey, make):
    expected = make(survey)
    columns = columns_of(export(survey, "xlsx", "labels"))
    assert {header: columns[header] for header in expected} == expected


@pytest.mark.parametrize("make", [matching, ordering])
@pytest.mark.parametrize("key", formats)
def test_the_export_imports_to_the_same_totals(export, survey, make, key):
    make(survey)
    back = imported(export(survey, key, "labels").read_bytes())
    assert totals(back) == totals(survey) == [1, 0]
    assert back.questions.get(name="Q1").type == make.__name__


def test_an_order_that_is_added_to_its_own_survey_keeps_every_place(export, survey):
    ordering(survey)
    imported(export(survey, "xlsx", "labels").read_bytes(), into=survey)
    assert cells(survey, "Q1") == ["1. A; 2. A; 3. C", "1. C; 2. A"] * 2


@pytest.mark.parametrize("key", ["xlsx", "csv"])
def test_removed_parts_of_every_type_import_to_the_same_totals(export, survey, key):
    pairs, order, gaps = (
        make(survey) for make in (typical.matching, typical.ordering, typical.blanks)
    )
    answer(survey, typical.CAPITALS, "A; B; C; D", "1 -> Paris; 2 -> Seine")
    answer(survey, "France -> Oslo; Spain -> Madrid", "B; C; A; D", "1 -> Lyon; 2 -> Seine")
    questions.edit(pairs, None, parts=["Spain", "Italy"], confirmed=True)
    questions.edit(order, None, parts=[*"ACD"], confirmed=True)
    questions.edit(gaps, None, text="Paris is on the [blank 2].", confirmed=True)
    expected = pytest.approx([3, 1 / 2 + (2 - 1) / 3 + 1])
    assert totals(survey) == expected
    assert totals(imported(export(survey, key, "labels").read_bytes())) == expected
