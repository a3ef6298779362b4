"""Spreadsheets as teachers keep them: totals, grades, absentees and maxima in the headers."""

import pytest

from analysis.workspace.presets import opening_report
from imports.pages.summary import notices
from tests.imports.support import cells, imported, report, reviewed, totals, types

pytestmark = pytest.mark.django_db

RESULTS = ["%", "Score (%)", "Percent", "Grade", "Rank", "Pass/Fail", "Part A total", "Total /2"]


@pytest.mark.parametrize("header", RESULTS)
@pytest.mark.parametrize("first_row", ["Key,1,0,2", "Max points,1,1,2"])
def test_a_column_worked_out_from_the_answers_is_never_graded(header, first_row):
    assert reviewed(f"id,Q1,Q2,{header}\n{first_row}\n1,1,0,2\n2,0,0,1\n").maximum == 2


@pytest.mark.parametrize("header", ["Total (2)", "Total marks", "TOTAL out of 2", "Raw score"])
def test_a_total_is_compared_however_it_is_headed(header):
    review = reviewed(f"id,Q1,Q2,{header}\nKey,A,B,2\n1,A,B,2\n2,A,A,1\n3,,,ABS\n")

    assert (review.compared, review.differing, review.plan.doubts) == (2, 0, [])


def test_absent_among_letters_is_pointed_out_and_one_answer_settles_every_spelling():
    content = "id,Q1,Q2\nKey,A,B\n1,A,B\n2,b,A\n3,A,B\n4,absent,\n5,B,B\n6,,ABSENT\n"

    doubt = reviewed(content).plan.doubts[0]
    settled = reviewed(content, dialect={"blanks": (doubt.value,)})

    assert doubt.message.startswith("Row 6, column “Q1”, value “absent”")
    assert (settled.blank.sum(), settled.plan.doubts) == (2, [])


def test_a_word_in_every_column_of_a_row_is_one_notice():
    review = reviewed("id,Q1,Q2,Q3\nMax points,2,2,2\n1,1,2,0\n2,abs,abs,abs\n")

    assert [list(notice.buttons) for notice in notices(review)] == [["blanks=abs"]]


def test_parts_of_a_question_are_marks_like_the_rest():
    content = "id,Q1,Q2,Q3,Q4a,Q4b,age\n1,1,1,0,1,1,21\n2,0,1,0,0,1,35\n"

    assert totals(imported(content, scored=True, out_of=1)) == [4, 2]


def test_headers_may_state_the_maxima():
    content = (
        "id,Q1 (2),Q2 /3,Q3 [4 marks],Essay (max 10),age,%\n1,1,3,2,7,21,68\n2,0,1,4,5,35,53\n"
    )

    survey = imported(content, scored=True)

    assert [question.points for question in survey.questions.all()] == [0, 2, 3, 4, 10, 0, 0]


def test_brackets_are_a_minus_sign_only_among_other_numbers():
    content = "id,Q1,Q2,Pick,Total\nMax points,1,1,,\n1,(0.25),1,(1),0.75\n2,0,(0.5),(2),(0.5)\n"

    survey = imported(content)

    assert totals(survey) == [0.75, -0.5]
    assert cells(survey, "Pick") == ["(1)", "(2)"]
    assert (reviewed(content).compared, cells(survey, "Total")) == (2, ["0.75", "-0.5"])


def test_a_title_row_names_the_survey():
    assert imported("Biology, spring;;\nid;Q1;Q2\n1;A;B\n2;B;B\n").title == "Biology, spring"
    assert imported("id,Q1,Q2\n1,A,B\n2,B,B\n").title == "exam"


def test_neither_row_numbers_nor_the_time_of_the_import_are_charted():
    survey = imported("Script,Verdict\n" + "".join(f"{n},{'AB'[n % 2]}\n" for n in range(1, 21)))

    assert types(survey)["Script"] == "identifier"
    assert [placed.block for placed in opening_report(survey).placements.all()] == [
        "question-summary"
    ]


MARKS = "Name,Q1,Q2\nStudent 1,3,4\nStudent 2,2,5\nStudent 3,1,1\n"


@pytest.mark.parametrize(
    "footer",
    [
        "Average,2,3.3\nSD,1,2.1\nMin,1,1\nHighest,3,5\nCount,3,3",
        "Std. dev.,1,2.1\nNumber correct,0,1\nDifficulty,0.4,0.67",
        "Max,3,5\nMin,1,1",
        "Minimum,1,1\nMaximum,3,5",
    ],
)
def test_statistics_under_the_marks_are_neither_people_nor_maxima(footer):
    review = reviewed(MARKS + footer)

    assert (review.plan.size, review.maximum) == (3, 0)


def test_somebody_called_min_is_a_person():
    assert reviewed(MARKS + "Min,2,2\nAverage,2,3").plan.size == 4


@pytest.mark.parametrize(
    ("row", "words"),
    [(",2,3", "Row 5 has no name"), ("Student 2,2,5", "Rows 3 and 5 have the same name")],
)
def test_a_nameless_last_row_or_somebody_twice_is_pointed_out(row, words):
    assert [words in doubt.message for doubt in reviewed(MARKS + row).plan.doubts] == [True]


def test_a_key_may_accept_either_of_two_letters():
    assert totals(imported("id,Q1,Q2\nKey,A or B,C\n1,A,C\n2,B,A\n3,C,A\n")) == [2, 1, 0]


def test_results_say_that_percent_correct_leaves_out_partial_credit():
    survey = imported(MARKS + "Marks available,5,5")

    assert "full points only" in report(survey.pk, "test-results")["notes"][-1]
