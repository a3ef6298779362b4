import io

import openpyxl
import pyarrow as pa
import pytest
from django.core.management import CommandError
from django.urls import reverse

from analysis.samples.sample import Sample
from imports.staging import Stage, remove_hidden
from imports.storing import store
from surveys.editing import questions
from surveys.models import Batch, Response, Survey
from surveys.storing import batches
from tabular.errors import UnreadableError
from tests.factories import add_question, answer, make_survey
from tests.imports.support import cells, command, imported, labels, problem, reviewed, times, totals
from tests.imports.test_pages import send, upload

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
        response.participant and response.participant.person.name
        for response in survey.responses.all()
    ]


def test_added_attempts_are_tied_to_each_other_and_to_earlier_ones(db):
    survey = imported(moodle(("One", 10, 0), ("Two", 10, 1)))

    imported(moodle(("One", 11, 1), ("Three", 11, 0), ("Three", 12, 2)), into=survey)
    imported(moodle(("One", 13, 2)), into=survey)

    one, three = "Student One", "Student Three"
    assert people(survey) == [one, None, one, three, three, one]
    assert survey.participants.count() == 2
    assert Sample(survey).counted.scores.totals.tolist() == [1, 2, 2]


def test_a_later_download_adds_only_its_new_attempts(db):
    survey = imported(moodle(("One", 10, 0), ("Two", 10, 1)))

    imported(moodle(("One", 10, 0), ("One", 11, 2), ("Two", 10, 1)), into=survey, skip_known=True)

    assert people(survey) == ["Student One", None, "Student One"]


def append(survey, tmp_path, content, *flags):
    (tmp_path / "more.csv").write_text(content)
    command("import_responses", tmp_path / "more.csv", "--into", survey.pk, *flags)
    survey.refresh_from_db()


@pytest.mark.parametrize("row", ["Key,A,C", "Key,A,B\nPoints,1,3"])
def test_a_file_with_another_key_or_other_points_is_asked_about(exam, tmp_path, row):
    content = f"id,Q1,Q2\n{row}\n5,A,C\n6,B,B\n"

    with pytest.raises(CommandError, match=r"“Q2”.*--rescore"):
        append(exam, tmp_path, content)
    append(exam, tmp_path, content, "--rescore")

    assert totals(exam)[4:] == [1, 1]


@pytest.mark.parametrize(
    ("kind", "ours", "same", "other"),
    [
        ("multiple", "A|C", "CA", "A"),
        ("number", "10 ± 2", "11", "13"),
        ("text", "Oslo", "OSLO", "Rome"),
    ],
)
def test_keys_are_compared_as_they_score(survey, kind, ours, same, other):
    add_question(survey, kind, answer=ours)
    content = "Name,Q1\nKey,{0}\nAmy,{0}\n"

    assert reviewed(content.format(same), into=survey).problems == []
    assert reviewed(content.format(other), into=survey).problems[0].setting == "rescore"


def test_a_nameless_copy_is_noticed_however_it_is_sorted(db):
    survey = imported("Q1,Q2\nA,B\nB,B\nC,A\n")

    assert "already imported" in problem("Q2,Q1\nA,C\nB,A\nB,B\n", into=survey)
    assert reviewed("Q1,Q2\nA,A\nB,B\nC,B\n", into=survey).problems == []


def test_an_import_that_the_first_release_stored_is_still_noticed(db):
    survey = imported(content := "Q1,Q2\nA,B\nB,B\nC,A\n")
    survey.batches.update(digest="52ca5d0dcc3ddac7e1dfd2aadc36acee7572185193a0a168f81755ddb3b9bd7f")

    assert "already imported" in problem(content, into=survey)


def test_a_name_is_known_whatever_its_case_and_its_mean_is_left_out_with_it(db):
    survey = imported("Name,Q1\nKey,A\nAmy Lée,A\nBo,B\n")

    review = reviewed("Name,Q1\nAMY  LÉE,A\nCy,B\n", into=survey, skip_known=True)

    assert (review.known.tolist(), review.mean) == ([True, False], 0)


def test_names_under_another_header_are_kept(db):
    survey = imported("Name,Q1\nAmy,A\nBo,B\n")

    imported("Student,Q1\nCy,A\n", into=survey)

    assert cells(survey, "Name") == ["Amy", "Bo", "Cy"]


@pytest.mark.parametrize(("flag", "name"), [("Wer=Name", "Cy"), ("Wer=", "")])
def test_a_column_that_may_hold_the_names_is_asked_about(db, tmp_path, flag, name):
    survey = imported("Name,Q1\nAmy,A\nBo,B\n")
    content = "Wer,Q1\nCy,A\nDina,B\n"

    with pytest.raises(CommandError, match="use --match Wer=Name"):
        append(survey, tmp_path, content)
    append(survey, tmp_path, content, "--match", flag)

    assert cells(survey, "Name")[2] == name


def test_the_sheets_that_are_not_read_are_named_and_offered(exam, signed_in):
    book = openpyxl.Workbook()
    for title, rows in {"7A": ["5AB", "6BB"], "7B": ["7AA"]}.items():
        sheet = book.create_sheet(title)
        for row in [["id", "Q1", "Q2"], *map(list, rows)]:
            sheet.append(row)
    book.save(saved := io.BytesIO())

    page = upload(signed_in, saved.getvalue(), reverse("survey-import", args=[exam.pk]))
    assert "Only the sheet “7A” is read. Nobody on the other sheet (7B) is imported." in page.text
    assert 'value="sheet=7B"' in page.text
    send(signed_in, send(signed_in, page, set="sheet=7B"), confirm="")

    assert totals(exam)[4:] == [1]


@pytest.mark.parametrize(
    ("zone", "day", "start"),
    [("America/Santiago", "2024-09-08", "04:00"), ("America/Havana", "2024-11-03", "04:00")],
)
def test_an_anonymous_survey_takes_a_day_with_no_midnight_or_two(owner, zone, day, start):
    survey = make_survey(owner, is_anonymous=True, time_zone=zone)
    add_question(survey, answer="A")

    imported(f"Timestamp,Q1\n{day} 09:30,A\n", into=survey)

    assert times(survey) == [f"{day}T{start}:00+00:00"]


def test_a_new_option_arrives_though_partial_credit_counts_the_options(survey):
    add_question(survey, "multiple", key={"options": [1], "partial": True})
    answer(survey, "A|B")

    imported("Q1\nA|E\nB\n", into=survey, add_options=True)

    assert cells(survey, "Q1") == ["A; B", "A; E", "B"]
    assert totals(survey) == pytest.approx([2 / 3, 2 / 3, 0])


def test_odd_spaces_do_not_hide_that_the_first_release_imported_a_file(db):
    content = 'Name,Q1,Note\nAda,A,"Fine\u2003"\nBo,B,"Two\r\r\nlines"\nCy,A,Other words\n'
    survey = imported(content)
    survey.batches.update(digest="8ee012d136a32c521305b210f13ab5a902c5d1e5736373e0af4dbfb13e4019d3")

    assert "already imported" in problem(content, into=survey)
