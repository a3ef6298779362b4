"""Declaring missing options as user-missing values, within what an SPSS file can hold."""

from itertools import groupby
from typing import Any

import pyarrow as pa

from exports.columns import Column

MOST_VALUES = 3
TEXT_BYTES = 8


def declared(column: Column, labelled: bool) -> tuple[list[Any], list[int]]:
    """What to declare, and the numbers that did not fit. SPSS takes three values, or a range and
    one value; a text must be short.
    """
    cells = column.cells_for(column.missing, labelled).to_pylist()
    every = column.cells_for(list(column.value_labels), labelled)
    if pa.types.is_dictionary(every.type):
        # A blank is declared, or it would be one more category.
        # PSPP 1.6 drops every such declaration in the file if a wider variable has two.
        is_narrow = all(len(label.encode()) <= TEXT_BYTES for label in every.to_pylist())
        return ["", *cells][:MOST_VALUES] if is_narrow else [""], []
    if len(cells) <= MOST_VALUES:
        return cells, []
    missing = set(cells)
    runs = groupby(sorted(every.to_pylist()), missing.__contains__)
    longest = max((list(run) for is_missing, run in runs if is_missing), key=len)
    others = sorted(missing.difference(longest))
    return [{"lo": longest[0], "hi": longest[-1]}, *others[:1]], others[1:]
