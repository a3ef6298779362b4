"""Any other table: a row for each respondent, and perhaps rows for the key and the points."""

import re

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.dialect import Dialect
from imports.draft import Kind
from imports.layout import Entry, Layout, Total
from imports.questions.sheet import amount, split_list
from imports.sources.base import Source
from imports.sources.labelled_rows import (
    KEY,
    POINTS,
    Labelled,
    describes_columns,
    labelled,
    labelled_rows,
)
from tabular.errors import CellError, UnreadableError, at_cell
from tabular.headers import names_a_result, names_a_total
from tabular.numbers import is_number
from tabular.table import Table

# The word in a key such as "A or B".
EITHER_LETTER = re.compile(r"(?<=\b[A-H]) or (?=[A-H]\b)")


def arrange(table: Table, dialect: Dialect) -> Layout:
    apart = list(labelled_rows(table))
    keys = [row for row in apart if KEY.fullmatch(row.label)]
    if dialect.key_row is not None:
        apart = [row for row in apart if row not in keys]
        keys = [_chosen_row(table, dialect.key_row)] if dialect.key_row else []
    if len({tuple(row.cells) for row in keys}) > 1:
        raise UnreadableError(
            _(
                "Rows %(first)s and %(second)s hold different keys. "
                "Save each version of the test as a file of its own."
            )
            % {"first": keys[0].number, "second": keys[1].number}
        )
    table = table.take(~np.isin(table.row_numbers, [row.number for row in (*apart, *keys)]))
    texts, notes = [""] * len(table.headers), []
    if table.header_row and describes_columns(table):
        notes = [_("Row %(row)s is read as the questions’ texts.") % {"row": table.row_numbers[0]}]
        texts, table = table.row(0), table.without([0])
    entries = [Entry.of(*pair) for pair in zip(table.headers, table.columns, strict=True)]
    for entry, text in zip(entries, texts, strict=True):
        entry.draft.text = text
    layout = Layout(entries, table.row_numbers, _total(entries), title=_title(table), notes=notes)
    # A formula filled down the sheet gives the key row a total and a grade too.
    questions = {at: entry for at, entry in enumerate(entries) if not names_a_result(entry.header)}
    for row in keys[:1]:
        layout.key_row = row.number
        layout.notes.append(_("Row %(row)s is read as the answer key.") % {"row": row.number})
        for index, entry in questions.items():
            entry.draft.answer = split_list(EITHER_LETTER.sub("|", row.cells[index]))
    for row in apart:
        if POINTS.fullmatch(row.label):
            layout.notes.append(_("Row %(row)s is read as the points.") % {"row": row.number})
            _read_points(row, questions, scored=not keys)
    return layout


def _total(entries: list[Entry]) -> Total | None:
    """The last, since those before it are the totals of parts."""
    totals = [Total(entry.header, entry.cells) for entry in entries if names_a_total(entry.header)]
    return totals[-1] if totals else None


def _title(table: Table) -> str:
    first, *others = next(iter(table.above.values()), None) or [""]
    return "" if any(others) else " ".join(first.split())


def _read_points(row: Labelled, questions: dict[int, Entry], scored: bool) -> None:
    """With no key, a column of numbers under its possible points holds scores."""
    for index, entry in questions.items():
        holds_numbers = any(map(is_number, entry.cells.counts))
        if (cell := row.cells[index]) and (holds_numbers or is_number(cell) or cell[0].isdigit()):
            try:
                entry.draft.points = amount(cell)
            except CellError as error:
                raise UnreadableError(at_cell(row.number, entry.header, cell, error)) from None
            if scored and holds_numbers:
                entry.draft.kind = Kind.SCORE


def _chosen_row(table: Table, number: int) -> Labelled:
    places = np.flatnonzero(table.row_numbers == number)
    cells = table.row(int(places[0])) if len(places) else table.above.get(number)
    if cells is None:
        raise UnreadableError(_("Row %(row)s holds no key.") % {"row": number}, "key_row")
    return labelled(number, cells, []) or Labelled(number, "key", cells)


SOURCE = Source("plain", gettext_lazy("Plain table"), lambda table: True, arrange)
