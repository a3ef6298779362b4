"""LimeSurvey: a column for each option or grid row, headed by a code, a text or both.

Q1[SQ001]        Fruit [Apple]        Q1[SQ001]. Fruit [Apple]
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from imports.dialect import Dialect
from imports.layout import Entry, Layout
from imports.sources.base import Source, finished_only, has, holds_times, squeezed, ticks
from surveys.types.identifier import Identifier
from surveys.types.reading.draft import Draft, Role
from tabular.column import Column
from tabular.languages import yes_or_no
from tabular.table import Table

SUBMITTED = ("submitdate", "Date submitted")
BOOKKEEPING = (
    *("id", "Response ID", "lastpage", "Last page", "startlanguage", "Start language", "seed"),
    *("startdate", "Date started", "datestamp", "Date last action"),
    *("ipaddr", "IP address", "refurl", "Referrer URL"),
)
DETAILS = {
    **dict.fromkeys(map(squeezed, BOOKKEEPING), Role.SKIP),
    **dict.fromkeys(map(squeezed, SUBMITTED), Role.SUBMITTED),
    **dict.fromkeys(("token", "accesscode"), Identifier.key),
}
FIRST_DETAILS = (Role.SKIP, Role.SUBMITTED, Role.SKIP, Role.SKIP)
CODE_AND_TEXT = re.compile(r"id(\W{1,5})\w.+", re.S)
SUB_QUESTION = re.compile(r"(.+?)\s?\[([^\[\]]+)\]", re.S)
LANGUAGE = re.compile(r"[a-z]{2,3}(-[\w-]+)?")
SEED = re.compile(r"\d{5,10}")
NOT_ANSWERED = "N/A"
# An anonymous survey without date stamps gives every response this date.
NO_DATE = "1980-01-01"


@dataclass(frozen=True)
class Field:
    """A column of answers. `name` is its code, or its text if the header has no code."""

    name: str
    text: str
    cells: Column


def recognises(table: Table) -> bool:
    named = has(table, "submitdate", "lastpage") or has(table, "Date submitted", "Last page")
    return named or _starts_with_details(table)


def arrange(table: Table, dialect: Dialect) -> Layout:
    both = CODE_AND_TEXT.fullmatch(table.headers[0])
    headers = [header.partition(both[1])[::2] if both else (header, "") for header in table.headers]
    about = _details(table, [name for name, _text in headers])
    notes: list[str] = []
    for at, kind in about.items():
        if kind is Role.SUBMITTED and table.columns[at].counts:
            table, notes = finished_only(table, table.columns[at].filled)
    entries = []
    groups: dict[str, list[Field]] = defaultdict(list)
    for at, ((name, text), cells) in enumerate(zip(headers, table.columns, strict=True)):
        if at in about:
            dated = cells.map(lambda cell: "" if cell.startswith(NO_DATE) else cell)
            entries.append(Entry.of(name, dated, about[at]))
        else:
            groups[_split(name)[0]].append(Field(name, text, cells))
    for name, fields in groups.items():
        entries += _questions(name, fields)
    return Layout(entries, table.row_numbers, notes=notes)


def _starts_with_details(table: Table) -> bool:
    """In any language: the id, the time submitted, the last page and the language's code."""
    if len(table.columns) <= len(FIRST_DETAILS):
        return False
    ids, submitted, pages, languages = table.columns[:4]
    return (
        bool(languages.counts)
        and all(map(LANGUAGE.fullmatch, languages.counts))
        and all(cell.lstrip("-").isdecimal() for cell in (*ids.values[:20], *pages.counts))
        and holds_times(submitted)
    )


def _details(table: Table, names: list[str]) -> dict[int, str]:
    names = list(map(squeezed, names))
    # Only the first of each name, since a question may be called "Seed" too.
    named = {names.index(name): kind for name, kind in DETAILS.items() if name in names}
    if Role.SUBMITTED in named.values():
        return dict(sorted(named.items()))
    kinds: list[str] = list(FIRST_DETAILS)
    for cells in table.columns[len(kinds) : 10]:
        if not (kind := _by_cells(cells)):
            break
        kinds.append(kind)
    return dict(enumerate(kinds))


def _by_cells(cells: Column) -> str:
    """The optional details, under translated headers: seed, access code, times, addresses."""
    sample = [cell for cell in cells.values[:20] if cell]
    if sample and (holds_times(cells) or all(map(SEED.fullmatch, sample))):
        return Role.SKIP
    is_code = all(len(cell) > 4 and " " not in cell and not cell.isalpha() for cell in sample)
    return Identifier.key if sample and is_code else ""


def _split(header: str) -> tuple[str, str]:
    sub = SUB_QUESTION.fullmatch(header)
    return (sub[1], sub[2]) if sub else (header, "")


def _questions(name: str, fields: list[Field]) -> list[Entry]:
    fields = [replace(field, cells=_without_placeholders(field.cells)) for field in fields]
    ticked = _options(fields)
    options = {_split(field.text)[1] or _split(field.name)[1]: field.cells for field in ticked}
    entries = []
    if len(options) == len(ticked) > 1:
        text = _split(fields[0].text)[0]
        entries.append(ticks(name, text, options, lambda cell: bool(_tick(cell))))
        fields = [field for field in fields if field not in ticked]
    return entries + [
        Entry(Draft(field.name, field.text), field.cells, field.name, is_one_answer=True)
        for field in fields
    ]


def _options(fields: list[Field]) -> list[Field]:
    """The columns of ticks, unless the others show that they are rows of a grid."""
    if len(fields) < 2:
        return []
    said = [{_tick(cell) for cell in field.cells.values[:20] if cell} for field in fields]
    if any(None in truths and len(truths) > 1 for truths in said) or not any(said):
        return []
    # Where "No" is written out, a column with nothing in it is the box beside "Other".
    writes_no = any(False in truths for truths in said)
    return [
        field
        for field, truths in zip(fields, said, strict=True)
        if None not in truths
        and (truths or not writes_no)
        and _split(field.name)[1].lower() != "other"
    ]


def _tick(cell: str) -> bool | None:
    return {"Y": True, "N": False}[cell] if cell in ("Y", "N") else yes_or_no(cell)


def _without_placeholders(cells: Column) -> Column:
    """The tool writes N/A for no answer. In a longer list that also has blanks, it is an option."""
    if "" in cells.values and len(cells.counts) > 3:
        return cells
    return cells.map(lambda cell: "" if cell == NOT_ANSWERED else cell)


SOURCE = Source("limesurvey", "LimeSurvey", recognises, arrange)
