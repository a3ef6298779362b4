"""Where the key comes from, and what the import says about the scores."""

import pytest

from tabular.errors import UnreadableError
from tests import reference
from tests.imports.support import imported, labels, problem, report, reviewed, totals, types

pytestmark = pytest.mark.django_db

ANSWERS = "id,Q1,Q2,Q3,Q4,age\n1,B,A|C,10.5,paris,21\n2,A,A,13,Lyon,35\n3,,,,,44\n"
SHEET = """question,text,type,options,answer,points,penalty
Q1,Pick one,single,A|B|C,B,2,0.5
Q2,,multiple,A|B|C,A|C,,
Q3,,number,,10 ± 1,,
Q4,,text,,Paris|Paname,0.5,
"""
MARKS = "Name,Q1,Q2,age\nStudent 1,2.5,1,21\nStudent 2,3,0,35\nStudent 3,0,,44\n"


def test_a_question_sheet_grades_its_rows_and_leaves_other_columns_ungraded():
    survey = imported(ANSWERS, SHEET)

    assert survey.is_graded
    assert totals(survey) == [4.5, -0.5, 0]
    assert survey.questions.get(name="Q1").text == "Pick one"
    assert not survey.questions.get(name="age").is_scored


def test_a_sheet_needs_only_names_and_answers():
    survey = imported(ANSWERS, "Question;Answer\nq1;b\nQ2;A|C\nQ3;10,5\nTotal;")

    assert totals(survey) == [3, 0, 0]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("name,answer\nQ1,B", "no column called “question”"),
        ("question,anwser\nQ1,B", "Call it “answer”"),
        ("question,answer\nQ9,B", "lists “Q9”, but the file has no such column"),
        ("question,answer\nQ1,B\nQ1,A", "Row 3, column “question”, value “Q1”"),
        ("question,type\nQ1,radio", "Row 2, column “type”, value “radio”"),
        ("question,options,answer\nQ1,A|B,E", "Row 2, column “answer”, value “E”"),
        ("question,answer,points\nQ1,B,-1", "Row 2, column “points”, value “-1”"),
    ],
)
def test_a_faulty_sheet_is_refused_with_the_place(sheet, cause):
    with pytest.raises(UnreadableError, match=cause):
        imported(ANSWERS, sheet)


def test_people_called_key_and_max_are_respondents():
    content = "Last name,First name,Q1\nKey,Student,1\nOne,Max,0\nTwo,Student,1\n"

    survey = imported(content)

    assert (survey.responses.count(), survey.is_graded) == (3, False)


def test_any_row_can_be_named_as_the_key():
    survey = imported("id,Q1,Q2\nT,A,B\n1,A,A\n2,A,B\n", dialect={"key_row": 2})

    assert totals(survey) == [1, 2]


def test_two_different_keys_are_not_pooled():
    with pytest.raises(UnreadableError, match="Rows 2 and 4 hold different keys"):
        imported("id,Q1\nKey,A\n1,A\nKey,B\n2,B\n")


def test_a_maximum_is_asked_for_and_never_taken_from_the_highest_score():
    assert not imported(MARKS).is_graded
    assert "Give the most points" in problem(MARKS, scored=True)

    review = reviewed(MARKS, scored=True, out_of=5)

    assert (review.maximum, review.problems) == (10, [])


@pytest.mark.parametrize(
    ("content", "sheet"),
    [
        (MARKS + "Max points,4,1,\n", None),
        (MARKS, "question,type,points\nQ1,score,4\nQ2,score,1"),
        (MARKS, "question,points\nQ1,4\nQ2,1"),
    ],
)
def test_a_row_of_points_or_a_sheet_gives_each_maximum(content, sheet):
    survey = imported(content, sheet)

    assert totals(survey) == [3.5, 3, 0]
    assert [question.points for question in survey.questions.all()] == [0, 4, 1, 0]
    assert types(survey)["age"] == "number"


def test_a_score_above_the_maximum_is_refused():
    assert problem(MARKS, scored=True, out_of=2.5).startswith("Row 3, column “Q1”, value “3”")


def test_totals_that_differ_from_the_files_are_listed():
    review = reviewed("id,Q1,Q2,Total\nKey,A,B,2\n1,A,B,2\n2,A,A,2\n3,B,A,0\n")

    assert (review.compared, review.differing) == (3, 1)
    assert vars(review.differences[0]) == {"row": 4, "theirs": "2", "ours": "1"}


def test_a_key_that_nobody_matches_is_pointed_out():
    review = reviewed("id,Q1,Q2\nKey,B,1\n1,1,1\n2,2,2\n3,2,1\n")

    assert "Nobody earned a point on Q1" in review.plan.doubts[-1].message


def test_rows_with_no_answer_are_found_and_can_be_marked_did_not_sit():
    design = reference.facts("training-assessment")["design"]
    content = reference.path("training-assessment").read_text()
    content += "".join(f"{n}{',' * 13}\n" for n in range(251, 264))
    sheet = "question,answer,points\n" + "".join(
        f"{name},{key},{1 + (name in design['two_point_items'])}\n"
        for name, key in design["key"].items()
    )

    assert reviewed(content, sheet).blank.sum() == 13
    counted, absent = (imported(content, sheet, blank_did_not_sit=b) for b in (False, True))
    assert round(report(counted.pk, "reliability")["alpha"], 3) == 0.786
    assert round(report(absent.pk, "reliability")["alpha"], 3) == 0.688
    assert absent.responses.count() == 263


def test_an_order_of_words_is_only_a_guess_until_it_is_given():
    content = reference.path("role-play-ratings").read_bytes()
    order = "Excellent|Good|Fair|Poor"

    guessed = imported(content)
    given = imported(content, f"question,options\nrater_a,{order}\nrater_b,{order}")

    assert labels(guessed, "rater_a") == ["Poor", "Fair", "Good", "Excellent"]
    figures = [
        str(report(s.pk, "agreement", "--option", "raters=rater_a,rater_b"))
        for s in (guessed, given)
    ]
    assert "0.538" not in figures[0] and "0.754" not in figures[0]  # noqa: PT018
    assert "0.754" in figures[1]
