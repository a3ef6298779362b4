"""The script that loads an export into R. Users' text enters it only as escaped strings."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
from django.template.loader import render_to_string

from analysis.samples.groups import can_measure
from exports.columns import Column
from exports.dataset import Dataset
from exports.scales import ScaleColumn
from exports.spss.names import by_spss_name
from tabular.numbers import plain


def import_script(dataset: Dataset) -> str:
    columns = by_spss_name(dataset.columns)
    names = {column.header: literal(name) for name, column in columns.items()}
    context = {
        "notes": list(map(literal, dataset.notes)),
        "categories": [
            {"name": names[column.header], **_categories(dataset, column)}
            for column in columns.values()
            if column.value_labels
        ],
        "scales": [_scale(each, names) for each in dataset.scales],
        "has_missing": any(column.missing for column in dataset.answers),
        "has_unasked": bool(dataset.asked) and not dataset.rows.scores.is_one_set,
        "unsorted": _vector(names[column.header] for column in _missorted_in_r(dataset)),
        "has_repeats": dataset.sample.stored.sat.has_repeats,
        "points": _vector(names[column.header] for column in dataset.scores.points),
    }
    return render_to_string("exports/import_script.R", context)


def literal(text: str) -> str:
    """In ASCII, so that the script reads the same in every locale."""
    spelt = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c):x}}}" for c in text)
    return f'"{"".join(spelt)}"'


def _scale(scale: ScaleColumn, names: dict[str, str]) -> dict[str, str]:
    mirrors = ("NA" if item.mirror is None else plain(item.mirror) for item in scale.items)
    return {
        "name": names[scale.column.header],
        "items": _vector(names[item.column.header] for item in scale.items),
        "mirrors": _vector(mirrors),
        "least": str(scale.scale.least_answered),
        "method": literal(scale.scale.method),
    }


def _categories(dataset: Dataset, column: Column) -> dict[str, str]:
    """What the file holds for each option, the code that it gets in R, and its label."""
    codes, labels = list(column.value_labels), _vector(map(literal, column.value_labels.values()))
    stored = _vector(map(str, codes))
    if dataset.labelled:
        is_text = pa.types.is_dictionary(column.cells(labelled=True).type)
        stored = labels if is_text else _vector(column.value_labels.values())
    if column.question and not can_measure(column.question):
        coding = dataset.codings.get(column.question)
        scale = coding.scale if coding else codes
        if not _sorts_in_order(scale):
            first = 1 if len(scale) < 10 else 10 ** len(str(len(scale))) + 1
            codes = [first + scale.index(code) for code in codes]
    missing = _vector(str(code in column.missing).upper() for code in column.value_labels)
    return {
        "stored": stored,
        "codes": _vector(map(str, codes)),
        "labels": labels,
        "missing": missing if column.missing else "FALSE",
    }


def _missorted_in_r(dataset: Dataset) -> Iterator[Column]:
    """The ratings whose codes R's packages would not sort into the order of the scale.

    They cannot be renumbered, because a rating's codes are its values.
    """
    for column in dataset.answers:
        is_rating = column.value_labels and column.question and can_measure(column.question)
        points = [code for code in column.value_labels if code not in column.missing]
        if is_rating and points and not _sorts_in_order(points):
            yield column


def _sorts_in_order(codes: list[int]) -> bool:
    """psych sorts codes as numbers and irr as text. Kappa is the same in either direction."""
    rising = sorted(codes)
    in_order = codes in (rising, rising[::-1])
    return in_order and rising == sorted(codes, key=str) and min(codes) >= 0


def _vector(items: Iterable[str]) -> str:
    """Empty for no items. A long one is broken between them."""
    lines = [""]
    for item in items:
        if len(lines[-1]) + len(item) > 80 and lines[-1]:
            lines.append("")
        lines[-1] += f"{item}, "
    listed = "\n    ".join(line.rstrip() for line in lines).removesuffix(",")
    return f"c({listed})" if listed else ""
