"""The answers on a rating scale, from low to high, and those that count as agreeing."""

import re
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from analysis.samples.sample import Sample
from common.markup import plain_text
from surveys.models import Option, Question

WORDS = (gettext_noop("agree"), gettext_noop("satisfied"))
NEGATION = re.compile(r"\b(not|neither|nor)\b|n[’']t\b", re.IGNORECASE)


@dataclass(frozen=True)
class Answers:
    """Questions with equal `Answers` can share a chart."""

    labels: tuple[str, ...]
    codes: tuple[int, ...]

    @property
    def side(self) -> int:
        """How many answers lie on each side of the middle."""
        return len(self.labels) // 2

    @property
    def high(self) -> tuple[str, ...]:
        return self.labels[len(self.labels) - self.side :]

    @cached_property
    def word(self) -> str:
        """What the answers above the middle say, and no others do: “agree”, or else nothing."""
        for word in map(_, WORDS):
            if self.high and self.high == tuple(x for x in self.labels if _says(x, word)):
                return word
        return ""


def answers_of(points: list[Option]) -> Answers:
    return Answers(
        tuple(plain_text(point.label) or point.label for point in points),
        tuple(point.code for point in points),
    )


def ordered_points(sample: Sample, question: Question) -> list[Option]:
    """By code, except that agreement comes last even where it is coded 1."""
    # A shared link retires rare labels, which must not move the middle of the scale.
    original = next(each for each in sample.private.questions if each == question)
    on_scale = {point.id for point in sample.counted.table.points(original)}
    points = sorted((o for o in question.all_options if o.id in on_scale), key=lambda o: o.code)
    return points[::-1] if answers_of(points[::-1]).word else points


def _says(label: str, word: str) -> bool:
    return word in re.findall(r"\w+", label.casefold()) and not NEGATION.search(label)
