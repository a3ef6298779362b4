import io
from datetime import UTC, datetime

import numpy as np
import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from common.undefined import Undefined
from tabular.workbook_writing import PERCENT, Book, Styled, TooLargeError, sheet_name


def written(values):
    book, file = Book(), io.BytesIO()
    book.sheet("Data").row(values)
    book.save(file)
    return openpyxl.load_workbook(file)["Data"][1]


def test_text_stays_whole_and_stays_text():
    texts = ["=1+1", "#N/A", "007", "a\x0bb", "a\uffffb", "_x000B_", "é" * 1200, "\x0b" * 9000]
    cells = written(texts)
    assert [unescape(cell.value) for cell in cells] == texts
    assert {cell.data_type for cell in cells} == {"s"}


def test_numbers_and_dates_are_typed():
    noon = datetime(2024, 5, 1, 12, tzinfo=UTC)
    cells = written([np.int64(3), float("nan"), noon, 10**19, Undefined(""), Styled(0.5, PERCENT)])
    wanted = [3, None, noon.replace(tzinfo=None), str(10**19), "–", 0.5]
    assert [cell.value for cell in cells] == wanted
    assert cells[-1].number_format == PERCENT


@pytest.mark.parametrize("row", [["x" * 32_768], [1] * 16_385])
def test_what_does_not_fit_is_refused_with_a_format_that_would_do(row):
    with pytest.raises(TooLargeError, match="CSV"):
        written(row)


def test_sheet_names_are_legal_and_distinct():
    assert sheet_name("'Yes/no?'", []) == "Yes no"
    assert sheet_name("x" * 40, ["X" * 31]) == "x" * 27 + " (2)"
    assert sheet_name("", []) == "Sheet"
