import pyarrow as pa
import pytest

from analysis.sample import Sample
from imports.staging import Stage, remove_hidden
from imports.storing import store
from surveys import batches, questions
from surveys.models import Batch, Response, Survey
from tabular.errors import UnreadableError
from tests.factories import add_question, answer, make_survey
from tests.imports.support import cells, imported, labels, problem, reviewed, times, totals

FIRST = "id,Q1,Q2,Team\nKey,A,B,\n1,A,B,Red\n2,B,B,Blue\n3,C,A,Green\n4,A,A,Red\n"
SECOND = "TEAM,q2,Q1,id,Room\nblue,b,a,5,12\nYellow,A,,6,14\n"


@pytest.fixture
def exam(owner):
    return imported(FIRST, owner=owner)


def test_columns_find_their_questions_in_any_order_and_case(exam):
    imported(SECOND, into=exam)

    assert totals(exam) == [2, 1, 0, 1, 2, 0]
    assert cells(exam, "Team")[-2:] == ["Blue", "Yellow"]
    assert not exam.questions.filter(name="Room").exists()
    assert exam.score_changes.first().note == "Imported 2 responses from “exam.csv”"


def test_the_same_table_is_noticed_however_it_was_saved(exam):
    again = FIRST.replace(",", ";").encode("utf-16")

    assert "already imported" in problem(again, into=exam)
    imported(again, into=exam, again=True)
    assert exam.responses.count() == 8


def test_two_previews_of_one_file_cannot_both_be_confirmed(exam):
    content = "id,Q1,Q2\n7,A,B\n"
    first, second = reviewed(content, into=exam), reviewed(content, into=exam)
    store(first, None)

    with pytest.raises(UnreadableError, match="already imported"):
        store(second, None)
    assert exam.responses.count() == 5


def test_people_whom_the_survey_has_are_pointed_out_and_can_be_left_out(exam):
    longer = FIRST + "5,A,B,Red\n"

    assert reviewed(longer, into=exam).known.tolist() == [True] * 4 + [False]
    imported(longer, into=exam, skip_known=True)
    assert cells(exam, "id") == ["1", "2", "3", "4", "5"]


def test_a_graded_question_must_have_a_column(exam):
    content = "id,Q1,Second\n5,A,B\n"

    assert "no column for Q2" in problem(content, into=exam)
    assert totals(imported(content, into=exam, targets={"Second": "Q2"}))[-1] == 2


def test_an_answer_that_is_no_option_is_refused_unless_options_may_be_added(exam):
    content = "id,Q1,Q2\n5,E,B\n"

    assert problem(content, into=exam).startswith("Row 2, column “Q1”, value “E”")
    imported(content, into=exam, add_options=True)
    assert (labels(exam, "Q1"), cells(exam, "Q1")[-1]) == (["A", "B", "C", "E"], "E")


def test_an_edit_during_the_import_stops_it(exam, owner):
    review = reviewed(SECOND, into=exam)
    questions.edit(exam.questions.get(name="Team"), owner, options=["Blue", "Green", "Red", "Pink"])

    with pytest.raises(UnreadableError, match="edited during the import"):
        store(review, owner)
    assert exam.responses.count() == 4


def test_an_anonymous_survey_keeps_dates_without_times(owner):
    survey = make_survey(owner, is_anonymous=True, time_zone="Asia/Tokyo")
    add_question(survey, answer="A")

    imported("Timestamp,Q1\n2025-03-14 09:30,A\n", into=survey)

    assert times(survey) == ["2025-03-13T15:00:00+00:00"]


@pytest.mark.parametrize("is_new", [True, False])
def test_an_interrupted_import_leaves_nothing_behind(exam, is_new):
    content = "id,Q1,Q2\n" + "".join(f"x{n},A,B\n" for n in range(2500))

    def progress(fraction, step=""):
        if fraction > 0.5:
            assert len(totals(exam)) == 4
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store(reviewed(content, into=None if is_new else exam), None, progress)

    assert (Survey.objects.count(), Response.objects.count(), Batch.objects.count()) == (1, 4, 1)
    answer(exam, "9", "A", "B")
    assert totals(exam) == [2, 1, 0, 1, 2]


def test_what_a_dead_process_had_hidden_can_be_removed_but_not_what_it_had_published(exam, owner):
    stage, unfinished = Stage(), Survey(title="Unfinished")
    stage.new_survey(unfinished, owner)
    batches.fill(stage.reserve(unfinished, 1), pa.table({"did_not_sit": [False]}))

    for hidden in (stage.hidden, stage.hidden, {"survey": exam.pk, "batch": exam.batches.get().pk}):
        remove_hidden(hidden)

    assert (list(Survey.objects.all()), Response.objects.count()) == ([exam], 4)


def moodle(*attempts):
    header = "Surname,First name,State,Completed,Grade/2.00,Q. 1 /2.00\n"
    row = "{0},Student,Finished,2025-03-{1} 09:00,{2},{2}\n"
    return header + "".join(row.format(*attempt) for attempt in attempts)


def people(survey):
    return [
        response.participant and response.participant.name for response in survey.responses.all()
    ]


def test_added_attempts_are_tied_to_each_other_and_to_earlier_ones(db):
    survey = imported(moodle(("One", 10, 0), ("Two", 10, 1)))

    imported(moodle(("One", 11, 1), ("Three", 11, 0), ("Three", 12, 2)), into=survey)
    imported(moodle(("One", 13, 2)), into=survey)

    one, three = "One Student", "Three Student"
    assert people(survey) == [one, None, one, three, three, one]
    assert survey.participants.count() == 2
    assert Sample(survey).counted.scores.totals.tolist() == [1, 2, 2]


def test_a_later_download_adds_only_its_new_attempts(db):
    survey = imported(moodle(("One", 10, 0), ("Two", 10, 1)))

    imported(moodle(("One", 10, 0), ("One", 11, 2), ("Two", 10, 1)), into=survey, skip_known=True)

    assert people(survey) == ["One Student", None, "One Student"]
