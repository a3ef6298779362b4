"""Each pair of measures: its correlation, and what can be said of it."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from analysis.samples.measures import Measure
from analysis.samples.sample import Sample
from analysis.stats.correlations import FEWEST_PEOPLE, correlate
from analysis.stats.estimate import Interval
from analysis.stats.significance import SIGNIFICANCE, holm
from common.undefined import Figure, Undefined
from surveys.models import Question

TOO_FEW = Undefined("Too few people have both values.")
CONSTANT = Undefined("One of the two is the same for everybody who has both.")


@dataclass
class Pair:
    """`overlaps` if one question counts in both. `p_holm` allows for the other pairs, and is None
    where the pair overlaps or the filter distorts it.
    """

    first: Measure
    second: Measure
    respondents: int | None
    overlaps: bool
    r: Figure
    interval: Interval | None = None
    p: float | None = None
    p_holm: float | None = None

    @property
    def is_clear(self) -> bool:
        return self.p_holm is not None and self.p_holm < SIGNIFICANCE

    @property
    def size(self) -> float:
        return 0 if isinstance(self.r, Undefined) else abs(self.r)


def pairs_of(sample: Sample, measures: list[Measure], unjudged: list[Measure]) -> list[Pair]:
    found = correlate(np.array([measure.values(sample.counted) for measure in measures]).T)
    table = np.stack([found.people, found.r, found.lower, found.upper, found.p], axis=2).tolist()
    parts = [{question.pk for question in made_of(sample, measure)} for measure in measures]
    is_judged = [measure not in unjudged for measure in measures]
    pairs: list[Pair] = []
    tested = {}
    for i, j in combinations(range(len(measures)), 2):
        people, r, lower, upper, p = table[i][j]
        pair = Pair(measures[i], measures[j], int(people), bool(parts[i] & parts[j]), r)
        if sample.hides(people):
            pair.respondents, pair.r = None, TOO_FEW
        elif np.isnan(r):
            pair.r = TOO_FEW if people < FEWEST_PEOPLE else CONSTANT
        else:
            pair.interval, pair.p = Interval(lower, upper), p
            if is_judged[i] and is_judged[j] and not pair.overlaps:
                tested[len(pairs)] = p
        pairs.append(pair)
    for place, adjusted in zip(tested, holm(list(tested.values())), strict=True):
        pairs[place].p_holm = adjusted
    return pairs


def made_of(sample: Sample, measure: Measure) -> list[Question]:
    if measure.is_total:
        return [question for question in sample.questions if question.is_scored]
    return list(measure.questions)
