"""What a question type tells analysts. Blocks and exports draw these, whatever the type."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise
from numpy.typing import NDArray

from surveys.models import Option, Part, Question
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Floats, Mask


class Grouping(ABC):
    """Sorts people, so that they can be filtered and compared."""

    # Whether one person can be in several groups.
    overlaps = False

    @abstractmethod
    def groups(self, table: AnswerTable) -> list[Option]:
        """Those to report on, in order."""

    @abstractmethod
    def members(self, table: AnswerTable, group_id: int) -> Mask: ...

    @abstractmethod
    def layers(self, table: AnswerTable) -> list[NDArray[np.int16]]:
        """Arrays of each person's group, counted from 1 in `groups`, with 0 for none.

        There is one array, or several if the groups overlap.
        """


@dataclass(frozen=True)
class Measurement:
    """Gives people a number, so that they can be averaged and correlated."""

    # NaN for a blank, and for an answer such as "Not applicable".
    values: Callable[[AnswerTable], Floats]
    unit: str = ""
    # The numbers rest on an order that an import guessed.
    is_guessed: bool = False
    # The lowest and highest value on offer, if the question states them.
    ends: tuple[float, float] | None = None


@dataclass(frozen=True)
class Decision:
    """One thing that each person settled: which option, whether to tick one, or one `part`."""

    # Whole numbers, 0 for a blank.
    picks: NDArray[Any]
    # What each pick stands for. None for one that is not reported, such as a box left empty.
    answers: Mapping[int, Option | None]
    right: Collection[int] = ()
    part: str = ""
    # The answers are people's own words, which no shared link shows.
    is_typed: bool = False
    # False for a part that the key leaves out, which is neither right nor wrong.
    is_keyed: bool = True

    @property
    def reported(self) -> dict[int, Option]:
        return {pick: option for pick, option in self.answers.items() if option}


@dataclass(frozen=True)
class Count:
    answer: Option
    people: int
    is_right: bool = False


@dataclass(frozen=True)
class Rank:
    item: Part
    # How many ranked it.
    people: int
    sum_of_places: int
    first: int
    right_place: int | None = None


@dataclass(frozen=True)
class Overview:
    """All that the summary of a question shows, besides its measure's mean and spread."""

    counts: Sequence[Count] = ()
    # Whether one person can be in several of the counts.
    overlaps: bool = False
    # The answers are people's own words, which no shared link shows.
    is_typed: bool = False
    parts: Sequence[Decision] = ()
    ranks: Sequence[Rank] = ()
    # Stands above the quotations from the type's `quoted_column`.
    quoted_heading: StrOrPromise = ""
    note: StrOrPromise = ""


class Analysed:
    """The analyst's side of `QuestionType`. By default a type offers and publishes nothing."""

    # Stands between right options, where a sentence lists them.
    key_conjunction: StrOrPromise = gettext_lazy("or")

    def as_grouping(self, question: Question) -> Grouping | None:
        return None

    def as_measure(self, question: Question) -> Measurement | None:
        return None

    def decisions(self, question: Question, table: AnswerTable) -> list[Decision]:
        """What Item Analysis lists by score, and Key Check weighs."""
        return []

    def overview(self, question: Question, table: AnswerTable, correct: Mask | None) -> Overview:
        """`correct` says who earned full credit, if a key is in force."""
        return Overview(parts=self.decisions(question, table))

    def quoted_column(self, question: Question) -> str:
        """The column of prose whose latest entries its summary quotes, if there is one."""
        return ""

    def comment_column(self, question: Question) -> str | None:
        """Where a response keeps words of its own that an analyst can read and tag."""
        return None

    def comments(self, question: Question, table: AnswerTable) -> pa.Array:
        """Those words, null where there are none. The table must have its prose."""
        return table.prose(self.comment_column(question) or "")

    def published(self, question: Question, table: AnswerTable) -> Iterable[NDArray[Any]]:
        """The answers that a shared link sums up, as columns of numbers with 0 for a blank.

        A link is not updated when these differ for only a few people.
        """
        decisions = self.decisions(question, table)
        if not decisions and (measure := self.as_measure(question)):
            return [np.nan_to_num(measure.values(table))]
        return [each.picks for each in decisions if not each.is_typed]
