"""The same table, as people really save it."""

import datetime as dt
import io
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from tabular import limits, read_grid
from tabular.errors import UnreadableError
from tabular.text import decode
from tests.imports.support import cells, imported, labels, reviewed, times, totals, types

pytestmark = pytest.mark.django_db

CLEAN = "id,Q1,Q2,Hours,Town\nKey,B,A,,\n007,B,A,1.5,Málaga\n008,B,C,20,Köln\n009,A,,0.25,Köln\n"
SEMICOLONS = CLEAN.replace(",", ";")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def open_document(rows, repeated=1):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = f'<table:table-row table:number-rows-repeated="{repeated}">{{}}</table:table-row>'
    table = "".join(row.format("".join(map(cell.format, cells))) for cells in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Marks">{table}</table:table>',
        }
    )


TYPED = [
    ["id", "Q1", "Q2", "Hours", "Town"],
    ["Key", "B", "A"],
    ["007", "B", "A", 1.5, "Málaga"],
    ["008", "B", "C", 20, "Köln"],
    ["009", "A", None, 0.25, "Köln"],
]
SAVED_AS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": SEMICOLONS.replace(".", ","),
    "a sep line": "sep=;\r\n" + SEMICOLONS,
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "split accents": CLEAN.replace("ö", "o\u0308", 1),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title rows": "Biology, spring\nTeacher:,A\n\n" + CLEAN,
    "a heading over the header": ",Part one,,About you,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n008", "\n\n,,,,\n   \n008") + ",,,,\n\n",
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "quotes and spaces": CLEAN.replace(",Köln", ', "Köln"  '),
    "trailing separators": CLEAN.replace("\n", ",\n").replace("Town,", "Town"),
    "small letters": CLEAN.replace("007,B,A", "007,b,a.").replace("Key,B", "KEY,b"),
    "the key last": CLEAN.replace("Key,B,A,,\n", "") + "Answer key,B,A\n",
    "the key first": "Key,B,A,,\n" + CLEAN.replace("Key,B,A,,\n", ""),
    "a repeated header": CLEAN.replace("009", "id,Q1,Q2,Hours,Town\n009"),
    "a summary and a footnote": CLEAN + "Average,,,7.25,\n\nPrinted in March\n",
    "a zip": zipped({"__MACOSX/._a.csv": "x" * 500, "Quiz/a.csv": CLEAN}),
    "OpenDocument": open_document([line.split(",") for line in CLEAN.splitlines()]),
    "a workbook": workbook(Notes=[["Spring"]], Marks=[[], ["Biology"], *TYPED]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_gives_the_same_result_however_it_was_saved(form):
    survey = imported(SAVED_AS[form])

    assert totals(survey) == [2, 1, 0]
    assert cells(survey, "id") == ["007", "008", "009"]
    assert cells(survey, "Hours") == ["1.5", "20", "0.25"]
    assert cells(survey, "Town") == ["Málaga", "Köln", "Köln"]
    assert labels(survey, "Q1") == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("id,Q1\n", "no responses"),
        ("id,Q1,Q2\nAnswer key,A,B\n", "a key but no responses"),
        ('id,Q1\n1,"A\n2,B\n3,C\n', "Row 2 has a quotation mark"),
        ('id,Q1\n1,"A\n2,"B"\n', "Row 2 has a quotation mark"),
        ("id,Q1,Q2\n1,A,B\n2,A,B\n3,Yes, always,B\n", "Row 4 has more cells"),
        ("id,Q1,Q2\n1,A,\n2,B\n3,A,B\n", "Row 3 has 2 cells, but the header has 3"),
        (b"%PDF-1.7 and so on", "not a table"),
        (zipped({"notes.docx": "x"}), "not a table"),
        (zipped({"a.csv": CLEAN})[:-30], "damaged"),
        (b"$FL2 and nothing more", "SPSS file is damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "workbook is damaged"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        reviewed(content)


def test_a_lone_column_is_not_split():
    assert cells(imported("score\n12\n15\n"), "score") == ["12", "15"]


def test_rows_that_drop_their_final_blanks_are_read_with_a_warning():
    review = reviewed("id,Q1,Q2\n1,A,B\n2,B\n")

    assert not review.problems
    assert "Row 3 has 2 cells" in review.plan.doubts[0].message


def test_utf_8_that_is_full_of_symbols_is_still_utf_8():
    assert labels(imported("id,Q\n1,✓\n2,✗\n"), "Q") == ["✓", "✗"]


@pytest.mark.parametrize(
    ("data", "chosen"),
    [
        ("id,名前\n1,学生、一\n".encode("cp932"), ""),
        ("id,Town\n1,Köln\n".encode("cp1252"), "utf_8"),
    ],
)
def test_bytes_that_are_not_in_the_encoding_are_refused(data, chosen):
    with pytest.raises(UnreadableError, match="Choose its encoding"):
        reviewed(data, dialect={"encoding": chosen})


@pytest.mark.parametrize("encoding", ["utf_8", "utf_16", "cp1252"])
@pytest.mark.parametrize("text", ["“x”;b", "€€€ ±½", "é", "#?!;é", "charset=cp1251;é"])
def test_the_look_of_a_text_does_not_decide_its_encoding(text, encoding):
    assert decode(text.encode(encoding)) == (text, encoding)


def test_another_encoding_can_be_chosen():
    data = "id,Town\n1,Łódź\n2,Łódź\n".encode("cp1250")

    assert labels(imported(data, dialect={"encoding": "cp1250"}), "Town") == ["Łódź"]


def test_a_matrix_without_a_header_keeps_its_first_row():
    survey = imported("1,1,1\n1,1,0\n1,0,0\n0,0,0\n", scored=True, out_of=1)

    assert totals(survey) == [3, 2, 1, 0]


def test_a_workbook_keeps_dates_and_truth_values_and_offers_its_other_sheets():
    rows = [["Submitted", "Agreed"], [dt.datetime.fromisoformat("2025-03-04 09:30"), True]]
    data = workbook(First=rows, Second=[["Q"], ["A"]])

    survey = imported(data)

    assert (times(survey), cells(survey, "Agreed")) == (["2025-03-04T09:30:00+00:00"], ["TRUE"])
    assert list(types(imported(data, dialect={"sheet": "Second"}))) == ["Q"]


def test_an_spss_file_brings_its_texts_option_order_and_codes(tmp_path):
    frame = pd.DataFrame({"grade": [30.0, 10.0, None, 9.0], "age": [20.5, 31.0, 44.0, 9.0]})
    pyreadstat.write_sav(
        frame,
        tmp_path / "a.sav",
        column_labels={"grade": "How good?"},
        variable_value_labels={"grade": {10: "Weak", 20: "Middling", 30: "Able"}},
        variable_measure={"grade": "ordinal", "age": "scale"},
        missing_ranges={"grade": [9]},
    )

    survey = imported((tmp_path / "a.sav").read_bytes(), "question,answer\ngrade,30")

    grade = survey.questions.get(name="grade")
    assert (grade.text, grade.type, grade.order_is_guessed) == ("How good?", "rating", False)
    assert [(o.label, o.code) for o in grade.options] == [
        ("Weak", 10),
        ("Middling", 20),
        ("Able", 30),
    ]
    assert cells(survey, "age") == ["20.5", "31", "44", "9"]
    assert totals(survey) == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("ROWS", CLEAN, "3 rows"),
        ("ROWS", workbook(A=TYPED), "3 rows"),
        ("COLUMNS", CLEAN, "3 columns"),
        ("CELLS", CLEAN.replace("Köln", '"Köln"'), "3 cells"),
        ("UNPACKED_BYTES", zipped({"a.csv": CLEAN}), "unpacks to more"),
    ],
)
def test_a_file_past_a_limit_is_refused(limit, content, cause, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)

    with pytest.raises(UnreadableError, match=cause):
        reviewed(content)


def test_a_workbook_with_one_far_off_cell_is_refused_before_it_is_loaded():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(saved := io.BytesIO())

    with pytest.raises(UnreadableError, match="limit of 250,000,000 cells"):
        read_grid(saved.getvalue())


def test_spss_labels_that_are_numbers_outrank_their_codes(tmp_path):
    labelled = {"q": {1: "0", 2: "1", 3: "2"}}
    frame, path = pd.DataFrame({"q": [1.0, 2.0, 3.0, 3.0]}), tmp_path / "a.sav"
    pyreadstat.write_sav(
        frame, path, variable_value_labels=labelled, variable_measure={"q": "ordinal"}
    )

    survey = imported(path.read_bytes())

    assert cells(survey, "q") == ["0", "1", "2", "2"]
    assert [option.code for option in survey.questions.get().options] == [0, 1, 2]


@pytest.mark.parametrize("encoding", ["utf_8", "utf_16", "utf_16_le", "gb18030"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("start", "above"), [("", []), ("sep=;{}", [["", ""]])])
def test_the_first_line_loses_only_its_mark_and_its_sep(encoding, end, start, above):
    text = "\ufeff" + start.format(end) + f'"a\r\nb";é{end}1;2'

    grid = read_grid(text.encode(encoding), encoding)

    assert [grid.row(at) for at in range(grid.height)] == [*above, ["a\nb", "é"], ["1", "2"]]
