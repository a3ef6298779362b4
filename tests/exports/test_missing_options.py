from statistics import mean

import pytest

from exports.formats import formats
from surveys.editing import questions
from surveys.editing.context import editing
from tabular import codebook
from tests.exports.support import columns_of, pspp, r_numbers, sav_of, sheet_of
from tests.factories import add_question, add_rows, make_survey, result
from tests.imports.support import cells, imported

NA, AWAY = "Not applicable", "Away"
# Their means are 3 and 2.5.
RATINGS = {"Q1": [1, 2, NA, 4, 5, ""], "Q2": [1, 2, 3, 4, NA, NA]}


@pytest.fixture
def rated(db):
    survey = make_survey(is_graded=False)
    for _name in RATINGS:
        add_question(survey, "rating", options=[*"12345", NA])
    add_rows(survey, RATINGS)
    return survey


def means(survey):
    return [each.numbers.mean for each in result(survey, "question-summary")["questions"]]


def test_pspp_counts_a_missing_option_and_leaves_it_out_of_the_mean(export, rated):
    rows = pspp(export(rated, "sav"), "FREQUENCIES Q2.\nDESCRIPTIVES Q1 Q2 /STATISTICS=MEAN.")
    assert [row[:3] for row in rows if NA in row] == [["Missing", NA, "2"]]
    found = [(row[1], float(row[2])) for row in rows if len(row) == 3 and row[0] in RATINGS]
    assert found == [("4", 3), ("4", 2.5)]


@pytest.mark.parametrize(
    ("codes", "blanked"), [([-1, 7, 8, 9], 0), ([6, 7, 8, 99], 0), ([-2, -1, 8, 9], 1)]
)
def test_more_missing_options_than_spss_lists_stay_out_of_the_mean(export, db, codes, blanked):
    survey = make_survey(is_graded=False)
    missing = [{"label": f"M{code}", "code": code, "missing": True} for code in codes]
    points = [{"label": str(code), "code": code} for code in (1, 2)]
    add_question(survey, "rating", options=[*points, *missing])
    add_rows(survey, {"Q1": ["1", "2", *(option["label"] for option in missing)]})
    path = export(survey, "sav")
    rows = pspp(path, "DESCRIPTIVES Q1 /STATISTICS=MEAN.")
    assert [(row[1], float(row[2])) for row in rows if row[:1] == ["Q1"]] == [("2", 1.5)]
    assert sav_of(path)[0]["Q1"].count() == 2
    assert len(export.warnings) == blanked


@pytest.mark.parametrize("values", ["labels", "recoded"])
def test_r_has_na_for_it_and_can_still_count_it(export, rated, values):
    found = r_numbers(
        export(rated, "r", values),
        "mean(responses$Q1, na.rm = TRUE)",
        "table(with_labels()$Q2)[['Not applicable']]",
        "length(attr(ratings('Q1', 'Q2'), 'places'))",
    )
    assert found == [3, 2, 5]


@pytest.mark.parametrize("key", ["csv", "xlsx"])
def test_a_spreadsheet_has_no_number_for_it(export, rated, key):
    recoded = columns_of(export(rated, key, "recoded"))
    assert mean(float(cell) for cell in recoded["Q1"] if cell) == 3
    assert recoded["Q1 (missing)"] == [None, None, NA, None, None, None]
    labelled = columns_of(export(rated, key, "labels"))
    assert (labelled["Q1"][2], "Q1 (missing)" in labelled) == (NA, False)


@pytest.mark.parametrize("values", ["labels", "recoded"])
@pytest.mark.parametrize("key", sorted(formats.keys() - {"r"}))
def test_it_imports_back_as_missing(export, rated, key, values):
    back = imported(export(rated, key, values).read_bytes())
    assert means(back) == [3, 2.5]
    assert cells(back, "Q1") == cells(rated, "Q1")


@pytest.mark.parametrize("key", ["sav", "xlsx"])
def test_a_codebook_brings_back_the_authors_choice(export, db, key):
    survey = make_survey(is_graded=False)
    options = ["1", {"label": NA, "missing": False}, {"label": AWAY, "missing": True}]
    add_question(survey, "rating", options=options)
    add_rows(survey, {"Q1": ["1", NA, AWAY]})
    back = imported(export(survey, key, "recoded").read_bytes()).questions.get()
    assert [option.label for option in back.options if option.missing] == [AWAY]


def test_a_codebook_from_before_missing_options_is_still_read():
    rows = [codebook.HEADINGS[:7], ["Q1", "Q1", "rating", "ordinal", "codes", "6", NA]]
    described = codebook.from_rows(rows)["Q1"]
    assert (described.options, described.missing) == ([(6, NA)], None)


def test_the_frequencies_tell_not_asked_from_no_answer(export, rated):
    first, second = rated.questions.all()
    with editing(rated, None):
        questions.edit(second, None, show_if={"question": first.pk, "options": [1]})
    add_rows(rated, {"Q1": [1, 2, 2]})
    rows = sheet_of(export(rated, "xlsx"), "Observed Frequencies")
    assert [(row[1], row[3]) for row in rows[-2:]] == [("(no answer)", 1), ("(not asked)", 2)]


@pytest.mark.parametrize(("label", "missing"), [("Good", ["", "N/A"]), ("Very good indeed", [""])])
def test_pspp_reads_a_short_missing_label_among_short_or_long_ones(export, db, label, missing):
    survey = make_survey(is_graded=False)
    add_question(survey, "rating", options=["Poor", label, {"label": "N/A", "missing": True}])
    add_rows(survey, {"Q1": ["Poor", label, "N/A", ""]})
    rows = pspp(export(survey, "sav", "labels"), "FREQUENCIES Q1.")
    first = next(place for place, row in enumerate(rows) if row[:1] == ["Missing"])
    assert [row[1].strip() for row in rows[first:-1]] == missing
