"""Canvas Classic's Student Analysis: "ID: TEXT", then a column headed by its possible points."""

import re

import numpy as np

from imports.dialect import Dialect
from imports.layout import ROUNDING, Entry, Layout, Total
from imports.sources.base import (
    Source,
    details,
    drawn_note,
    holds_times,
    matching,
    number_questions,
    people,
)
from surveys.types.identifier import Identifier
from surveys.types.multiple import MultipleChoice
from surveys.types.reading.draft import Draft, Role
from surveys.types.single import SingleChoice
from tabular.column import Column
from tabular.numbers import is_number, number_or_none
from tabular.selections import BETWEEN, pieces, recombine
from tabular.table import Table

DETAILS: dict[str, str] = {
    **dict.fromkeys(("name", "id", "sis_id"), Identifier.key),
    "section": SingleChoice.key,
    "submitted": Role.SUBMITTED,
}
# The details in their order, with and without the ids from a student information system.
ORDERS = (
    ("name", "id", "sis_id", "section", "section_id", "section_sis_id", "submitted", "attempt"),
    ("name", "id", "section", "section_id", "submitted", "attempt"),
)
# A multiple choice escapes the commas inside its options. A single choice does not.
UNESCAPED_COMMA = re.compile(r"(?<!\\),")


def recognises(table: Table) -> bool:
    return bool(_questions(table))


def arrange(table: Table, dialect: Dialect) -> Layout:
    found = _questions(table)
    questions = []
    for at, text in found.items():
        cells = table.columns[at]
        draft = Draft(text, points=number_or_none(table.headers[at + 1]))
        if _holds_selections(cells):
            draft.type = MultipleChoice.key
            cells = cells.map(lambda cell: cell and UNESCAPED_COMMA.sub(BETWEEN, cell) + BETWEEN)
        cells = cells.map(lambda cell: cell.replace("\\,", ","))
        earned = table.columns[at + 1]
        questions.append(Entry(draft, cells, table.headers[at], earned, is_one_answer=True))
    claimed = {*found, *(at + 1 for at in found)}
    counts_end = max(found) + 5  # Then come "n correct", "n incorrect" and "score".
    has_score = len(table.headers) >= counts_end
    if has_score:
        claimed |= set(range(counts_end - 3, counts_end))
    entries = details(table, claimed, _kinds(table, min(found))) + number_questions(questions)
    layout = Layout(entries, table.row_numbers, people=people(entries))
    _mark_not_drawn(questions, layout.notes)
    if has_score:
        at = counts_end - 1
        layout.total = Total(table.headers[at], table.columns[at], tolerance=ROUNDING * len(found))
    return layout


def _mark_not_drawn(questions: list[Entry], notes: list[str]) -> None:
    """A blank has 0 points, while a question that its group did not draw has none at all."""
    empty = [~(entry.cells.filled | (entry.earned or entry.cells).filled) for entry in questions]
    was_given_any = ~np.all(empty, axis=0)
    for entry, has_nothing in zip(questions, empty, strict=True):
        entry.not_asked = has_nothing & was_given_any
    if np.any(empty & was_given_any):
        notes.append(drawn_note())


def _kinds(table: Table, count: int) -> dict[str, str]:
    """Translated headers are known by their places."""
    for order in ORDERS:
        if len(order) == count and holds_times(table.columns[order.index("submitted")]):
            pairs = zip(table.headers, order, strict=False)
            return {header: DETAILS[name] for header, name in pairs if name in DETAILS} | DETAILS
    return DETAILS


def _holds_selections(cells: Column) -> bool:
    """Whether commas without a space join options that also occur in other combinations."""
    if any(re.search(r"(?<!\\), ", cell) for cell in cells.counts):
        return False
    split = [pieces(cell.replace("\\,", ""), ",") for cell in cells.counts]
    is_escaped = any("\\," in cell for cell in cells.counts)
    combined = [
        each
        for each, cell in zip(split, cells.counts, strict=True)
        if len(each) > 1 and not is_number(cell)
    ]
    return bool(combined) and (is_escaped or recombine(split))


def _questions(table: Table) -> dict[int, str]:
    return {
        at: match[1].strip()
        for at, match in matching(table, r"\d+: ?(.*)").items()
        if at + 1 < len(table.headers) and number_or_none(table.headers[at + 1]) is not None
    }


SOURCE = Source("canvas", "Canvas", recognises, arrange)
