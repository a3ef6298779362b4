"""Moodle's quiz reports: Responses ("Response 1") and Grades ("Q. 1 /1.00").

In every language the columns are: who; the attempt's state, start, end and duration; its grade;
then the questions.
"""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from imports.dialect import Dialect
from imports.layout import ROUNDING, Entry, Layout, Total
from imports.sources.base import (
    Source,
    details,
    finished_only,
    holds_times,
    matching,
    people,
    position,
    squeezed,
)
from imports.sources.moodle.points import fit_points
from imports.sources.moodle.questions import PARTS, Slot, read_questions
from surveys.types.identifier import Identifier
from surveys.types.reading.draft import Draft, Role
from surveys.types.score import Score
from tabular.column import Column, Mask
from tabular.dates import is_moment
from tabular.numbers import is_number, number_or_none
from tabular.table import Table

GRADE = r"[^\d/]+/\s?(\d+(?:[.,]\d+)?)"
MARK = r"[^\W\d]{1,4}\.? ?(\d+) ?/ ?(\d+(?:[.,]\d+)?)"
ENGLISH_MARK = r"\w{1,2}\. ?(\d+) ?/ ?(\d+(?:[.,]\d+)?)"
ENGLISH_PART = r"(Question|Response|Right answer) (\d+)"
NUMBERED = re.compile(r"(\D*)(\d+)(\D*)")
UNFINISHED = {"In progress", "Never submitted", "Overdue", "-"}
DETAILS: dict[str, str] = {
    **dict.fromkeys(("Surname", "Last name", "First name", "Username"), Identifier.key),
    **dict.fromkeys(("ID number", "Email address"), Identifier.key),
    **dict.fromkeys(("Institution", "Department"), ""),
    "Completed": Role.SUBMITTED,
}


def recognises(table: Table) -> bool:
    if (grade := _grade_column(table)) is None:
        return False
    if matching(table, ENGLISH_MARK) or matching(table, ENGLISH_PART):
        return True
    is_timed = _start_column(table, grade) is not None
    return is_timed and bool(matching(table, MARK) or _parts(table, grade))


def arrange(table: Table, dialect: Dialect) -> Layout:
    grade = _grade_column(table)
    assert grade is not None
    table = table.take(~_averages(table, grade))
    finished = ~table.columns[grade].where("-".__eq__)
    if (at := position(table, "State", "Status")) is not None:
        finished = ~table.columns[at].where(UNFINISHED.__contains__)
    table, notes = finished_only(table, finished)
    columns = [cells.map(lambda cell: "" if cell == "-" else cell) for cells in table.columns]
    table = replace(table, columns=columns)

    marks = matching(table, MARK)
    parts = {} if marks else _parts(table, grade)
    entries = details(table, {grade, *marks, *parts}, DETAILS)
    _identify_by_position(entries, table, grade)
    out_of = number_or_none(table.headers[grade].rpartition("/")[2].strip())
    total = Total(table.headers[grade], columns[grade], out_of, ROUNDING * (len(marks) + 1))
    layout = Layout(entries, table.row_numbers, total, people(entries), notes=notes)
    waiting = total.cells.where(lambda cell: cell and not is_number(cell))
    entries += [_mark(columns[at], match, waiting) for at, match in marks.items()]
    if parts:
        slots: dict[int, Slot] = defaultdict(dict)
        for at, (number, part) in parts.items():
            slots[number][part] = columns[at]
        asked = read_questions([slots[n] for n in sorted(slots) if "response" in slots[n]], notes)
        fit_points(asked, total, notes)
        entries += [question.entry for question in asked]
        layout.total = replace(total, is_binding=True)
    return layout


def _grade_column(table: Table) -> int | None:
    return min(matching(table, GRADE), default=None)


def _start_column(table: Table, grade: int) -> int | None:
    """The attempt's start, if it and the end stand where Moodle puts them."""
    start = grade - 3
    is_timed = start > 1 and all(holds_times(table.columns[at]) for at in (start, start + 1))
    return start if is_timed else None


def _averages(table: Table, grade: int) -> Mask:
    """A row of averages has a label, and then one filler, blank or not, under every detail."""
    if grade < 3:
        return np.zeros(len(table), bool)
    first, *others = table.columns[1:grade]
    same = np.ones(len(table), bool)
    for cells in others:
        pairs, rows = first.pairs(cells)
        same &= np.array([one == other for one, other in pairs])[rows]
    return same


def _identify_by_position(entries: list[Entry], table: Table, grade: int) -> None:
    """The details whose headers are not the English ones."""
    start = _start_column(table, grade)
    known = set(map(squeezed, DETAILS))
    if not any(entry.draft.type == Identifier.key for entry in entries):
        for entry in entries[: min(2, grade)]:
            entry.draft.read_as(Identifier.key)
    if start is None:
        return
    names = table.columns[0].joined(table.columns[1], " ")
    for entry in entries[2 : start - 1]:
        if squeezed(entry.header) not in known:  # People share a department, but not an address.
            owned = [cell for cell, _name in entry.cells.pairs(names)[0] if cell]
            entry.draft.read_as(Identifier.key if len(set(owned)) == len(owned) else "")
    end = entries[start + 1]
    if all(map(is_moment, filter(None, end.cells.values[:20]))):
        end.draft.read_as(Role.SUBMITTED)


def _parts(table: Table, grade: int) -> dict[int, tuple[int, str]]:
    """For each column of a Responses report, its question's place and which of `PARTS` it is."""
    if english := matching(table, ENGLISH_PART):
        return {at: (int(match[2]), match[1].lower()) for at, match in english.items()}
    found = {
        at: (int(match[2]), match[1] + match[3])
        for at, header in enumerate(table.headers)
        if at > grade and (match := NUMBERED.fullmatch(header))
    }
    by_word: dict[str, set[str]] = defaultdict(set)
    for at, (_number, word) in found.items():
        by_word[word].update(table.columns[at].counts)
    cells = list(by_word.values())
    # The texts and the right answers are optional. Only the latter are also among the responses.
    has_texts = len(cells) == 3 or (len(cells) == 2 and (cells[0] & cells[1]) <= {"-"})
    names = dict(zip(by_word, PARTS[not has_texts :], strict=False))
    if len(names) < len(by_word):
        return {}
    return {at: (number, names[word]) for at, (number, word) in found.items()}


def _mark(cells: Column, match: re.Match[str], waiting: Mask) -> Entry:
    draft = Draft(f"Q{match[1]}", type=Score.key, points=number_or_none(match[2]))
    entry = Entry(draft, cells, match[0])
    words = cells.where(lambda cell: cell and not is_number(cell))
    if not draft.points:  # A question worth nothing has no score to analyse.
        draft.read_as(Role.SKIP)
    elif words.any() and waiting[words].all():  # "Requires grading", beside "Not yet graded".
        entry.mark_by_hand(cells)
    return entry


SOURCE = Source("moodle", "Moodle", recognises, arrange)
