"""What the rows of people typically hold, for judging whether another row is a person too."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from tabular.column import Mask
from tabular.headers import names_a_total
from tabular.numbers import is_number, number_or_none
from tabular.roles.cells import Cells, Floats, is_whole, rounds_to
from tabular.roles.labelled import is_code
from tabular.table import Table

SAMPLE = 30
FEWEST_TO_COMPARE = 5


@dataclass(frozen=True)
class Answers:
    """What a row holds where people hold their answers."""

    index: int
    numbers: dict[int, float]  # By column, where people have numbers too.
    stray_numbers: int  # Where people have letters or words.
    words: int  # Letters or words like people's.


class People:
    def __init__(self, table: Table, rows: Mask, questions: list[int]) -> None:
        self.table, self.rows, self.questions = table, rows, questions
        self.cells = [Cells(column) for column in table.columns]
        # The first row and the last few are the likeliest not to be people after all.
        found = np.flatnonzero(rows)
        middle = found[1 : len(found) // 2 + 1] if len(found) > 3 else found
        self.sample: list[int] = middle[:SAMPLE].tolist()

    def without(self, rows: int | slice) -> "People":
        fewer = copy(self)
        fewer.rows = self.rows.copy()
        fewer.rows[rows] = False
        return fewer

    def answers_of(self, index: int) -> Answers:
        numbers, stray, words = {}, 0, 0
        for at in self.questions:
            column = self.table.columns[at]
            number = number_or_none(cell := column[index])
            if number is None:
                words += cell[:1].isalnum() and (column.counts[cell] > 1 or len(cell) < 3)
            elif self._have_words(at):
                stray += 1
            else:
                numbers[at] = number
        return Answers(index, numbers, stray, words)

    def score_above(self, answers: Answers) -> bool:
        """Whether somebody has a higher number in any column."""
        return any((self._numbers(at) > number).any() for at, number in answers.numbers.items())

    def beat_total(self, index: int) -> bool:
        totals = [at for at, header in enumerate(self.table.headers) if names_a_total(header)]
        return any((self._numbers(at) > self.cells[at].numbers[index]).any() for at in totals)

    def have_extremes(self, answers: Answers, lowest: bool) -> bool:
        extreme = np.min if lowest else np.max
        return not answers.words and all(
            len(theirs := self._numbers(at)) and extreme(theirs) == number
            for at, number in answers.numbers.items()
        )

    def have_statistic(self, answers: Answers, or_count: bool = False) -> bool:
        """Whether the row holds the same statistic of every column: a sum, a mean or a spread."""
        possible = np.array([True] * 6 + [or_count])
        for at, number in answers.numbers.items():
            theirs, cell = self._numbers(at), self.table.columns[at][answers.index]
            if len(theirs) < 2:
                return False
            total, spreads = theirs.sum(), (theirs.std(ddof=1), theirs.std(), theirs.var(ddof=1))
            figures = (total, theirs.mean(), total / self.rows.sum(), *spreads, len(theirs))
            possible &= [rounds_to(float(figure), cell, number) for figure in figures]
            if not possible.any():
                return False
        return bool(answers.numbers)

    def are_unlike(self, answers: Answers) -> bool:
        """Whether the row has a number above anybody's, or a fraction where all have none."""
        if not answers.numbers:
            return False
        theirs = np.concatenate([self._numbers(at) for at in answers.numbers])
        own = np.array(list(answers.numbers.values()))
        return bool(len(theirs)) and (
            bool(own.max() > theirs.max()) or (is_whole(theirs) and not is_whole(own))
        )

    def are_named_otherwise(self, index: int, among: list[int]) -> bool:
        """Whether this row alone has a word for an ID, is in capitals, or has a space or none."""
        for column in (self.table.columns[at] for at in among):
            if (name := column[index]) and len(column.counts) > FEWEST_TO_COMPARE:
                others = (other for other in column.counts if other != name)
                return not is_code(name) and _shape(name) not in map(_shape, others)
        return False

    def write_otherwise(self, answers: Answers) -> bool:
        """Whether most of the row is percentages or odd fractions, where nobody has any."""
        odd = 0
        for at, number in answers.numbers.items():
            column = self.table.columns[at]
            if column[answers.index].endswith("%"):
                odd += not any(column[row].endswith("%") for row in self.sample)
            elif 2 * number % 1:
                odd += is_whole(2 * self._numbers(at))
        return self.rows.sum() >= FEWEST_TO_COMPARE and 2 * odd > len(answers.numbers)

    def have_what_is_missing(self, index: int, among: list[int]) -> bool:
        """Whether this row alone has no name, or no ID. Anybody may lack an address."""
        return len(self.sample) > 1 and any(
            not column[index] and column.filled[self.rows].all()
            for column in (self.table.columns[at] for at in among)
            if "@" not in column[self.sample[1]]
        )

    def _numbers(self, at: int) -> Floats:
        numbers = self.cells[at].numbers[self.rows]
        return numbers[~np.isnan(numbers)]

    def _have_words(self, at: int) -> bool:
        column = self.table.columns[at]
        cells = [cell for row in self.sample if (cell := column[row])]
        return 3 * sum(map(is_number, cells)) < len(cells)


def _shape(name: str) -> tuple[bool, bool, bool]:
    return is_code(name), name.isupper(), " " in name
