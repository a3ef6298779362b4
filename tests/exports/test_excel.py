from datetime import date, datetime

import openpyxl
import pytest

from surveys.jobs.kinds import JobError
from tabular import workbook_writing
from tests import reference
from tests.exports.support import columns_of, mixed_survey, retaken_survey, sheet_of
from tests.factories import add_question, answer, reference_test, scored_survey


def test_responses_have_a_frozen_header_filters_widths_and_true_types(export):
    book = openpyxl.load_workbook(export(mixed_survey(), "xlsx", identifiers=True))
    assert book.sheetnames == [
        *("Responses", "Codebook", "Observed Frequencies"),
        *("Scores", "Item Analysis", "Reliability", "About"),
    ]
    sheet = book["Responses"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)
    assert sheet.column_dimensions["B"].width > 20
    assert sheet["B1"].font.bold
    cells = {heading.value: cell for heading, cell in zip(sheet[1], sheet[2], strict=True)}
    assert (cells["Q3"].value, cells["Student"].value) == (10, "007")
    assert cells["Day"].value == datetime.fromisoformat("2025-03-14")
    assert cells["Day"].number_format == "yyyy-mm-dd"
    assert cells["Comment"].value == "=1+1"
    assert not [c for each in book for row in each for c in row if c.data_type in "fe"]


def test_a_scale_of_numbers_stays_numbers_among_labels(export, survey):
    add_question(survey, "rating", options=["-1", "0", "200"], points=0)
    add_question(survey, options=["007", "1"], points=0)
    answer(survey, "200", "1")
    columns = columns_of(export(survey, "xlsx"))
    assert (columns["Q1"], columns["Q2"]) == ([200], ["1"])


def test_the_codebook_and_frequencies_list_every_option(export):
    path = export(mixed_survey(), "xlsx", "recoded")
    assert [row[1:] for row in sheet_of(path, "Codebook") if row[0] == "Team"] == [
        ["Which?", "single", "nominal", "codes", 1, "R&D", ""],
        ["", "", "", "", 2, "R D", ""],
        ["", "", "", "", 3, "Unused", ""],
    ]
    frequencies = sheet_of(path, "Observed Frequencies")
    assert [row[1:5] for row in frequencies if row[0] == "Team"] == [
        ["R&D", 1, 3, 0.6],
        ["R D", 2, 2, 0.4],
        ["Unused", 3, 0, 0],
        ["(no answer)", "", 1, ""],
    ]
    assert [row[3] for row in frequencies if row[0] == "Q2"] == [3, 3, 3, 1, 1]


def test_reliability_and_item_analysis_match_the_reference(export):
    path = export(reference_test("training-assessment", "weighted"), "xlsx")
    expected = reference.facts("training-assessment")["expected"]
    alpha, kr20 = expected["scorings"]["weighted"]["alpha"], expected["right_wrong"]["kr20"]
    figures = [row[1] for row in sheet_of(path, "Reliability")[1:3]]
    assert figures == pytest.approx([alpha["value"], kr20["value"]])
    difficulties = {row[0]: row[3] for row in sheet_of(path, "Item Analysis")[1:]}
    assert difficulties == pytest.approx(expected["right_wrong"]["difficulty"]["value"])


def test_scores_use_the_attempt_that_counts_and_reliability_the_first(export):
    path = export(retaken_survey(), "xlsx")
    assert [row[0] for row in sheet_of(path, "Scores")[1:]] == [2, 3, 5, 6]
    reliability = sheet_of(path, "Reliability")
    assert reliability[1][1] == pytest.approx(0.75)
    assert "Uses each person’s first attempt." in [row[2] for row in reliability]


def test_a_figure_that_cannot_be_had_gives_its_reason(export):
    _name, value, reason = sheet_of(export(scored_survey(["11", "11"]), "xlsx"), "Reliability")[1]
    assert (value, "same" in reason) == ("", True)
    assert "at least 2" in sheet_of(export(scored_survey(["1"]), "xlsx"), "Item Analysis")[1][0]


def test_a_filter_on_score_withholds_verdicts_and_is_named(export):
    path = export(scored_survey(), "xlsx", filter="result=pass")
    assert "Verdict" not in [row[0] for row in sheet_of(path, "Reliability")]
    assert ["Filter: Passed."] in sheet_of(path, "About")


def test_a_date_before_excels_calendar_is_kept_as_text(export, survey):
    add_question(survey, "date", points=0)
    answer(survey, "1850-01-02")
    assert columns_of(export(survey, "xlsx"))["Q1"] == ["1850-01-02"]
    assert "written as text" in export.warnings[0]
    assert columns_of(export(survey, "sav"))["Q1"] == [date(1850, 1, 2)]


def test_past_a_limit_the_message_names_csv(export, survey, monkeypatch):
    add_question(survey, "long-text", points=0)
    answer(survey, "😀" * 16_384)
    with pytest.raises(JobError, match=r"32,767 characters.*CSV"):
        export(survey, "xlsx")
    assert columns_of(export(survey, "csv"))["Q1"] == ["😀" * 16_384]
    monkeypatch.setattr(workbook_writing, "MAX_ROWS", 4)
    with pytest.raises(JobError, match=r"rows.*CSV"):
        export(scored_survey(), "xlsx")
