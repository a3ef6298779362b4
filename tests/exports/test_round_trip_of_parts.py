"""Matching, ordering and blanks import back from their columns."""

import random
from itertools import pairwise

import pytest

from exports.formats import formats
from surveys.editing import questions
from tests.imports.part_exam import RESPONSES, SHEET, TOTALS, keys
from tests.imports.support import cells, imported, labels, totals, types

NAMES = ["Match", "Order", "Gaps", "Rank", "Likes"]
EVERY_WAY = [(key, values) for key in formats for values in ("labels", "recoded")]


@pytest.mark.parametrize(("key", "values"), EVERY_WAY)
def test_an_export_comes_back_and_can_be_appended(export, key, values):
    survey = imported(RESPONSES, SHEET)
    data, before = export(survey, key, values).read_bytes(), {n: cells(survey, n) for n in NAMES}

    back = imported(data)

    assert types(back) == types(survey)
    assert totals(back) == pytest.approx(TOTALS)
    if values == "labels" or key in ("sav", "xlsx"):  # Otherwise the file has only codes.
        assert {name: cells(back, name) for name in NAMES} == before
        assert keys(back) == keys(survey)
    if key in ("sav", "xlsx"):
        assert [q.text for q in back.questions.all()] == [q.text for q in survey.questions.all()]
        assert labels(back, "Match") == labels(survey, "Match")
    assert totals(imported(data, into=survey, again=True)) == pytest.approx(TOTALS * 2)
    assert {name: cells(survey, name)[4:] for name in NAMES} == before


@pytest.mark.parametrize("rule", [{"partial": False}, {"match_case": True}])
def test_a_keys_rules_come_back(export, rule):
    survey = imported(RESPONSES + ",,1 -> paris; 2 -> Seine,,\n", SHEET)
    for question in survey.questions.all()[:3]:
        questions.edit(question, None, confirmed=True, key=question.key | rule)

    back = imported(export(survey, "xlsx").read_bytes())

    assert (types(back), totals(back)) == (types(survey), totals(survey))
    assert keys(back)["Gaps"].items() >= rule.items()


def test_a_key_that_the_points_leave_open_is_not_guessed(export):
    sheet = "question,type,answer\nQ,matching,a -> x; b -> y\n"
    survey = imported('Q\n"a -> x; b -> x"\n"a -> y; b -> y"\n', sheet)

    back = imported(export(survey, "csv", "labels").read_bytes())

    assert (types(back), totals(back)) == ({"Q": "matching", "Q points": "score"}, [0.5, 0.5])


@pytest.mark.parametrize("kind", ["matching", "ordering", "blanks"])
def test_the_key_comes_back_though_nobody_was_wholly_right(export, kind):
    def cell(words):
        numbered = (f"{number} -> {word}" for number, word in enumerate(words, 1))
        return "; ".join(words if kind == "ordering" else numbered)

    shuffler, rows = random.Random(1), []
    for _ in range(40):
        words, moved = list("dbfaec"), shuffler.sample(range(6), shuffler.randint(2, 4))
        for first, second in pairwise(moved):
            words[first], words[second] = words[second], words[first]
        rows.append(f'"{cell(words)}"\n')
    survey = imported("Q\n" + "".join(rows), f"question,type,answer\nQ,{kind},{cell('dbfaec')}\n")

    back = imported(export(survey, "csv", "labels").read_bytes())

    assert max(totals(survey)) < 1
    assert (keys(back), totals(back)) == (keys(survey), totals(survey))
