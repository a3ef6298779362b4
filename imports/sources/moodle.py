"""Moodle's quiz reports: Responses ("Response 1") and Grades ("Q. 1 /1.00")."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
from django.utils.translation import gettext as _

from imports.dialect import Dialect
from imports.draft import Draft, Kind
from imports.layout import ROUNDING, Entry, Layout, Total
from imports.sources.base import Source, details, finished_only, matching, people, position
from tabular.column import Column
from tabular.numbers import number_or_none
from tabular.table import Table

GRADE = r"[^\d/]+/\s?(\d+(?:[.,]\d+)?)"
MARK = r"\w{1,2}\. ?(\d+) ?/ ?(\d+(?:[.,]\d+)?)"
PART = r"(Question|Response|Right answer) (\d+)"
UNFINISHED = {"In progress", "Never submitted", "Overdue", "-"}
DETAILS: dict[str, Kind | None] = {
    **dict.fromkeys(("Surname", "Last name", "First name", "Username"), Kind.IDENTIFIER),
    **dict.fromkeys(("ID number", "Email address"), Kind.IDENTIFIER),
    **dict.fromkeys(("Institution", "Department"), None),
    "Completed": Kind.SUBMITTED,
}


def recognises(table: Table) -> bool:
    return bool(matching(table, GRADE) and (matching(table, MARK) or matching(table, PART)))


def arrange(table: Table, dialect: Dialect) -> Layout:
    marks, parts = matching(table, MARK), matching(table, PART)
    grades = {at: match for at, match in matching(table, GRADE).items() if at not in marks}
    claimed = {*marks, *parts, *grades}
    about = [cells.filled for at, cells in enumerate(table.columns) if at not in claimed]
    if len(about) > 2:  # A row of averages has a label, in any language, and no other details.
        table = table.take(np.sum(about, axis=0) > 1)
    notes: list[str] = []
    if (at := position(table, "State", "Status")) is not None:
        table, notes = finished_only(table, ~table.columns[at].where(UNFINISHED.__contains__))
    columns = [cells.map(lambda cell: "" if cell == "-" else cell) for cells in table.columns]
    table = replace(table, columns=columns)

    entries = details(table, claimed, DETAILS)
    if not any(entry.draft.kind is Kind.IDENTIFIER for entry in entries):
        for entry in entries[:2]:
            entry.draft.kind = Kind.IDENTIFIER
    layout = Layout(entries, table.row_numbers, people=people(entries), notes=notes)
    for at, match in grades.items():
        rounding = ROUNDING * (len(marks) + 1)
        layout.total = Total(table.headers[at], columns[at], number_or_none(match[1]), rounding)
    for at, match in marks.items():
        draft = Draft(f"Q{match[1]}", kind=Kind.SCORE, points=number_or_none(match[2]))
        if not draft.points:  # A question worth nothing has no score to analyse.
            draft.kind = Kind.SKIP
        entries.append(Entry(draft, columns[at], table.headers[at]))
    if not marks:
        slots: dict[str, dict[str, Column]] = defaultdict(dict)
        for at, match in parts.items():
            slots[match[2]][match[1].lower()] = columns[at]
        entries += _questions(
            [slots[n] for n in sorted(slots, key=int) if "response" in slots[n]], notes
        )
    return layout


def _questions(slots: list[dict[str, Column]], notes: list[str]) -> list[Entry]:
    """A column is a position in the test, where each person may have met another question."""
    asked: dict[object, list[tuple[dict[str, Column], list[str]]]] = defaultdict(list)
    for number, slot in enumerate(slots):
        wordings: dict[object, list[str]] = defaultdict(list)
        for text in slot["question"].counts if "question" in slot else ():
            wordings[tuple(sorted(re.findall(r"[^\s:;]+", text)))].append(text)  # Options shuffle.
        for words, texts in wordings.items() or [(number, [])]:
            repeated = len(wordings) == 1 and words in asked and len(asked[words][0][1]) > 0
            asked[(words, number) if repeated and _fixed(asked[words]) else words].append(
                (slot, texts)
            )
    entries = [_question(f"Q{n}", places) for n, places in enumerate(asked.values(), 1)]
    if len(entries) > len(slots):
        notes.append(
            _(
                "People were given different questions, drawn at random. The answers are sorted "
                "by question and left ungraded, as a question not given would count as wrong."
            )
        )
        for entry in entries:
            entry.draft.answer = []
    return entries


def _fixed(places: list[tuple[dict[str, Column], list[str]]]) -> bool:
    """Whether everybody met this wording in one position, so that a repeat is another question."""
    slot, texts = places[0]
    return len(texts) == len(slot["question"].counts)


def _question(name: str, places: list[tuple[dict[str, Column], list[str]]]) -> Entry:
    responses = _gather(places, "response")
    rights = _gather(places, "right answer").counts if "right answer" in places[0][0] else {}
    keys = {frozenset(_split(right)) for right in rights}
    entry = Entry(Draft(name), responses, f"Response {name[1:]}")
    right = _split(next(iter(rights), ""))
    if len(keys) > 1:
        entry.notes.append(
            _(
                "The right answer differs between people, so this column holds several "
                "questions and is left ungraded. Download the report with question texts."
            )
        )
        return entry
    entry.draft.answer = right
    if len(right) > 1:
        entry.draft.kind, entry.draft.partial_credit = Kind.MULTIPLE, True
    for text in places[0][1][:1]:
        entry.draft.text, options = _stem_and_options(text, right)
        given = {part for cell in responses.counts for part in _split(cell)}
        if options and given <= set(options):
            entry.draft.options = options
            entry.draft.order_guessed = len({t for _slot, texts in places for t in texts}) > 1
    return entry


def _gather(places: list[tuple[dict[str, Column], list[str]]], part: str) -> Column:
    """Each person's cell from the position where they met the question."""
    gathered: Column | None = None
    for slot, texts in places:
        cells = slot.get(part, slot["response"])
        if texts:
            met = slot["question"].where(set(texts).__contains__)
            cells = Column.of([*cells.values, ""], np.where(met, cells.codes, len(cells.values)))
            cells = cells.take(np.arange(len(cells)))
        gathered = cells if gathered is None else gathered.joined(cells, "; ")
    assert gathered is not None
    return gathered


def _split(cell: str) -> list[str]:
    return [part.strip() for part in cell.split("; ") if part.strip()]


def _stem_and_options(text: str, right: list[str]) -> tuple[str, list[str]]:
    """A choice question is written "stem: one; two; three"."""
    for colon in reversed(list(re.finditer(": ", text.partition("; ")[0]))):
        options = list(dict.fromkeys(_split(text[colon.end() :])))
        if len(options) > 1 and set(right) <= set(options):
            return text[: colon.start()].strip(), options
    return text, []


SOURCE = Source("moodle", "Moodle", recognises, arrange)
