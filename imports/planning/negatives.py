"""Accountants' negative numbers, such as (0.25)."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from imports.layout import Entry, Layout
from surveys.table.storage import NUMBER
from tabular.numbers import is_number

BRACKETED = re.compile(r"^\((\d[\d.,\s]*)\)$")


def read_negatives(layout: Layout) -> None:
    """Only among other numbers: a column of nothing but (1), (2) and (3) holds options."""
    for entry in layout.entries:
        draft = entry.draft
        may_hold_numbers = draft.kind.storage is NUMBER if draft.type else not draft.role
        if may_hold_numbers and (cell := _negative(entry)):
            cells = entry.cells.map(lambda cell: BRACKETED.sub(r"-\1", cell))
            if layout.total and entry.is_total(layout):
                layout.total = replace(layout.total, cells=cells)
            entry.cells = cells
            entry.notes.append(_("%(cell)s is read as a negative number.") % {"cell": cell})


def _negative(entry: Entry) -> str:
    bracketed = [cell for cell in entry.cells.values if cell[:1] == "(" and BRACKETED.match(cell)]
    if not bracketed or entry.draft.options:
        return ""
    others = entry.cells.counts.keys() - bracketed
    return bracketed[0] if (others or entry.draft.type) and all(map(is_number, others)) else ""
