"""The rows of a table of answers that are not people: the key, the points, a summary."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.utils.translation import gettext as _

from tabular.errors import shorten
from tabular.headers import names_a_total, says_what_it_is, series
from tabular.numbers import is_number, number_or_none
from tabular.roles import ColumnRole, RowRole
from tabular.roles.cells import Cells, Floats, is_whole, rounds_to
from tabular.roles.labelled import Labelled, labelled_rows, people_columns
from tabular.roles.labels import HIGHEST, LOWEST, claim_of, label_in
from tabular.table import Table

PERSON, KEY, POINTS, SUMMARY = RowRole.DATA, RowRole.KEY, RowRole.POINTS, RowRole.SUMMARY
DECORATION = re.compile(r"[-–=_%]*|[(\[]\D*[)\]]")
LAST_ROWS = 6
# One role is a finding. Several are a doubt, the likeliest first.
Verdict = tuple[RowRole, ...]


def find_rows(table: Table) -> None:
    """Adds the roles of the table's rows to its reading."""
    reading = table.reading
    for number, cells in table.above.items():
        claim = claim_of(label_in(next(filter(None, cells), "")))
        is_full = sum(map(bool, cells)) - 1 > max(1, len(cells) / 3)
        is_new = f"row-{number}" not in reading.given.roles
        if is_new and is_full and (claim == POINTS or (claim == KEY and reading.given.has_key)):
            reading.rows[number] = claim
    if len(table):
        _Finder(table).find()


@dataclass(frozen=True)
class Answers:
    """What a row holds where people hold their answers, by column."""

    numbers: dict[int, float]  # Where the others have numbers too.
    stray_numbers: int  # Where the others have letters or words.
    words: int  # Letters or words like the others'.


class _Finder:
    def __init__(self, table: Table) -> None:
        self.table, self.reading = table, table.reading
        self.cells = [Cells(column) for column in table.columns]
        self.people = people_columns(table)
        self.labelled = labelled_rows(table, self.people)
        self.is_person = ~np.isin(table.row_numbers, list(self.reading.rows))
        self.is_person[list(self.labelled)] = False
        self.first = self.last = 0  # The first and last rows that are plainly people.
        self.is_person |= np.isin(table.row_numbers, self.reading.rows_with(PERSON))

    def find(self) -> None:
        self._find_second_heading()
        plain = np.flatnonzero(self.is_person)
        self.first, self.last = (
            (int(plain[0]), int(plain[-1])) if len(plain) else (len(self.table), 0)
        )
        # Points are judged knowing the key, and a summary knowing who the people are.
        for index, row in sorted(
            self.labelled.items(),
            key=lambda pair: (pair[1].claim != KEY, self._is_at_edge(pair[0]), pair[0]),
        ):
            if self._number(index) not in self.reading.rows:
                judge = {KEY: self._key, POINTS: self._points}.get(row.claim, self._summary)
                self._settle(index, judge(index, row), row.cell)
        for index in sorted({*plain[:1].tolist(), *plain[-LAST_ROWS:].tolist()}):
            if self._number(index) not in self.reading.rows:
                self._settle(index, self._unlabelled(index), self._name(index))
        self._compare_keys()

    def _number(self, index: int) -> int:
        return int(self.table.row_numbers[index])

    def _role(self, index: int) -> str:
        inside = 0 <= index < len(self.table)
        return self.reading.rows.get(self._number(index), PERSON) if inside else ""

    def _is_at_edge(self, index: int) -> bool:
        return bool(index < self.first or index > self.last)

    def _name(self, index: int) -> str:
        """Where no header says which column has the names, a first column of words does."""
        words = [at for at in [0] if self.cells[at].share_of_numbers < 0.5]
        cells = (self.table.columns[at][index] for at in self.people or words)
        return next(filter(None, cells), "")

    def _settle(self, index: int, verdict: Verdict, name: str) -> None:
        number = self._number(index)
        self.is_person[index] = verdict[0] == PERSON
        if len(verdict) > 1:
            message = (
                _("Row %(row)s, “%(name)s”, may not be a person. What does it hold?")
                if name
                else _("Row %(row)s has no name, and may not be a person. What does it hold?")
            )
            self.reading.ask(
                "row", number, message % {"row": number, "name": shorten(name)}, *verdict
            )
        elif verdict[0] != PERSON:
            self.reading.rows[number] = verdict[0]

    @cached_property
    def _questions(self) -> list[int]:
        """The columns that most likely hold answers."""
        table, given = self.table, self.reading.columns
        labels = {*self.people, *(row.place for row in self.labelled.values())}
        free = [
            at
            for at, (header, place) in enumerate(zip(table.headers, table.places, strict=True))
            if given.get(place, ColumnRole.DATA) == ColumnRole.DATA
            and at not in labels
            and (place in given or not says_what_it_is(header))
        ]
        return series(table.headers, free) or free

    def _others(self, at: int) -> Floats:
        numbers = self.cells[at].numbers[self.is_person]
        return numbers[~np.isnan(numbers)]

    def _answers(self, index: int) -> Answers:
        numbers, stray, words = {}, 0, 0
        for at in self._questions:
            column = self.table.columns[at]
            number = number_or_none(cell := column[index])
            if number is None:
                words += cell[:1].isalnum() and (column.counts[cell] > 1 or len(cell) < 3)
            elif self._holds_words(at):
                stray += 1
            else:
                numbers[at] = number
        return Answers(numbers, stray, words)

    def _holds_words(self, at: int) -> bool:
        column = self.table.columns[at]
        cells = [cell for row in self._some_people if (cell := column[row])]
        return 3 * sum(map(is_number, cells)) < len(cells)

    @cached_property
    def _some_people(self) -> list[int]:
        rows = np.flatnonzero(self.is_person)
        inner: list[int] = (rows[1:-1] if len(rows) > 3 else rows)[:30].tolist()
        return inner

    def _key(self, index: int, row: Labelled) -> Verdict:
        given = self.reading.given
        filled = [bool(self.table.columns[at][index]) for at in self._questions]
        if not given.has_key or (row.is_a_name and not any(filled)):
            return (PERSON,)
        if not row.is_a_name or row.stands_apart:
            return (KEY,)
        is_doubtful = (
            given.holds_marks
            or not (self._is_at_edge(index) or self._follows_heading(index))
            or self._has_rival(index)
            or (row.has_id and not all(filled))
            or self._is_outscored(index)
            or self._looks_like_marks(index)
        )
        return (PERSON, KEY) if is_doubtful else (KEY,)

    def _follows_heading(self, index: int) -> bool:
        """Files pasted together repeat their header, and with it their key."""
        return self.reading.rows.get(self._number(index) - 1) in (RowRole.HEADING, RowRole.SKIP)

    def _has_rival(self, index: int) -> bool:
        keys = [at for at, row in self.labelled.items() if row.claim == KEY]
        rivals = [at for at in keys if self.reading.rows.get(self._number(at), KEY) == KEY]
        return len(rivals) > 1 and not all(map(self._follows_heading, rivals))

    def _is_outscored(self, index: int) -> bool:
        totals = [at for at, header in enumerate(self.table.headers) if names_a_total(header)]
        return any((self._others(at) > self.cells[at].numbers[index]).any() for at in totals)

    def _looks_like_marks(self, index: int) -> bool:
        """Under a row of points that no number exceeds, the numbers need no key."""
        rows = [self._answers(at).numbers for at, r in self.labelled.items() if r.claim == POINTS]
        return bool(self._answers(index).numbers) and any(
            len(points) == len(self._questions) and self._tops_everybody(points) for points in rows
        )

    def _tops_everybody(self, numbers: dict[int, float]) -> bool:
        return not any((self._others(at) > number).any() for at, number in numbers.items())

    def _points(self, index: int, row: Labelled) -> Verdict:
        answers = self._answers(index)
        follows_summary = self._role(index - 1) == SUMMARY
        is_highest = row.label in HIGHEST and self._is_extreme(index, row, answers)
        if is_highest and (self._has_partner(index, row) or (row.is_a_name and follows_summary)):
            return (SUMMARY,)
        if not answers.numbers and not answers.stray_numbers:
            return (PERSON,) if row.is_a_name or answers.words else (SUMMARY,)
        if not row.is_a_name or answers.stray_numbers > answers.words:
            return (POINTS,)
        if self.reading.rows_with(KEY):
            if answers.words:
                return (PERSON,)
        elif not self._tops_everybody(answers.numbers):
            return (PERSON,)
        return (POINTS,) if row.stands_apart or follows_summary else (PERSON, POINTS, SUMMARY)

    def _is_extreme(self, index: int, row: Labelled, answers: Answers) -> bool:
        extreme = np.min if row.label in LOWEST else np.max
        return not answers.words and all(
            len(others := self._others(at)) and extreme(others) == number
            for at, number in answers.numbers.items()
        )

    def _has_partner(self, index: int, row: Labelled) -> bool:
        """Next to the lowest score, "Max" is the highest one, not the most that could be earned."""
        return index > self.last and any(
            other.label in (HIGHEST if row.label in LOWEST else LOWEST)
            and self._is_extreme(at, other, self._answers(at))
            for at in (index - 1, index + 1)
            if (other := self.labelled.get(at))
        )

    def _summary(self, index: int, row: Labelled) -> Verdict:
        answers = self._answers(index)
        if answers.words > len(answers.numbers) + answers.stray_numbers:
            return (PERSON,) if row.is_a_name or not row.stands_apart else (PERSON, SUMMARY)
        if not row.is_a_name or answers.stray_numbers:
            return (SUMMARY,)
        follows_summary = self._role(index - 1) == SUMMARY
        if row.label in LOWEST:
            fits = self._is_extreme(index, row, answers)
            if fits and (follows_summary or self._has_partner(index, row)):
                return (SUMMARY,)
            is_doubtful = follows_summary or (fits and self._is_at_edge(index))
            return (PERSON, SUMMARY) if is_doubtful else (PERSON,)
        is_statistic = self._is_statistic(index, answers, or_count=True)
        if is_statistic and (follows_summary or row.stands_apart or self._is_unlike(answers)):
            return (SUMMARY,)
        is_doubtful = self._is_at_edge(index) or is_statistic or self._is_unlike(answers)
        return (PERSON, SUMMARY) if is_doubtful else (PERSON,)

    def _is_statistic(self, index: int, answers: Answers, or_count: bool = False) -> bool:
        """Whether the row holds the same statistic of every column."""
        possible = np.array([True] * 6 + [or_count])
        for at, number in answers.numbers.items():
            others, cell = self._others(at), self.table.columns[at][index]
            if len(others) < 2:
                return False
            total, spreads = others.sum(), (others.std(ddof=1), others.std(), others.var(ddof=1))
            figures = (total, others.mean(), total / self.is_person.sum(), *spreads, len(others))
            possible &= [rounds_to(float(figure), cell, number) for figure in figures]
            if not possible.any():
                return False
        return bool(answers.numbers)

    def _is_unlike(self, answers: Answers) -> bool:
        """Whether it has a number above anybody's, or a fraction where all others are whole."""
        if not answers.numbers:
            return False
        others = np.concatenate([self._others(at) for at in answers.numbers])
        own = np.array(list(answers.numbers.values()))
        return bool(len(others)) and (
            bool(own.max() > others.max()) or (is_whole(others) and not is_whole(own))
        )

    def _unlabelled(self, index: int) -> Verdict:
        """A first or last row may be a summary or the key with no label, or with one unknown."""
        answers, name = self._answers(index), self._name(index)
        half = len(self._questions) / 2
        if answers.stray_numbers > max(1, half):
            return (PERSON, POINTS, SUMMARY)
        everybody = self.is_person.copy()
        try:
            self.is_person[index:] = False
            enough = len(answers.numbers) >= max(2, half)
            if enough and self._is_statistic(index, answers) and self._is_unlike(answers):
                is_sure = not (name or answers.words) and index > 3 and self._ends_the_table(index)
                return (SUMMARY,) if is_sure else (SUMMARY, PERSON)
            self.is_person[index + 1 :] = everybody[index + 1 :]
            if index not in (self.first, self.last) or not self._lacks_what_people_have(index):
                return (PERSON,)
            if enough and self._tops_everybody(answers.numbers):
                return (PERSON, POINTS, SUMMARY)
            lacks_key = self.reading.given.has_key and not self.reading.rows_with(KEY)
            is_first = index == self.first
            return (PERSON, KEY) if lacks_key and is_first and answers.words > half else (PERSON,)
        finally:
            self.is_person = everybody

    def _ends_the_table(self, index: int) -> bool:
        return bool(index >= self.last) or (
            not self._name(self.last) and bool(self._name(self.first))
        )

    def _lacks_what_people_have(self, index: int) -> bool:
        """Whether this row alone has no name, or no ID."""
        return self.is_person.sum() > 2 and any(
            not column[index] and column.filled[self.is_person].all()
            for column in (self.table.columns[at] for at in self.people)
            if "@" not in column[self.last] + column[self.first]
        )

    def _find_second_heading(self) -> None:
        table = self.table
        if self._number(0) in self.reading.rows or 0 in self.labelled:
            return
        if any(cells := table.row(0)) and all(map(DECORATION.fullmatch, cells)):
            self._settle(0, (RowRole.SKIP,), "")
        elif table.header_row and _describes_columns(table):
            self._settle(0, (RowRole.TEXTS,), "")

    def _compare_keys(self) -> None:
        numbers = self.reading.rows_with(KEY)
        keys = [[self.table.cells_of(number)[at] for at in self._questions] for number in numbers]
        other = next((n for n, key in zip(numbers, keys, strict=True) if key != keys[0]), None)
        for number in numbers[:LAST_ROWS] if other else []:
            if f"row-{number}" not in self.reading.given.roles:
                message = _(
                    "Rows %(first)s and %(second)s hold different keys. If they are versions of "
                    "the test, save each as a file of its own. Otherwise, what is row %(row)s?"
                ) % {"first": numbers[0], "second": other, "row": number}
                self.reading.ask("row", number, message, RowRole.SKIP, KEY, PERSON)


def _describes_columns(table: Table) -> bool:
    """Whether the first row is a second header: different words over columns of codes."""
    coded = [
        column[0]
        for column in table.columns
        if 1 < len(column.counts) < 100
        and all(len(cell) < 3 or is_number(cell) for cell in column.counts if cell != column[0])
    ]
    words = {cell for cell in coded if len(cell) > 3 and not is_number(cell)}
    return len(table) > 3 and len(words) >= max(2, 0.6 * len(coded))
