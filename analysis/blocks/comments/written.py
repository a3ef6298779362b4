"""The written answers to one question, with their tags."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from analysis.samples.sample import Sample
from common.searching import contains
from surveys.models import Question, Tag
from surveys.storing.tags import tagged_numbers
from surveys.table.storage import Mask

QUOTES = '"“”„«»'


def takes_comments(question: Question) -> bool:
    return question.kind.comment_column(question) is not None


@dataclass(frozen=True)
class Comment:
    response: int
    text: str
    tags: list[str]


@dataclass(frozen=True)
class Written:
    """A sequence of `Comment`s in the order of their responses, which a paginator can slice."""

    numbers: NDArray[np.int32]
    texts: pa.Array
    tagged: Mapping[Tag, Mask]

    @classmethod
    def of(cls, sample: Sample, question: Question) -> Written:
        table = sample.with_prose.counted.table
        texts = question.kind.comments(question, table)
        tagged = {tag: np.isin(table.numbers, tagged_numbers(tag)) for tag in question.tags.all()}
        return cls(table.numbers, texts, tagged).take(np.asarray(texts.is_valid()))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice) -> list[Comment]:
        return [
            Comment(
                int(self.numbers[row]),
                self.texts[row].as_py(),
                [tag.name for tag, has in self.tagged.items() if has[row]],
            )
            for row in range(len(self))[rows]
        ]

    @property
    def untagged(self) -> Mask:
        return np.asarray(~np.any([np.zeros(len(self), bool), *self.tagged.values()], axis=0))

    def take(self, keep: Mask) -> Written:
        tagged = {tag: has[keep] for tag, has in self.tagged.items()}
        return Written(self.numbers[keep], self.texts.filter(keep), tagged)

    def matching(self, search: str) -> Written:
        """In quotation marks, the search finds only whole words."""
        if not (words := search.strip().strip(QUOTES).strip()):
            return self
        return self.take(contains(self.texts, words, whole=search.strip()[0] in QUOTES))
