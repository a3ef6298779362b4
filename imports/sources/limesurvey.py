"""LimeSurvey: sub-questions are headed Q1[SQ001], and a ticked option holds Y."""

import re
from collections import defaultdict

from imports.dialect import Dialect
from imports.draft import Kind
from imports.layout import Entry, Layout
from imports.sources.base import Source, details, finished_only, has, position, ticks
from tabular.table import Table

DETAILS: dict[str, Kind | None] = {
    **dict.fromkeys(("id", "Response ID", "lastpage", "startlanguage", "seed"), Kind.SKIP),
    **dict.fromkeys(("startdate", "Date started", "datestamp", "Date last action"), Kind.SKIP),
    **dict.fromkeys(("ipaddr", "IP address", "refurl", "Referrer URL"), Kind.SKIP),
    **dict.fromkeys(("submitdate", "Date submitted"), Kind.SUBMITTED),
    "token": Kind.IDENTIFIER,
}
SUB_QUESTION = re.compile(r"(.+?)\s?\[([^\[\]]+)\]", re.S)
TICKED, UNTICKED = {"Y", "Yes"}, {"N", "No", "N/A"}
# An anonymous survey without date stamps gives every response this date.
NO_DATE = "1980-01-01"


def recognises(table: Table) -> bool:
    return has(table, "submitdate", "lastpage") or has(table, "Date submitted", "Last page")


def arrange(table: Table, dialect: Dialect) -> Layout:
    notes: list[str] = []
    at = position(table, "submitdate", "Date submitted")
    if at is not None and table.columns[at].counts:
        table, notes = finished_only(table, table.columns[at].filled)
    about = sorted({at for name in DETAILS if (at := position(table, name)) is not None})
    entries = details(table, set(range(len(table.headers))) - set(about), DETAILS)
    for entry in entries:
        entry.cells = entry.cells.map(lambda cell: "" if cell.startswith(NO_DATE) else cell)
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    for index, header in enumerate(table.headers):
        if index not in about:
            sub = SUB_QUESTION.fullmatch(header)
            name, option = sub.groups() if sub and sub[2].lower() != "other" else (header, "")
            groups[name][option if option not in groups[name] else f"{option} {index}"] = index
    for name, indices in groups.items():
        options = {option: table.columns[index] for option, index in indices.items()}
        if len(options) > 1 and all(c.counts.keys() <= TICKED | UNTICKED for c in options.values()):
            entries.append(ticks(name, "", options, TICKED.__contains__))
        else:
            entries += [Entry.of(table.headers[i], table.columns[i]) for i in indices.values()]
    return Layout(entries, table.row_numbers, notes=notes)


SOURCE = Source("limesurvey", "LimeSurvey", recognises, arrange)
