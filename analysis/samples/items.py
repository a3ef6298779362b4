"""Sets of rating questions: a grid's rows, a scale's items, or some that were ticked."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from analysis.samples.groups import can_measure, is_graded, is_rating
from common.markup import plain_text
from surveys.models import Question, Scale


@dataclass(frozen=True)
class Grid:
    questions: tuple[Question, ...]

    @property
    def name(self) -> str:
        return plain_text(self.questions[0].grid)


def opinion_ratings(questions: Iterable[Question]) -> list[Question]:
    return [question for question in questions if is_rating(question) and not is_graded(question)]


def grids_of(questions: Iterable[Question]) -> list[Grid]:
    rows: dict[str, list[Question]] = {}
    for question in questions:
        if question.grid and can_measure(question):
            rows.setdefault(repr(question.grid_shape), []).append(question)
    return [Grid(tuple(each)) for each in rows.values()]


@dataclass(frozen=True)
class Items:
    chosen: tuple[Question | Scale | Grid, ...] = ()

    def __len__(self) -> int:
        return len(self.questions)

    @cached_property
    def questions(self) -> list[Question]:
        each = ([one] if isinstance(one, Question) else one.questions for one in self.chosen)
        return list(dict.fromkeys(question for some in each for question in some))

    @cached_property
    def reverse(self) -> list[Question]:
        """Those that a chosen scale reverses."""
        scales = [one for one in self.chosen if isinstance(one, Scale)]
        return [q for q in self.questions if any(q in scale.reverse for scale in scales)]

    @property
    def name(self) -> str:
        """Of the scale or grid, if one alone was chosen; otherwise empty."""
        is_named = len(self.chosen) == 1 and not isinstance(self.chosen[0], Question)
        return self.chosen[0].name if is_named else ""

    @property
    def scale(self) -> Scale | None:
        """The scale, if it alone was chosen."""
        return self.chosen[0] if self.name and isinstance(self.chosen[0], Scale) else None
