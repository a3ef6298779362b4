"""Lining up two raters' categories, so that their agreements lie on the diagonal."""

from dataclasses import replace
from difflib import get_close_matches

import numpy as np
from django.utils.translation import gettext as _

from tabular.errors import UnreadableError, shorten
from tabular.matrix import Matrix
from tabular.numbers import number_or_none


def squared(matrix: Matrix) -> Matrix:
    matrix = _matched_by_name(replace(matrix, values=np.nan_to_num(matrix.values)))
    height, width = matrix.values.shape
    if height != width or height < 2:
        raise UnreadableError(
            _(
                "The table must be square, with a row and a column for each of at least two "
                "categories. This one is %(rows)s × %(columns)s."
            )
            % {"rows": height, "columns": width}
        )
    return matrix


def _matched_by_name(matrix: Matrix) -> Matrix:
    """A pivot table omits whatever a rater never chose."""
    down = [name.casefold() for name in matrix.row_names]
    across = [name.casefold() for name in matrix.column_names]
    distinct = len(set(down) - {""}) == len(down) and len(set(across) - {""}) == len(across)
    if down == across or not distinct or not set(down) & set(across):
        return matrix
    unmatched = [name for name in across if name not in down]
    for name in (name for name in down if name not in across and not name[-1].isdigit()):
        shortened = [
            other for other in unmatched if name.startswith(other) or other.startswith(name)
        ]
        if alike := shortened or get_close_matches(name[:60], [o[:60] for o in unmatched], 1, 0.8):
            raise UnreadableError(
                _(
                    "Are “%(row)s” and “%(column)s” one category? "
                    "If so, spell them the same. If not, rename one."
                )
                % {"row": shorten(name), "column": shorten(alike[0])}
            )
    order = _merged(down, across)
    values = np.zeros((len(order), len(order)))
    values[np.ix_([order.index(n) for n in down], [order.index(n) for n in across])] = matrix.values
    spelt = {name.casefold(): name for name in (*matrix.column_names, *matrix.row_names)}
    names = [spelt[name] for name in order]
    note = _("Rows and columns were matched by name, in this order: %s.")
    notes = [note % ", ".join(map(shorten, names))]
    return replace(matrix, values=values, row_names=names, column_names=names, notes=notes)


def _merged(down: list[str], across: list[str]) -> list[str]:
    """One order that keeps both, since kappa's weights follow it."""
    if set(down) < set(across):
        return across
    if all(names == sorted(names, key=_as_a_pivot_sorts) for names in (down, across)):
        return sorted({*down, *across}, key=_as_a_pivot_sorts)
    order = list(down)
    for at, name in enumerate(across):
        if name not in order:
            following = (order.index(later) for later in across[at:] if later in order)
            order.insert(next(following, len(order)), name)
    return order


def _as_a_pivot_sorts(name: str) -> tuple[bool, float, str]:
    number = number_or_none(name)
    return number is None, number or 0, name
