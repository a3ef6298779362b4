"""Microsoft Forms: each question's answers, then its "Points - …" and "Feedback - …"."""

from collections import Counter

from imports.dialect import Dialect
from imports.draft import Kind
from imports.layout import Entry, Layout, Total
from imports.sources.base import Source, companions, has, number_questions, position
from tabular.numbers import is_number
from tabular.table import Table

# The first seven come in this order in every language. A question may be called "Name" too.
DETAILS = {
    "ID": Kind.SKIP,
    "Start time": Kind.SKIP,
    "Completion time": Kind.SUBMITTED,
    "Email": Kind.IDENTIFIER,
    "Name": Kind.IDENTIFIER,
    "Total points": Kind.SKIP,
    "Quiz feedback": Kind.SKIP,
    "Last modified time": Kind.SKIP,
    "Grade posted time": Kind.SKIP,
}
PREFIXED = r"[^-–]{3,30} [-–] (.+)"


def recognises(table: Table) -> bool:
    in_pairs = 2 in Counter(companions(table, PREFIXED).values()).values()
    return _is_in_english(table) or (in_pairs and len(table.headers) > 9 and has(table, "ID"))


def arrange(table: Table, dialect: Dialect) -> Layout:
    if _is_in_english(table):
        about = {at: name for name in DETAILS if (at := position(table, name)) is not None}
    else:
        about = dict(enumerate(list(DETAILS)[:7]))
    beside = {at: of for at, of in companions(table, PREFIXED).items() if of not in about}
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
            named = cells.map(lambda cell: "" if cell.lower() == "anonymous" else cell)
            layout.entries.append(Entry.of(header, named, DETAILS[about[at]]))
        elif at not in beside:
            # Every selection of a multiple-choice question ends in a semicolon.
            is_multiple = cells.counts and all(cell.endswith(";") for cell in cells.counts)
            layout.entries.append(Entry.of(header, cells, Kind.MULTIPLE if is_multiple else None))
            layout.entries[-1].earned = points.get(at)
    number_questions([entry for entry in layout.entries if entry.earned])
    return layout


def _is_in_english(table: Table) -> bool:
    return has(table, "ID", "Start time", "Completion time")


SOURCE = Source("microsoft", "Microsoft Forms", recognises, arrange)
