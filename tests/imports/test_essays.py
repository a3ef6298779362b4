import csv
import io

import pytest

from imports import uploads
from imports.dialect import Dialect
from surveys.models.snapshot import SPAN
from surveys.table.loading import load_table
from tabular import read_grid
from tests.imports.support import imported

pytestmark = pytest.mark.django_db

SHEET = "question,type\nName,identifier\nShort,text\nEssay,essay"
AWKWARD = ['a "b" \\n \\" \\', "".join(map(chr, range(1, 128))), "“é” 漢字 😀\u2028%s {}"]


def file_of(rows):
    csv.writer(written := io.StringIO()).writerows([["Name", "Short", "Essay"], *rows])
    return written.getvalue().encode()


def in_rows(survey, name):
    column = survey.questions.get(name=name).column
    return [response.answers.get(column) for response in survey.responses.order_by("number")]


def in_table(survey):
    column = survey.questions.get(name="Essay").column
    return load_table(survey, prose=True).prose(column).to_pylist()


def test_any_character_is_stored_as_it_was_typed():
    survey = imported(file_of([f"P{n}", text, text] for n, text in enumerate(AWKWARD)), SHEET)

    assert in_rows(survey, "Short") == in_rows(survey, "Essay") == AWKWARD


def test_essays_stay_with_their_writers_across_spans_and_past_those_who_are_left_out():
    essays = [None if n % 7 == 3 else f"Essay “{n % 1500}”" for n in range(2 * SPAN + 10)]
    rows = [[f"P{n}", "x", essay] for n, essay in enumerate(essays)]
    survey = imported(file_of(rows[:5]), SHEET)

    imported(file_of(rows), into=survey, skip_known=True)

    assert survey.snapshots.exists()
    assert in_rows(survey, "Essay") == in_table(survey) == essays


def test_an_essay_of_nothing_but_spaces_is_a_blank():
    survey = imported(file_of([["A", "x", "\u2003"], ["B", "y", ""]]), SHEET)

    assert in_rows(survey, "Essay") == [None, None]


def test_an_upload_keeps_its_cells_however_they_fall_into_blocks(owner, monkeypatch):
    monkeypatch.setattr(uploads, "VALUES_AT_ONCE", 2)
    data = file_of([["", "", text] for text in (*AWKWARD, "")])
    upload = uploads.keep(io.BytesIO(data), "essays.csv", owner, None)

    kept, read = uploads.grid_of(upload, Dialect()), read_grid(data)

    assert list(map(kept.row, range(kept.height))) == list(map(read.row, range(read.height)))
