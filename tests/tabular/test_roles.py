"""Which rows and columns are people and questions, and how somebody says otherwise."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from surveys.models import Survey
from tabular import read_grid
from tabular.errors import UnreadableError
from tabular.roles import Given, Reading
from tabular.roles.preview import COLUMN_NAMES, ROW_NAMES, Preview
from tests import needs
from tests.imports.support import cells, command, imported, reviewed, totals, types

pytestmark = pytest.mark.django_db

PUPILS = "Ann,C,A,B\nBo,C,A,A\nCy,A,B,B\n"
UNSURE = "Name,Q1,Q2\nAnn,1,2\nMax,2,2\nCy,0,1\n"


def asked(content, **how):
    return [doubt.name for doubt in reviewed(content, **how).plan.reading.doubts]


@pytest.mark.parametrize("name", ["Mark", "Max", "Min", "Marks", "Sum", "Mean", "N"])
def test_somebody_whose_name_is_also_a_label_is_a_person(name):
    assert totals(imported(f"Name,Q1,Q2,Q3\nKey,C,A,B\n{PUPILS}{name},C,B,B\n")) == [3, 2, 1, 2]
    marks = f"Name,Q1,Q2\nAnn,1,1\n{name},1,0\nCy,0,1\nDi,0,0\n"
    assert totals(imported(marks, scored=True, out_of=1)) == [2, 1, 1, 0]


@pytest.mark.parametrize(
    "content",
    [
        f"Key,C,A,B\nName,Q1,Q2,Q3\n{PUPILS}",
        f"Points,1,1,1\nKey,C,A,B\nName,Q1,Q2,Q3\n{PUPILS}",
        f"Key,C,A,B\n{PUPILS}",
        "No,ID,Name,Q1,Q2,Q3\n1,50,Key,C,A,B\n2,51,Ann,C,A,B\n3,52,Bo,C,A,A\n4,53,Cy,A,B,B",
        "First name,Surname,Q1,Q2,Q3\nAnswer,Key,C,A,B\nA,Key,C,A,B\nB,B,C,A,A\nC,C,A,B,B",
        "Name,Class,Q1,Q2,Q3\nKey,9C,C,A,B\nAnn,9C,C,A,B\nBo,9D,C,A,A\nCy,9C,A,B,B",
        "Name,Q1,Q2,Q3\nKey,C,A,B\nAnn,C,A,B\nName,Q1,Q2,Q3\nKey,C,A,B\nBo,C,A,A\nCy,A,B,B",
    ],
)
def test_the_key_is_found_and_grades_only_the_questions(content):
    assert totals(imported(content)) == [3, 2, 1]


@pytest.mark.parametrize("corner", ["", "Question"])
def test_a_sheet_with_a_column_for_each_pupil_is_asked_about(corner):
    content = f"{corner},Key,Ann,Bo\nQ1,C,C,A\nQ2,A,A,B\nQ3,B,B,B\n"
    assert asked(content) == ["column-1"]


@pytest.mark.parametrize("key", ["BD", '"B, D"', "B|D", "d b"])
def test_several_letters_are_one_answer_however_they_are_written(key):
    survey = imported(f'id,Q1\nKey,{key}\n1,BD\n2,"B, D"\n3,D;B\n4,BC\n5,B\n')
    assert totals(survey) == [1, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("pupil-called-mark", [], [4, 3, 3, 2, 1]),
        ("pupil-called-mark-scored", ["--scored", 1], [4, 3, 3, 2, 1]),
        ("two-letter-answers", [], [3, 3, 3, 1, 1, 1]),
        ("class-in-key-row", [], [4, 3, 2, 1]),
        ("key-row-with-id", [], [4, 3, 2, 1]),
        ("key-above-header", [], [4, 3, 2, 1]),
    ],
)
def test_awkward_sheets_import_without_a_question(name, flags, expected):
    command("import_responses", needs.shared(f"faults/{name}.csv"), *flags)
    assert totals(Survey.objects.get()) == expected


def test_the_preview_of_a_huge_table_shows_its_ends_and_whatever_was_given_a_role():
    grid = read_grid((",".join("x" * 600) + "\n").encode() * 100)
    reading = Reading(Given({"row-50": "skip", "column-550": "skip"}))
    table = Preview(grid, reading, ROW_NAMES, COLUMN_NAMES, wanted_row="70")
    assert {1, 50, 70, 100} <= {row.number for row in table.rows}
    assert (table.columns[-1].number, table.hidden_columns) == (550, 99)


def test_a_nameless_row_of_averages_is_known_by_its_cells():
    assert reviewed("Name,Q1,Q2\na,3,4\nb,2,5\nc,1,1\nd,1,3\n,1.75,3.25").plan.size == 4


@pytest.mark.parametrize(
    ("content", "how", "doubt"),
    [
        (UNSURE, {}, "row-3"),
        ("ID,Name,Q1,Q2\n,Teacher,A,B\n1,Ann,A,B\n2,Bo,B,B\n3,Cy,A,A", {}, "row-2"),
        ("Name,Sun,Moon,Right\nKey,A,B,2\nAnn,A,B,2\nBo,B,B,1", {}, "column-4"),
        (f"Name,Q1,Q2,Q3\n,C,A,B\n{PUPILS}", {}, "row-2"),
        ("Name,Q1,Q2,Total\nKey,A,A,1\nAnn,A,B,2\nBo,B,A,0", {}, "row-2"),
        ("Name,Q1,Q2,Essay\na,1,0,4\nb,1,1,2\nc,0,0,3", {"scored": True, "out_of": 5}, "column-4"),
        ("Name,House,Q1,Q2\nKey,Red,A,B\nAnn,Red,A,B\nBo,Blue,A,A", {}, "column-2"),
    ],
)
def test_what_the_cells_do_not_settle_is_asked(content, how, doubt):
    assert asked(content, **how) == [doubt]


@pytest.mark.parametrize("in_file", [[5, 4, 3], [1, 2, 0]])
def test_the_files_total_shows_whether_a_column_counts(in_file):
    content = "Name,Q1,Q2,Essay,Total\na,1,0,4,{}\nb,1,1,2,{}\nc,0,0,3,{}".format(*in_file)
    assert totals(imported(content, scored=True, out_of=5)) == in_file


def test_a_question_sheet_settles_what_a_column_is():
    content = "Name,Colour,Q1,Q2\nKey,Red,A,B\nAnn,Red,A,B\nBo,Blue,A,A"
    assert totals(imported(content, "question,answer\nColour,Red")) == [3, 1]


def test_the_command_refuses_a_doubt_and_names_the_flags_that_settle_it(tmp_path):
    (path := tmp_path / "marks.csv").write_text(UNSURE)
    with pytest.raises(CommandError, match="--row 3=person, --row 3=points or --row 3=summary"):
        command("import_responses", path, "--scored", 2)
    assert not Survey.objects.exists()

    command("import_responses", path, "--scored", 2, "--row", "3=person", "--column", "2=skip")
    assert totals(Survey.objects.get()) == [2, 2, 1]


def test_the_separator_can_be_set(tmp_path):
    (path := tmp_path / "bars.txt").write_text("Name|Q1\nAnn|A\nBo|B\n")
    command("import_responses", path, "--separator", "bar")
    assert list(types(Survey.objects.get())) == ["Name", "Q1"]


def test_line_breaks_inside_cells_do_not_decide_the_separator():
    row = 'a,"Pick one\n: red\n; green\n; blue\n; pink",red\n'
    assert reviewed("Name,Text,Q1\n" + row * 3).plan.grid.separator == ","


def test_the_preview_asks_and_imports_only_once_it_is_answered(signed_in):
    file = SimpleUploadedFile("marks.csv", UNSURE.encode())
    url = signed_in.post(reverse("import-start"), {"file": file}).url

    def press(**fields):
        shown = signed_in.get(url).context["shown"]
        return signed_in.post(url, {"shown": shown, "table": "", **fields}, follow=True)

    assert 'name="role" value="row-3=points"' in press(confirm="").text
    assert not Survey.objects.exists()
    assert re.search('value="points" selected', press(role="row-3=points").text)
    press(confirm="", **{"row-3": "points"})
    assert totals(Survey.objects.get()) == [3, 1]


def test_the_sheet_that_comes_with_an_import_can_be_given_its_roles(signed_in):
    files = {
        "file": SimpleUploadedFile("exam.csv", f"Name,Q1,Q2,Q3\n{PUPILS}".encode()),
        "question_sheet": SimpleUploadedFile("sheet.csv", b"question,anwser\nQ1,C\nQ3,B"),
    }
    url = signed_in.post(reverse("import-start"), files).url
    assert 'name="sheet-column-2"' in signed_in.get(url).text

    for button in ({}, {"confirm": ""}):
        shown = {"shown": signed_in.get(url).context["shown"], "table": ""}
        signed_in.post(url, shown | {"sheet-column-2": "answer"} | button)
    assert totals(Survey.objects.get()) == [2, 1, 1]


def test_a_question_sheets_columns_can_be_given_their_roles(signed_in, survey):
    text = "question,Wording,options,Solution\nQ1,Larger?,Mars|Jupiter,Jupiter\nQ2,Draft,,"
    page = signed_in.post(reverse("survey-import-questions", args=[survey.pk]), {"text": text})
    table = page.context["table"]
    assert [column.role for column in table.columns] == ["question", "skip", "options", "skip"]

    url = reverse("survey-import-questions-confirm", args=[survey.pk, page.context["upload"].pk])
    roles = {"table": table.digest, "column-2": "text", "column-4": "answer", "row-3": "skip"}
    assert "1 question is ready" in signed_in.post(url, roles).text
    signed_in.post(url, roles | {"confirm": ""})
    question = survey.questions.get()
    assert (question.text, bool(question.key)) == ("Larger?", True)


MARKS = "Amy,5,3,8\nBen,4,2,7\nCy,3,3,5\nDi,2,1,6\nEd,1,0,2\nFlo,4,2,9\n"
MARKED = [16, 13, 11, 9, 3, 15]


@pytest.mark.parametrize("label", ["Mark scheme", "Model answer", "Ans key", "Correct option"])
def test_a_key_is_known_by_its_other_usual_names(label):
    assert totals(imported(f"Name,Q1,Q2,Q3\n{label},C,A,B\n{PUPILS}")) == [3, 2, 1]


@pytest.mark.parametrize("row", ["Full marks,5,4,10", ",/5,/4,/10", ",(5),(4),(10)"])
def test_the_maxima_are_known_however_they_are_written(row):
    review = reviewed(f"Name,Q1,Q2,Q3\n{row}\n{MARKS}")
    assert (review.plan.size, review.maximum) == (6, 19)


@pytest.mark.parametrize(
    ("content", "row", "role", "expected"),
    [
        (f"Name,Q1,Q2,Q3\nKey (form A),C,A,B\n{PUPILS}", 2, "key", [3, 2, 1]),
        (f"Name,Q1,Q2,Q3\n{PUPILS}Teacher,C,A,B", 5, "key", [3, 2, 1]),
        (f"Memo,C,A,B\nName,Q1,Q2,Q3\n{PUPILS}", 1, "key", [3, 2, 1]),
        (f",1,5,2\nName,Q1,Q2,Q3\nKey,C,A,B\n{PUPILS}", 1, "points", [8, 6, 2]),
        (f"Name,Q1,Q2,Q3\nKey,C,A,B\n{PUPILS}Most common,C,A,B", 6, "summary", [3, 2, 1]),
        (f"Name,Q1,Q2,Q3\nTotal marks,9,9,9\n{MARKS}", 2, "points", MARKED),
        (f"Name,Q1,Q2,Q3\nMM,5,4,10\n{MARKS}", 2, "points", MARKED),
        (f"Name,Q1,Q2,Q3\n{MARKS}Nota máxima,9,9,9", 8, "points", MARKED),
        (f"Name,Q1,Q2,Q3\nPoints,5,4,10\n7A average,3,2,6\n{MARKS}", 3, "summary", MARKED),
        (f"Name,Q1,Q2,Q3\nPoints,5,4,10\n{MARKS}National,3.1,2.2,5.9", 9, "summary", MARKED),
        (f"Name,Q1,Q2,Q3\nPoints,5,4,10\n{MARKS}Success,63%,46%,62%", 9, "summary", MARKED),
    ],
)
def test_a_row_under_the_teachers_own_label_is_asked_about(content, row, role, expected):
    assert asked(content) == [f"row-{row}"]
    assert totals(imported(content, roles={f"row-{row}": role})) == expected


@pytest.mark.parametrize(
    "content",
    [
        f"Name,Q1,Q2,Q3\nZoe,5,4,10\n{MARKS}",
        f"Name,Q1,Q2,Q3\n{MARKS}Tom Worth,1,1.5,2\nAns de Wit,2,2,2\nAl Key,1,1,1",
        f"1,2,3,4\nName,Q1,Q2,Q3\n{MARKS}",
        "Comment,Q1,Q2\nFine,1,2\nGood value,2,2\nToo long,3,1\nDull,2,1",
    ],
)
def test_ordinary_rows_raise_no_question(content):
    assert asked(content) == []


def test_a_row_of_topics_under_the_key_is_nobody():
    content = f"Name,Q1,Q2,Q3\nKey,C,A,B\nTopic,Cells,Genes,Bones\n{PUPILS}"
    assert totals(imported(content)) == [3, 2, 1]


FORMS = (
    "ID,Start time,Completion time,Email,Name,Total points,Tallest tree?,Points - Tallest tree,"
    "Capital of Peru,Points - Capital,Feedback - Capital\n"
    "1,2025-03-14 10:00,2025-03-14 10:05,,Ann,2,Fir,1,Lima,1,\n"
    "2,2025-03-14 10:00,2025-03-14 10:06,,Bo,1,Oak,0,Lima,1,\n"
    "3,2025-03-14 10:00,2025-03-14 10:07,,Cy,1,Fir,1,Cusco,0,Close\n"
)


def test_points_follow_a_question_that_has_been_reworded():
    assert totals(imported(FORMS)) == [2, 1, 1]


def test_a_tools_columns_can_be_given_other_roles():
    survey = imported(FORMS, roles={"column-1": "id", "column-5": "skip", "column-9": "detail"})
    assert list(types(survey)) == ["ID", "Tallest tree?", "Capital of Peru"]
    assert totals(survey) == [1, 0, 1]
    with pytest.raises(UnreadableError, match="Column 8 is read with others"):
        reviewed(FORMS, roles={"column-8": "skip"})


def test_the_preview_offers_a_role_for_each_of_a_tools_own_columns(signed_in):
    file = SimpleUploadedFile("forms.csv", FORMS.encode())
    page = signed_in.post(reverse("import-start"), {"file": file}, follow=True)
    roles = [column.role for column in page.context["table"].columns]
    assert roles[4:9] == ["id", "", "answers", "", "answers"]


def test_a_column_can_be_left_out_of_an_addition():
    survey = imported(f"Name,Q1,Q2,Q3\nKey,C,A,B\n{PUPILS}")
    imported("Name,Q1,Q2,Q3\nDi,C,C,C", into=survey, roles={"column-1": "skip"})
    assert cells(survey, "Name") == ["Ann", "Bo", "Cy", ""]
