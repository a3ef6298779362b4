"""SPSS files, which also bring question texts, option labels and their order."""

import datetime as dt
import io
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat
from django.utils.translation import gettext as _

from tabular import codebook, limits
from tabular.column import Column, tidy
from tabular.errors import UnreadableError
from tabular.grid import Grid, Variable, as_text

# SPSS counts seconds from this day, and only a variable's format says that it is a time.
ORIGIN = dt.datetime.fromisoformat("1582-10-14")
DAY_FORMAT = re.compile(r"([AEJS]?DATE|QYR|MOYR|WKYR)\d")
MOMENT_FORMAT = re.compile(r"(DATETIME|YMDHMS)\d")
DURATION_FORMAT = re.compile(r"[DM]?TIME\d")


def read_spss(data: bytes) -> Grid:
    try:
        meta = pyreadstat.read_sav(io.BytesIO(data), metadataonly=True)[1]
        limits.check_shape(meta.number_rows or 0, meta.number_columns)
        frame, meta = pyreadstat.read_sav(
            io.BytesIO(data), user_missing=True, disable_datetime_conversion=True
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
        raise UnreadableError(_("The SPSS file is damaged. Save it again.")) from None
    limits.check_shape(*frame.shape)
    grid, ours = Grid([]), codebook.from_documents(meta.notes or [], tidy)
    for name in meta.column_names:
        labels = meta.variable_value_labels.get(name, {})
        header = ours[name].header if name in ours else name
        if name in ours and _still_holds(ours[name], labels):
            grid.codebook[header], labels = ours[name], {}
        column, variable = _variable(
            name, header, frame[name], labels, meta, header in grid.codebook
        )
        grid.columns.append(column)
        grid.variables.append(variable)
    return grid


def _still_holds(described: codebook.Description, labels: dict[Any, str]) -> bool:
    """Somebody may have recoded the variable in SPSS, which keeps the documents as they were."""
    whole = dict(described.options) if described.cells == codebook.CODES else {}
    return labels.keys() == whole.keys() and all(
        "…" in label or tidy(label) == whole[code] for code, label in labels.items()
    )


def _variable(
    name: str,
    header: str,
    cells: "pd.Series[Any]",
    labels: dict[Any, str],
    meta: Any,
    is_ours: bool,
) -> tuple[Column, Variable]:
    codes, found = pd.factorize(cells, use_na_sentinel=False)
    values = [None if pd.isna(value) else value for value in found.tolist()]
    variable = Variable(header, tidy(meta.column_names_to_labels.get(name) or ""))
    declared = meta.missing_ranges.get(name, [])
    seen = {value for value in values if as_text(value)}
    missing = {value for value in {*seen, *labels} if _is_declared(value, declared)}
    valid = seen - missing
    # A scale may label only its ends, and a measurement only its codes for "missing".
    is_scale = valid & labels.keys() or (not valid and labels.keys() - missing)
    if is_scale and len(valid - labels.keys()) <= 10:
        labels = {code: tidy(labels.get(code, "")) or as_text(code) for code in {*labels, *seen}}
        in_order = sorted(labels, key=lambda code: (code in missing, code))
        variable.codes = {labels[code]: as_text(code) for code in in_order if labels[code]}
        variable.missing = [labels[code] for code in in_order if code in missing]
        variable.is_ordinal = meta.variable_measure[name] == "ordinal"
    else:
        labels = {}
        # With no options to keep them as, they are blanks. Our own codebook lists its options.
        values = [None if value in missing and not is_ours else value for value in values]
    shown_as = meta.original_variable_types.get(name) or ""
    texts = [header, *(tidy(labels.get(v) or as_text(_timed(v, shown_as))) for v in values)]
    return Column.of(texts, np.concatenate([[0], codes + 1])), variable


def _is_declared(value: Any, declared: list[Any]) -> bool:
    return any(
        each["lo"] <= value <= each["hi"] if isinstance(each, dict) else value == each
        for each in declared
    )


def _timed(value: object, shown_as: str) -> object:
    """The date or time that a number stands for. One beyond any calendar stays a number."""
    with suppress(OverflowError):
        if not isinstance(value, float) or shown_as[:1] == "F":
            return value
        if DURATION_FORMAT.match(shown_as):
            return dt.timedelta(seconds=value)
        if MOMENT_FORMAT.match(shown_as):
            return ORIGIN + dt.timedelta(milliseconds=round(value * 1000))
        if DAY_FORMAT.match(shown_as):
            return (ORIGIN + dt.timedelta(seconds=value)).date()
    return value
