"""Numbering grids. Release 0.1.0 took neighbouring rows for one grid, so two grids could merge."""

from collections.abc import Iterable
from itertools import count
from operator import itemgetter
from typing import Any

Fields = dict[str, Any]


def number_grids(sections: Iterable[Fields], questions: Iterable[Fields]) -> None:
    """Give each grid its own `grid_number`. A deleted question does not split a grid."""
    numbers = count(1)
    unfinished: dict[str, int] = {}
    for row in sorted([*sections, *questions], key=itemgetter("position")):
        if shape := _shape(row):
            row["grid_number"] = unfinished[shape] = unfinished.get(shape) or next(numbers)
        if not row.get("removed"):
            unfinished = {shape: unfinished[shape]} if shape else {}


def _shape(row: Fields) -> str:
    if not row.get("grid"):
        return ""
    labels = [option["label"] for option in row["stored_options"] if not option.get("retired")]
    return repr((row["grid"], row.get("show_if"), labels))
