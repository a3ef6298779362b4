"""Microsoft Forms: each question's answers, then its "Points - …" and "Feedback - …"."""

import re
from collections import Counter
from collections.abc import Collection

from imports.dialect import Dialect
from imports.layout import Entry, Layout, Total
from imports.sources.base import (
    Source,
    companions,
    has,
    holds_times,
    matching,
    number_questions,
    position,
)
from surveys.types.identifier import Identifier
from surveys.types.multiple import MultipleChoice
from surveys.types.reading.draft import Role
from tabular.numbers import is_number
from tabular.table import Table

# The first seven come in this order in every language. A question may be called "Name" too.
DETAILS = {
    "ID": Role.SKIP,
    "Start time": Role.SKIP,
    "Completion time": Role.SUBMITTED,
    "Email": Identifier.key,
    "Name": Identifier.key,
    "Total points": Role.SKIP,
    "Quiz feedback": Role.SKIP,
    "Last modified time": Role.SKIP,
    "Grade posted time": Role.SKIP,
}
ANONYMOUS = re.compile(r"an[oóô]n[iy]+m\w{0,3}|anoniem|аноним\w*|匿名|익명", re.I)
PREFIXED = r"[^-–]{3,30} [-–] (.+)"


def recognises(table: Table) -> bool:
    in_pairs = 2 in Counter(companions(table, PREFIXED).values()).values()
    is_quiz = in_pairs and len(table.headers) > 9 and has(table, "ID")
    return _is_in_english(table) or is_quiz or _starts_with_details(table)


def arrange(table: Table, dialect: Dialect) -> Layout:
    if _is_in_english(table):
        about = {at: name for name in DETAILS if (at := position(table, name)) is not None}
    else:
        about = dict(enumerate(list(DETAILS)[: 7 if companions(table, PREFIXED) else 5]))
    beside = _beside(table, about)
    points = {
        of: table.columns[at]
        for at, of in beside.items()
        if table.columns[at].counts and all(map(is_number, table.columns[at].counts))
    }
    layout = Layout([], table.row_numbers)
    for at, (header, cells) in enumerate(zip(table.headers, table.columns, strict=True)):
        if about.get(at) == "Total points":
            layout.total = Total(header, cells)
        elif at in about:
            named = cells.map(lambda cell: "" if ANONYMOUS.fullmatch(cell) else cell)
            layout.entries.append(Entry.of(header, named, DETAILS[about[at]]))
        elif at not in beside:
            # Every selection of a multiple-choice question ends in a semicolon.
            is_multiple = cells.counts and all(cell.endswith(";") for cell in cells.counts)
            layout.entries.append(
                Entry.of(header, cells, MultipleChoice.key if is_multiple else "")
            )
            layout.entries[-1].earned = points.get(at)
    number_questions([entry for entry in layout.entries if entry.earned])
    return layout


def _beside(table: Table, about: Collection[int]) -> dict[int, int]:
    """For each column of points or feedback, its question. Their headers may have drifted apart."""
    beside = companions(table, PREFIXED)
    for at in matching(table, r"(Points|Feedback) [-–] .+"):
        if at:
            beside.setdefault(at, beside.get(at - 1, at - 1))
    return {at: of for at, of in beside.items() if of not in about}


def _starts_with_details(table: Table) -> bool:
    if len(table.columns) < 6 or table.headers[0].upper() != "ID":
        return False
    start, end, emails = table.columns[1:4]
    are_emails = all("@" in cell or ANONYMOUS.fullmatch(cell) for cell in emails.values[:20])
    return are_emails and holds_times(start) and holds_times(end)


def _is_in_english(table: Table) -> bool:
    return has(table, "ID", "Start time", "Completion time")


SOURCE = Source("microsoft", "Microsoft Forms", recognises, arrange)
