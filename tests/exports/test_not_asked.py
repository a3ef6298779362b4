"""Files tell a question that was not asked from one that was left blank, and import back so."""

import csv
import io

import pytest

from exports.formats import formats
from grading.cohort import Cohort
from surveys.editing import questions
from tests.factories import add_question, add_rows, make_survey, scored_survey
from tests.imports.support import imported


def scores_of(survey):
    return Cohort.load(survey, list(survey.questions.all())).scores


def test_a_csv_file_says_who_was_asked_and_each_persons_maximum(export):
    survey = scored_survey(["11", "1-", "1."])
    rows = list(csv.DictReader(io.StringIO(export(survey, "csv", "labels").read_text("utf-8-sig"))))
    names = ["Q2", "Q2_asked", "Q2_points (of 1)", "Q2_binary", "maximum (own)", "percent"]
    assert [[row[name] for name in names] for row in rows] == [
        ["A", "1", "1", "1", "2", "100"],
        ["", "1", "0", "0", "2", "50"],
        ["", "0", "", "", "1", "100"],
    ]
    assert "Q1_asked" not in rows[0]


@pytest.mark.parametrize("values", ["labels", "recoded"])
@pytest.mark.parametrize("key", formats)
def test_every_format_imports_back_with_the_same_maxima(export, key, values):
    survey = make_survey()
    add_question(survey, name="Pick", answer="A")
    ticks = add_question(survey, "multiple", name="Ticks", points=2)
    questions.edit(ticks, None, key={"options": [1, 2], "partial": True})
    add_question(survey, "score", name="Oral", answer="4", points=4)
    add_question(survey, "long-text", name="Why", points=0)
    columns = {
        "Pick": ["A", "B", None, "", None],
        "Ticks": [None, "A", "A|B", "", None],
        "Oral": [3, None, "", 4, None],
        "Why": ["So", None, "", "", "Because"],
    }
    add_rows(survey, columns)
    back = imported(export(survey, key, values).read_bytes())
    scores = scores_of(back)
    assert (scores.totals.tolist(), scores.maxima.tolist()) == ([4, 1, 2, 4, 0], [5, 3, 6, 7, 0])
    table = Cohort.load(back, []).table
    assert table.asked(back.questions.get(name="Why")).tolist() == [1, 0, 1, 1, 1]
    assert not back.questions.filter(name__regex="asked|maximum").exists()
