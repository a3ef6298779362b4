"""SPSS files, which also bring question texts, option labels and their order."""

import io
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat
from django.utils.translation import gettext as _

from tabular import codebook, limits
from tabular.column import Column, tidy
from tabular.errors import UnreadableError
from tabular.grid import Grid, Variable, as_text


def read_spss(data: bytes) -> Grid:
    try:
        meta = pyreadstat.read_sav(io.BytesIO(data), metadataonly=True)[1]
        limits.check_shape(meta.number_rows or 0, meta.number_columns)
        frame, meta = pyreadstat.read_sav(io.BytesIO(data))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
        raise UnreadableError(_("The SPSS file is damaged. Save it again.")) from None
    limits.check_shape(*frame.shape)
    grid, ours = Grid([]), codebook.from_documents(meta.notes or [], tidy)
    for name in meta.column_names:
        labels = meta.variable_value_labels.get(name, {})
        header = ours[name].header if name in ours else name
        if name in ours and _still_holds(ours[name], labels):
            grid.codebook[header], labels = ours[name], {}
        column, variable = _variable(name, header, frame[name], labels, meta)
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
    name: str, header: str, cells: "pd.Series[Any]", labels: dict[Any, str], meta: Any
) -> tuple[Column, Variable]:
    codes, found = pd.factorize(cells, use_na_sentinel=False)
    values = [None if pd.isna(value) else value for value in found.tolist()]
    variable = Variable(header, tidy(meta.column_names_to_labels.get(name) or ""))
    seen = {value for value in values if as_text(value)}
    # A scale may label only its ends, and a measurement only its codes for "missing".
    if seen & labels.keys() and len(seen - labels.keys()) <= 10:
        labels = {code: tidy(labels.get(code, "")) or as_text(code) for code in {*labels, *seen}}
        variable.codes = {labels[code]: as_text(code) for code in sorted(labels) if labels[code]}
        variable.is_ordinal = meta.variable_measure[name] == "ordinal"
    else:
        labels = {}
    texts = [header, *(tidy(labels.get(value) or as_text(value)) for value in values)]
    return Column.of(texts, np.concatenate([[0], codes + 1])), variable
