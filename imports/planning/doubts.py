"""Things in a file that may have been misread, though they need not stop its import."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from django.utils.translation import gettext as _

from imports.layout import Layout, Problem
from tabular.errors import UnreadableError, at_cell, shorten
from tabular.grid import Grid
from tabular.numbers import is_number
from tabular.selections import LETTERS

SAMPLE = 2000


def stray_words(layout: Layout) -> Iterator[Problem]:
    """One "NA" or "absent" in a column of numbers or of letters."""
    seen = set()
    for entry in layout.entries:
        if entry.listed or entry.earned or entry.is_total(layout):
            continue
        sample = dict(islice(entry.cells.counts.items(), SAMPLE))
        counts = entry.draft.reader.kept_as_typed(entry.draft, sample)
        for fits, reason in (
            (is_number, _("It is kept as typed, so this column’s numbers are read as words too.")),
            (_is_lettered, _("It is kept as typed, so it counts as an answer.")),
        ):
            words = [cell for cell in counts if not fits(cell)]
            few = 0 < 3 * sum(counts[word] for word in words) < sum(counts.values())
            if few and len(words) <= 3 and words[0] not in seen:
                seen.add(words[0])
                row = int(layout.row_numbers[entry.cells.first_row_of(words[0])])
                message = at_cell(row, entry.draft.name, words[0], reason)
                yield Problem(message, entry.draft.name, "blanks", words[0])


def _is_lettered(cell: str) -> bool:
    """Such as B, b., AC or A|C."""
    letters = "".join(filter(str.isalnum, cell)).upper()
    return (len(letters) == 1 and letters.isalpha()) or bool(letters and LETTERS.fullmatch(letters))


def odd_rows(layout: Layout) -> Iterator[Problem]:
    """In a file of named people: a first or last row without a name, or a name that is repeated."""
    names = [entry.cells for entry in layout.entries if entry.draft.names_people]
    if not names or layout.people:
        return
    rows, named = layout.row_numbers, np.logical_or.reduce([cells.filled for cells in names])
    if len(rows) > 3 and named[1:-1].all():
        message = _(
            "Row %(row)s has no name or ID, but counts as a person. "
            "If it holds averages or maxima, give it that role."
        )
        yield from (
            Problem(message % {"row": rows[at]}, setting="roles") for at in (0, -1) if not named[at]
        )
    if any(len(cells.values) == len(cells) for cells in names):
        return
    codes = np.array([cells.codes for cells in names])[:, named]
    order = np.lexsort(codes)
    same = np.flatnonzero((codes[:, order[1:]] == codes[:, order[:-1]]).all(axis=0))
    if 0 < 3 * len(same) <= len(rows):  # With more, the file has several rows for each by design.
        first, second = rows[named][order[same[0] : same[0] + 2]]
        message = _("Rows %(first)s and %(second)s have the same name or ID. Both are counted.")
        yield Problem(message % {"first": first, "second": second})


def points_without_key(layout: Layout) -> Iterator[Problem]:
    for entry in layout.entries:
        draft = entry.draft
        if draft.points and not draft.graded and entry.listed and draft.is_asked:
            message = _("%(name)s has points but no right answer, so it is not graded.")
            yield Problem(message % {"name": shorten(draft.name)}, draft.name)


def short_rows(grid: Grid, header_row: int, layout: Layout) -> Iterator[Problem]:
    """A row that has lost a cell may have every later answer under the wrong question."""
    if grid.widths is None or not header_row:
        return
    width = max((at for at, name in enumerate(grid.row(header_row - 1), 1) if name), default=1)
    rows = layout.row_numbers - 1
    widths = grid.widths[rows]
    short = np.flatnonzero((widths < width) & (widths > 1))
    if not len(short):
        return
    message = _("Row %(row)s has %(cells)s cells, but the header has %(width)s.") % {
        "row": rows[short[0]] + 1,
        "cells": widths[short[0]],
        "width": width,
    }
    # Some programs leave out a row's final blanks. One that writes them elsewhere does not.
    if (~grid.columns[width - 1].filled[rows] & (widths >= width)).any():
        raise UnreadableError(message + " " + _("Add the separators that it lacks."))
    yield Problem(message + " " + _("The cells that it lacks are read as blanks at its end."))
