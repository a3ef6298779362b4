"""Matching, ordering and blanks, in a question sheet and in cells."""

import pytest

from imports.questions import read_questions
from imports.questions.adding import add_questions
from tests.imports.part_exam import RESPONSES, SHEET, TOTALS, keys
from tests.imports.support import cells, imported, labels, problem, reviewed, totals, types

pytestmark = pytest.mark.django_db


def test_a_sheet_describes_them_and_cells_are_read_as_people_type_them():
    survey = imported(RESPONSES, SHEET)

    assert totals(survey) == pytest.approx(TOTALS)
    assert list(types(survey).values()) == [
        "matching",
        "ordering",
        "blanks",
        "ordering",
        "matching",
    ]
    assert cells(survey, "Match")[1] == "Peru → Quito; Chile → Santiago"
    assert cells(survey, "Rank")[:2] == ["1. Tea; 2. Coffee; black", "1. Coffee; black; 2. Tea"]
    assert keys(survey)["Gaps"]["parts"] == {"1": ["Paris", "Paname"], "2": ["Seine"]}


def test_partial_credit_can_be_switched_off():
    sheet = "question,type,answer,partial\nMatch,matching,Peru -> Lima; Chile -> Santiago,no\n"
    assert totals(imported(RESPONSES, sheet)) == [1, 0, 0, 0]


def test_a_sheet_alone_makes_the_same_questions(survey):
    add_questions(survey, read_questions(SHEET.encode()), None)

    assert keys(survey) == keys(imported(RESPONSES, SHEET))
    assert totals(imported(RESPONSES, into=survey)) == pytest.approx(TOTALS)


def test_lists_taken_from_a_key_do_not_give_it_away(survey):
    sheet = "question,type,answer\nA,matching,x -> two; y -> one\nB,ordering,b|c|a\n"
    add_questions(survey, read_questions(sheet.encode()), None)

    assert labels(survey, "A") == ["one", "two"]
    assert [part.label for part in survey.questions.get(name="B").parts] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("matching,,Peru Lima", "part -> answer"),
        ("matching,Lima|Quito,Peru -> Limma", "Limma"),
        ("matching,Lima|Quito,", "list its items"),
        ("ordering,a|b|c,a|b", "every item"),
        ("ordering,a|b,a|z", "“z”"),
        ("ordering,a,", "at least two"),
        ("blanks,,", "[blank 1]"),
        ("blanks,2 -> x|y,1 -> x", "no such blank"),
    ],
)
def test_a_row_that_makes_no_question_is_left_out_with_the_reason(survey, row, reason):
    found = read_questions(f"question,type,options,answer\nQ,{row}\n".encode())
    add_questions(survey, found, None)

    assert reason in found.left_out[0].reason


@pytest.mark.parametrize(
    ("cell", "changed", "reason"),
    [
        ("Peru → Santiago", "Peru → Bogotá", "not one of the options"),
        ("Peru → Santiago", "Spain → Lima", "“Spain”"),
        ("Peru → Santiago", "Santiago", "part -> answer"),
        ("Peru → Santiago", "Peru → Lima; peru → Quito", "twice"),
        ("Sun; Earth; Mars", "Sun; Sun", "twice"),
        ("Lyon; 2 -> Loire", "Lyon; 2 -> Rhône", "Rhône"),
    ],
)
def test_a_cell_that_is_no_answer_is_refused_with_its_row(cell, changed, reason):
    message = problem(RESPONSES.replace(cell, changed), SHEET)
    assert "Row 4" in message
    assert reason in message


def test_a_new_option_can_be_added_when_appending():
    survey, more = imported(RESPONSES, SHEET), RESPONSES.replace("QUITO", "Bogotá")

    assert "Bogotá" in problem(more, into=survey)
    assert labels(imported(more, into=survey, add_options=True), "Match")[-1] == "Bogotá"


@pytest.mark.parametrize(("order", "problems"), [("Mars|Earth|Sun", 0), ("Sun|Earth|Mars", 1)])
def test_a_key_row_must_agree_with_the_survey(order, problems):
    survey = imported(RESPONSES, SHEET)
    key = f"Peru -> Lima; Chile -> Santiago,{order},1 -> paname; 2 -> Seine"
    content = f"Name,Match,Order,Gaps\nKey,{key}\nAnn,Peru -> Lima,Sun,1 -> x\nBo,,Mars,\n"

    assert len(reviewed(content, into=survey, roles={"row-2": "key"}).problems) == problems


def test_gift_matching_keeps_its_distractors(survey):
    gift = r"Match them. {=cat -> kitten =dog; big -> puppy =cow -> calf = -> foal}"
    add_questions(survey, read_questions(gift.encode()), None)

    assert labels(survey, "Q1") == ["calf", "foal", "kitten", "puppy"]
    assert keys(survey)["Q1"] == {
        "parts": {"cat": ["kitten"], "dog; big": ["puppy"], "cow": ["calf"]},
        "partial": True,
    }
