"""Canvas Classic's Student Analysis: "ID: TEXT", then a column headed by its possible points."""

import re

from imports.cells.options import BETWEEN
from imports.dialect import Dialect
from imports.draft import Draft, Kind
from imports.layout import ROUNDING, Entry, Layout, Total
from imports.sources.base import Source, details, matching, number_questions, people
from tabular.numbers import number_or_none
from tabular.table import Table

DETAILS: dict[str, Kind | None] = {
    **dict.fromkeys(("name", "id", "sis_id"), Kind.IDENTIFIER),
    "section": Kind.SINGLE,
    "submitted": Kind.SUBMITTED,
}
BARE_COMMA = re.compile(r"(?<!\\),(?! )")


def recognises(table: Table) -> bool:
    return bool(_questions(table))


def arrange(table: Table, dialect: Dialect) -> Layout:
    found = _questions(table)
    questions = []
    for at, text in found.items():
        cells = table.columns[at]
        draft = Draft(text, points=number_or_none(table.headers[at + 1]))
        selections = [BARE_COMMA.search(c) for c in cells.counts if number_or_none(c) is None]
        if any(selections):
            draft.kind = Kind.MULTIPLE
            cells = cells.map(lambda cell: BARE_COMMA.sub(BETWEEN, cell) + BETWEEN * bool(cell))
        cells = cells.map(lambda cell: cell.replace("\\,", ","))
        questions.append(Entry(draft, cells, table.headers[at], earned=table.columns[at + 1]))
    claimed = {*found, *(at + 1 for at in found)}
    counts_end = max(found) + 5  # Then come "n correct", "n incorrect" and "score".
    has_score = len(table.headers) >= counts_end
    if has_score:
        claimed |= set(range(counts_end - 3, counts_end))
    entries = details(table, claimed, DETAILS) + number_questions(questions)
    layout = Layout(entries, table.row_numbers, people=people(entries))
    if has_score:
        at = counts_end - 1
        layout.total = Total(table.headers[at], table.columns[at], tolerance=ROUNDING * len(found))
    return layout


def _questions(table: Table) -> dict[int, str]:
    return {
        at: match[1].strip()
        for at, match in matching(table, r"\d+: ?(.*)").items()
        if at + 1 < len(table.headers) and number_or_none(table.headers[at + 1]) is not None
    }


SOURCE = Source("canvas", "Canvas", recognises, arrange)
