"""Counting the ratings, in sets of questions that share a chart."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from analysis.blocks.base import PAGE_ONLY
from analysis.blocks.likert.answers import Answers, answers_of, ordered_points
from analysis.samples.groups import group_numbers
from analysis.samples.items import Grid
from analysis.samples.privacy import hidden_groups, withheld
from analysis.samples.sample import Sample
from common.markup import plain_text
from common.undefined import Figure, Undefined
from surveys.models import Option, Question, Scale


@dataclass(frozen=True)
class Ratings:
    """One question's ratings by everybody, or by one `group`. Missing options are in no figure."""

    counts: list[int]
    n: int | Undefined
    # The shares above and below the middle of the scale.
    agree: Figure
    disagree: Figure
    mean: Figure
    group: str | None = None


@dataclass(frozen=True)
class Item:
    question: Question
    # A scale turns it round. Its figures are still as people answered.
    reversed: bool
    everybody: Ratings
    # How many chose each option such as “Not applicable”.
    missing: dict[str, int]
    groups: list[Ratings]
    hides_groups: bool


@dataclass(frozen=True)
class ItemSet:
    name: str
    answers: Sequence[str]
    items: list[Item]
    scale: Answers = field(metadata=PAGE_ONLY)


@dataclass(frozen=True)
class Split:
    labels: list[str]
    # Each person's group from 1, or 0 for none.
    numbers: NDArray[np.intp]

    @classmethod
    def by(cls, question: Question | None, sample: Sample) -> "Split":
        if question is None:
            return cls([], np.zeros(sample.size, np.intp))
        table = sample.counted.table
        labels = [plain_text(option.label) for option in table.options(question)]
        return cls(labels, group_numbers(question, table).astype(np.intp))


def item_sets(
    sample: Sample, chosen: Iterable[Question | Scale | Grid], split: Split
) -> list[ItemSet]:
    """A set for each scale or grid, and another wherever the answers on offer differ."""
    reversed_ = {question for scale in sample.scales for question in scale.reverse}
    sets: dict[tuple[str, Answers], ItemSet] = {}
    for question, whole in _each_once(chosen):
        points = ordered_points(sample, question)
        name, answers = whole.name if whole else "", answers_of(points)
        is_reversed = question in (whole.reverse if isinstance(whole, Scale) else reversed_)
        found = sets.setdefault((name, answers), ItemSet(name, answers.labels, [], answers))
        found.items.append(_item(sample, question, points, is_reversed, split))
    return list(sets.values())


def _each_once(
    chosen: Iterable[Question | Scale | Grid],
) -> Iterator[tuple[Question, Scale | Grid | None]]:
    first: dict[Question, Scale | Grid | None] = {}
    for each in chosen:
        if isinstance(each, Question):
            first.setdefault(each, None)
        else:
            first |= {question: each for question in each.questions if question not in first}
    return iter(first.items())


def _item(
    sample: Sample, question: Question, points: list[Option], is_reversed: bool, split: Split
) -> Item:
    table = sample.counted.table
    places = {option.id: place for place, option in enumerate(table.options(question), 1)}
    # The last column stays empty, for a point that a shared link does not list.
    height, width = len(split.labels) + 1, len(places) + 2
    cells = split.numbers * width + group_numbers(question, table)
    chosen = np.bincount(cells, minlength=height * width).reshape(height, width)
    counts = chosen[:, [places.get(point.id, -1) for point in points]]
    everybody = _ratings(sample, counts.sum(axis=0), points)
    totals = chosen.sum(axis=0).tolist()
    missing = {
        plain_text(option.label): totals[places[option.id]]
        for option in table.options(question)
        if option.missing and totals[places[option.id]] and not sample.hides(sum(totals[1:]))
    }
    ungrouped, *sizes = counts.sum(axis=1).tolist()
    hidden = hidden_groups(sample, sizes, ungrouped)
    groups = [
        _ratings(sample, counts[place + 1], points, label)
        for place, label in enumerate(split.labels)
        if sizes[place] and place not in hidden
    ]
    return Item(question, is_reversed, everybody, missing, groups, bool(hidden))


def _ratings(
    sample: Sample, counts: NDArray[np.intp], points: list[Option], group: str | None = None
) -> Ratings:
    n, side = int(counts.sum()), len(points) // 2
    if sample.hides(n):
        return Ratings([], withheld(), withheld(), withheld(), withheld(), group)
    if not n:
        nobody = Undefined(_("Nobody gave a rating."))
        return Ratings(counts.tolist(), 0, nobody, nobody, nobody, group)
    high, low = int(counts[len(points) - side :].sum()), int(counts[:side].sum())
    mean = float(counts @ [point.code for point in points]) / n
    return Ratings(counts.tolist(), n, high / n, low / n, mean, group)
