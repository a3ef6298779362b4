"""The commands that work out each named scale again. Every line fits a line of the documents."""

from collections.abc import Iterator

from exports.columns import Column
from exports.dataset import Dataset
from surveys.models import Scale
from tabular.numbers import plain


def scale_syntax(dataset: Dataset, columns: dict[str, Column]) -> Iterator[str]:
    """`columns` are by their SPSS names."""
    names = {column.header: name for name, column in columns.items()}
    for each in dataset.scales:
        terms = []
        for place, item in enumerate(each.items, 1):
            term = names[item.column.header]
            if dataset.labelled and item.column.value_labels:
                yield from _recode(item.column, term, term := f"#item{place}")
            terms.append(term if item.mirror is None else f"({plain(item.mirror)} - {term})")
        yield f"COMPUTE {names[each.column.header]} ="
        times = f"{len(terms)} * " if each.scale.method == Scale.Method.SUM else ""
        yield f"  {times}MEAN.{each.scale.least_answered}("
        yield from (f"  {term}," for term in terms[:-1])
        yield f"  {terms[-1]})."
    if dataset.scales:
        yield "EXECUTE."


def _recode(column: Column, name: str, into: str) -> Iterator[str]:
    """From labels to codes. A missing option gets none."""
    codes = [code for code in column.value_labels if code not in column.missing]
    yield f"RECODE {name}"
    for code, cell in zip(codes, column.cells_for(codes, labelled=True).to_pylist(), strict=True):
        *first, last = _quoted(cell) if isinstance(cell, str) else [plain(cell)]
        yield from (f"  {'(' * (not place)}{piece} +" for place, piece in enumerate(first))
        yield f"  {'(' * (not first)}{last}={code})"
    yield f"  (ELSE=SYSMIS) INTO {into}."


def _quoted(text: str) -> list[str]:
    """In short pieces. One that holds a line break or the like is written as bytes."""
    size = (28 if text.isascii() else 14) if text.isprintable() else 7
    pieces = (text[start : start + size] for start in range(0, len(text), size))
    return [
        "'{}'".format(piece.replace("'", "''"))
        if piece.isprintable()
        else f"X'{piece.encode().hex()}'"
        for piece in pieces
    ]
