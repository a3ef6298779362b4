import numpy as np

from imports import digests
from tabular import column
from tabular.column import to_columns


def test_batches_join_up_as_cells_repeat_and_rows_widen(monkeypatch):
    monkeypatch.setattr(column, "BATCH_BYTES", 1)
    rows = [[f"{n % 300} " if n % 2 else str(n % 300), *["é"] * (n > 450)] for n in range(700)]
    numbers, late = to_columns(rows)
    assert numbers.values == [str(n) for n in range(300)]
    assert numbers.codes.tolist() == [n % 300 for n in range(700)]
    assert (numbers.codes.dtype, late.codes.dtype) == (np.uint16, np.uint8)
    assert [late[row] for row in (0, 450, 451, 699)] == ["", "", "é", "é"]


def test_a_fingerprint_does_not_depend_on_how_many_cells_are_read_at_once(monkeypatch):
    columns = to_columns([[text] for text in ("b", "", "é", "a", "b", "😀")])
    whole = digests.in_any_order(columns)
    monkeypatch.setattr(digests, "VALUES_AT_ONCE", 2)
    assert digests.in_any_order(columns) == whole


def test_fingerprints_are_those_that_earlier_releases_stored():
    columns = to_columns([[f"“{n % 150}” 😀", "é" * (n % 3)] for n in range(250)])
    assert digests.in_any_order(columns) == (
        "6aa76b2de08d9e62e190d84b22ac91a0b2a5c834b5c890d82b87820e39ffbe29"
    )
    assert digests.in_row_order(columns) == (
        "bd536065f223db0c0e99bf4dbe9fb6340976249af58475e8c2633b1ff4d2e904"
    )
