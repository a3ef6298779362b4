"""Alpha within parts of a sitting: groups of people, and topics."""

from dataclasses import dataclass

import numpy as np

from analysis.reliability.scored_test import ScoredTest
from analysis.samples.groups import group_numbers
from analysis.samples.privacy import hidden_groups
from analysis.samples.sample import Sample
from analysis.stats.coefficients import feldt_interval
from analysis.stats.estimate import Interval
from analysis.stats.moments import Moments
from analysis.stats.reliability import cronbach_alpha
from common.undefined import Figure, Undefined
from surveys.models import Question


@dataclass(frozen=True)
class Part:
    name: str
    respondents: int
    items: int
    alpha: Figure
    interval: Interval | Undefined

    @classmethod
    def of(cls, name: str, summary: Moments) -> "Part":
        alpha, interval = cronbach_alpha(summary), feldt_interval(summary)
        return cls(name, summary.respondents, summary.items, alpha, interval)


def by_group(sample: Sample, test: ScoredTest, question: Question) -> list[Part]:
    """In option order. Empty groups are left out, as are small ones on a shared link."""
    table = sample.first.graded.table
    options, numbers = table.options(question), group_numbers(question, table)
    blank, *sizes = np.bincount(numbers, minlength=len(options) + 1).tolist()
    hidden = hidden_groups(sample, sizes, blank)
    return [
        Part.of(option.label, test.summary_of(numbers == place + 1))
        for place, option in enumerate(options)
        if sizes[place] and place not in hidden
    ]


def by_topic(test: ScoredTest) -> list[Part]:
    """In order of first use. A question counts under each of its topics."""
    places: dict[str, list[int]] = {}
    for place, question in enumerate(test.items.questions):
        for topic in question.topics:
            places.setdefault(topic, []).append(place)
    return [Part.of(topic, test.summary.of_items(own)) for topic, own in places.items()]
