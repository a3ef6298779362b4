"""Every question type in every export, and back in again."""

from datetime import date

import pytest

from exports.formats import formats
from exports.spss.names import legal_names
from tests.contract.examples import FIRST
from tests.exports.support import columns_of
from tests.imports.support import cells, imported, totals

WITH_CODEBOOKS = ("sav", "r", "xlsx")


def plainly(value):
    """A CSV file holds only text, and the others hold whole numbers as floats."""
    if isinstance(value, date):
        return value.isoformat()[:10]
    return f"{value:g}" if isinstance(value, int | float) else value


def test_every_format_holds_its_answers_and_points(export, exam, example):
    for key in formats:
        columns = columns_of(export(exam, key, "labels", identifiers=True))
        for row, given in ((0, example.first), (FIRST, example.second)):
            for ending, value in given.columns.items():
                header = f"X{ending}"
                column = columns[header if key in ("csv", "xlsx") else legal_names([header])[0]]
                assert (plainly(column[row]), column[-1]) == (plainly(value), None), (key, header)
            if given.credit is not None:
                points = next(column for name, column in columns.items() if "X_points" in name)
                assert float(points[row]) == pytest.approx(6 * given.credit), key


@pytest.mark.parametrize("key", formats)
def test_an_export_imports_to_the_same_answers_and_totals(
    export, exam, type_key, expected_totals, key
):
    # Without a codebook, codes cannot say what they stand for.
    values = "recoded" if key in WITH_CODEBOOKS else "labels"
    back = imported(export(exam, key, values, identifiers=True).read_bytes())
    assert totals(back) == pytest.approx(expected_totals)
    for name in ("X", "U"):
        assert cells(back, name) == cells(exam, name)
    if key in WITH_CODEBOOKS:
        assert back.questions.get(name="X").type == type_key
