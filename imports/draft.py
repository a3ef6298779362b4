from dataclasses import dataclass, field
from enum import StrEnum

from surveys.editing.missing import sounds_missing


class Kind(StrEnum):
    """What a column holds, under the names that a question sheet uses."""

    SINGLE = "single"
    MULTIPLE = "multiple"
    RATING = "rating"
    NUMBER = "number"
    TEXT = "text"
    ESSAY = "essay"
    DATE = "date"
    SCORE = "score"
    IDENTIFIER = "identifier"
    SUBMITTED = "submitted"
    SKIP = "skip"


CHOICES = (Kind.SINGLE, Kind.MULTIPLE, Kind.RATING)
NOT_QUESTIONS = (Kind.IDENTIFIER, Kind.SUBMITTED, Kind.SKIP)


@dataclass
class Draft:
    """A question as a file describes it. Whatever is empty is not known yet."""

    name: str
    text: str = ""
    kind: Kind | None = None
    options: list[str] = field(default_factory=list)
    codes: dict[str, str] = field(default_factory=dict)  # option label → its code in the file
    # The options that are in no mean. With None, an ungraded rating's wordings decide.
    missing: list[str] | None = None
    order_guessed: bool = False
    answer: list[str] = field(default_factory=list)
    points: float | None = None
    penalty: float = 0
    partial_credit: bool = False
    tolerance: float = 0
    explanation: str = ""
    topics: list[str] = field(default_factory=list)
    line: int = field(default=0, compare=False)  # Where the file describes it.

    def may_be_missing(self, label: str) -> bool:
        """Whether this is no point on a scale, should the question be one."""
        return sounds_missing(label) if self.missing is None else label in self.missing

    @property
    def graded(self) -> bool:
        if self.kind is Kind.ESSAY:
            return bool(self.points)
        return self.kind not in NOT_QUESTIONS and (bool(self.answer) or self.kind is Kind.SCORE)
