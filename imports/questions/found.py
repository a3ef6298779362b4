from dataclasses import dataclass, field

from surveys.types.reading.draft import Draft
from tabular import limits
from tabular.errors import shorten


class UnsupportedError(Exception):
    """An item of a question file that cannot become a question, and why."""


@dataclass(frozen=True)
class Remark:
    line: int
    item: str
    reason: str


@dataclass
class Found:
    """What a question file holds. Every item of the file is in one of the three lists."""

    drafts: list[Draft] = field(default_factory=list)
    left_out: list[Remark] = field(default_factory=list)
    changed: list[Remark] = field(default_factory=list)

    def add(self, line: int, draft: Draft) -> None:
        draft.line = line
        self.drafts.append(draft)
        self._check_size()

    def leave_out(self, line: int, item: str, reason: object) -> None:
        self.left_out.append(Remark(line, shorten(item), str(reason)))
        self._check_size()

    def _check_size(self) -> None:
        limits.check_questions(len(self.drafts) + len(self.left_out))
