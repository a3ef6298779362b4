"""Canvas's question groups and Moodle's random questions give people different questions."""

import pytest

from grading.cohort import Cohort
from tests import needs
from tests.imports.support import imported, reviewed

pytestmark = pytest.mark.django_db

CANVAS = """name,id,section,section_id,submitted,attempt,1: Sum,1.0,2: Sea,2.0,3: Lake,2.0,\
n correct,n incorrect,score
Student 1,1,S,1,2025-03-14 10:00:00 UTC,1,Four,1.0,Baltic,2.0,,,2,0,3.0
Student 2,2,S,1,2025-03-14 10:01:00 UTC,1,Five,0.0,,,Baikal,2.0,1,1,2.0
Student 3,3,S,1,2025-03-14 10:02:00 UTC,1,Four,1.0,,0.0,,,1,1,1.0
"""
QUESTIONS = {"a": "Sum: Four; Five", "b": "Sea: Baltic; Alps", "c": "Lake: Baikal; Nile"}
RIGHT = {"a": "Four", "b": "Baltic", "c": "Baikal"}


def scores_of(survey):
    return Cohort.load(survey, list(survey.questions.all())).scores


def moodle(out_of, rows):
    """Each row is a grade and, for each position, a question's letter and the response."""
    headers = [f"{part} {n}" for n in (1, 2) for part in ("Question", "Response", "Right answer")]
    lines = [
        f"Surname,First name,State,Started,Completed,Duration,Grade/{out_of},{','.join(headers)}"
    ]
    for person, (grade, *met) in enumerate(rows):
        cells = ",".join(f"{QUESTIONS[each[0]]},{each[2:]},{RIGHT[each[0]]}" for each in met)
        when = "14 March 2025  9:10 AM"
        lines.append(f"S{person},Student,Finished,{when},{when},5,{grade},{cells}")
    return "\n".join(lines)


def test_canvas_tells_a_question_that_was_not_drawn_from_a_blank():
    scores = scores_of(imported(CANVAS))
    assert (scores.totals.tolist(), scores.maxima.tolist()) == ([3, 2, 1], [3, 3, 3])
    assert scores.asked[:, 1].tolist() == [True, False, True]


def test_the_preview_of_a_canvas_file_says_when_questions_were_drawn():
    assert "drawn at random" in " ".join(reviewed(CANVAS).plan.layout.notes)
    all_given = CANVAS.replace(",,,", ",,0.0,")
    assert "drawn at random" not in " ".join(reviewed(all_given).plan.layout.notes)


def test_those_with_every_drawn_question_right_have_100_percent():
    survey = imported(needs.shared("faults/canvas-question-group.csv").read_bytes())
    assert scores_of(survey).percents.tolist() == [100, 100, 0, 50]


def test_moodles_random_questions_are_graded_on_what_each_person_met():
    rows = [
        ("10.00", "a Four", "b Baltic"),
        ("5.00", "c Baikal", "a Five"),
        ("5.00", "b -", "c Baikal"),
        ("0.00", "c Nile", "b Alps"),
    ]
    assert scores_of(imported(moodle("10.00", rows))).percents.tolist() == [100, 50, 50, 0]


def test_the_points_of_random_questions_are_found_from_the_grades():
    rows = [
        ("4.00", "a Four", "b Baltic"),
        ("3.00", "a Five", "c Baikal"),
        ("1.00", "a Four", "b Alps"),
        ("1.00", "a Four", "c Nile"),
    ] * 4
    assert not reviewed(moodle("4.00", rows)).differing
    assert scores_of(imported(moodle("4.00", rows))).percents.tolist() == [100, 75, 25, 25] * 4
