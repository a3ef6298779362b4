"""Which option behaves like the right answer?

A right answer is chosen more often as ability rises, and wrong answers share what is left. Each
option in turn is taken as the key, and is scored by how well that explains everybody's choices.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaln, ndtri

from analysis.stats.arrays import Floats, Integers, Mask

MIN_RESPONDENTS = 10
DEAD_SHARE = 0.05

# Beliefs held before seeing any answer: a key is rarely wrong, and now and then a question has
# nothing to do with the rest of the test, which is no fault of its key.
WRONG_KEY_PRIOR = 0.03
UNRELATED_PRIOR = 0.05
# Looking at a sound key costs a minute; missing a wrong one costs people their marks.
FLAG_ABOVE = 0.1
STRONG_ABOVE = 0.9
# With two options the whole prior doubt falls on one rival, and guessing hides much of the trend.
FLAG_ABOVE_OF_TWO = 0.2
# A curve's floor, as a share of the blind-guessing rate: a tempting distractor can hold it at 0.
FLOORS = (0, 0.5, 1)
MOST_PEOPLE_TABULATED = 60


@dataclass(frozen=True)
class OptionUse:
    """How one option was used."""

    option: int
    count: int
    share: float
    dead: bool
    # A row for each score on the other questions, rising: how many chose it, and how many answered.
    _by_score: tuple[Floats, Floats] = field(compare=False)

    @property
    def thirds(self) -> tuple[float, ...]:
        """Its share among the weakest, the middle and the strongest.

        People tied across a boundary are shared between the thirds, so row order cannot matter.
        """
        counts, sizes = self._by_score
        edges = np.arange(4)[:, None] * (sizes.sum() / 3)
        below = np.clip(edges - (sizes.cumsum() - sizes), 0, sizes) / sizes
        return tuple((np.diff(below, axis=0) @ counts / (sizes.sum() / 3)).tolist())


@dataclass(frozen=True)
class KeyReview:
    """`log_odds` weighs the `suggested` option against the key; both are None if the key stands."""

    answered: int
    options: tuple[OptionUse, ...]
    suggested: int | None
    log_odds: float | None

    @property
    def strong(self) -> bool:
        return self.log_odds is not None and bool(expit(self.log_odds) > STRONG_ABOVE)


def review_key(
    choices: Integers,
    options: Sequence[int],
    key: Collection[int],
    rest: Integers,
) -> KeyReview | None:
    """Weigh a question's key against each of its other options.

    `choices` holds option ids, 0 for a blank, and `rest` each person's whole score on the other
    questions. Blanks are ignored. Several accepted options count as one. Given that option k is
    right, P(k) = c + (1 − c)·logistic(a·z + d) at the normal score z of `rest`, and wrong answers
    split in unknown fixed shares. The curve and the shares are integrated out, which gives a Bayes
    factor (Kass and Raftery, 1995). A distractor is dead when under 5% choose it (Haladyna and
    Downing, 1993).

    None when fewer than ten answered.
    """
    counts, sizes = _tabulate(choices, options, rest)
    chosen = [int(count) for count in counts.sum(axis=0).tolist()]
    if (answered := sum(chosen)) < MIN_RESPONDENTS:
        return None
    uses = tuple(
        OptionUse(
            option=option,
            count=count,
            share=count / answered,
            dead=option not in key and count / answered < DEAD_SHARE,
            _by_score=(by_score, sizes),
        )
        for option, count, by_score in zip(options, chosen, counts.T, strict=True)
    )
    rivals = [option for option in options if option not in key]
    if len(rivals) in (0, len(options)) or len(sizes) < 2:
        return KeyReview(answered, uses, None, None)

    # The first column gathers the accepted options, and each rival has one of its own.
    columns = [0 if option in key else rivals.index(option) + 1 for option in options]
    log_odds = _log_odds(counts @ np.eye(len(rivals) + 1)[columns], sizes, answered)
    best = int(log_odds.argmax())
    if expit(log_odds[best]) <= (FLAG_ABOVE if len(options) > 2 else FLAG_ABOVE_OF_TWO):
        return KeyReview(answered, uses, None, None)
    return KeyReview(answered, uses, rivals[best], float(log_odds[best]))


def _tabulate(choices: Integers, options: Sequence[int], rest: Integers) -> tuple[Floats, Floats]:
    """Counts by option for each rest score that somebody has, and how many have that score."""
    width = max(int(choices.max(initial=0)), *options, 0) + 1
    bands = int(rest.max(initial=0)) + 1
    cells = rest * np.int32(width) + choices
    table = np.bincount(cells, minlength=bands * width).reshape(bands, width)
    counts = table.take(options, axis=1).astype(np.float64)
    sizes = counts @ np.ones(len(options))
    used = sizes.nonzero()[0]
    return counts.take(used, axis=0), sizes.take(used)


def _log_odds(counts: Floats, sizes: Floats, people: int) -> Floats:
    """Posterior log odds of each later column being right, against the first, which is the key."""
    chosen, width = counts.sum(axis=0), counts.shape[1]
    # Twice each score's middle rank, which is a whole number.
    ranks = 2 * sizes.cumsum() - sizes
    ability = ndtri(ranks / (2 * people))
    if (outdone := _outdone_by_key(counts, chosen, ability)).all():
        return np.full(width - 1, -np.inf)
    if people <= MOST_PEOPLE_TABULATED:
        right, wrong = (logs[ranks.astype(np.intp)] for logs in _log_chances_by_rank(people, width))
    else:
        right, wrong = _log_chances(ability, width)
    by_curve = counts.T @ (right - wrong) + (sizes @ wrong + _curves().log_prior)
    peak = by_curve.max(axis=1)
    as_key = peak + np.log(np.exp(by_curve - peak[:, None]).sum(axis=1))
    as_key += _log_any_split(chosen[_all_but_one(width)], 3)

    key_stands = np.logaddexp(
        math.log(1 - WRONG_KEY_PRIOR - UNRELATED_PRIOR) + as_key[0],
        math.log(UNRELATED_PRIOR) + _log_any_split(chosen, 4),
    )
    log_odds: Floats = math.log(WRONG_KEY_PRIOR / (width - 1)) - key_stands + as_key[1:]
    log_odds[outdone] = -np.inf
    return log_odds


def _outdone_by_key(counts: Floats, chosen: Floats, ability: Floats) -> Mask:
    """Rivals whose choosers are weaker than the key's, by over one standard error.

    On a hard question a tempting wrong answer can be popular and rise with ability too.
    """
    per_person = 1 / np.maximum(chosen, 1e-9)
    mean = ability @ counts * per_person
    outdone: Mask = mean[0] - mean[1:] > np.sqrt(per_person[0] + per_person[1:])
    return outdone


def _log_chances(ability: Floats, width: int) -> tuple[Floats, Floats]:
    """Of a right and of a wrong answer, with a row for each ability and a column for each curve."""
    slope, intercept, floor, _log_prior = _curves()
    guess, odds = floor / width, np.exp(ability[:, None, None] * slope + intercept)
    log_total = np.log(1 + odds)
    right, wrong = np.log(guess + odds) - log_total, np.log1p(-guess) - log_total
    return right.reshape(len(ability), -1), wrong.reshape(len(ability), -1)


@lru_cache(maxsize=32)
def _log_chances_by_rank(people: int, width: int) -> tuple[Floats, Floats]:
    """In a class, all the questions of a test share the same few ranks."""
    return _log_chances(ndtri(np.arange(2 * people).clip(1) / (2 * people)), width)


@lru_cache(maxsize=32)
def _all_but_one(width: int) -> Integers:
    """A row for each column, which lists the others."""
    return np.nonzero(~np.eye(width, dtype=bool))[1].reshape(width, -1)


def _log_any_split(chosen: Floats, in_play: int) -> Floats:
    """Log probability of each row of choices, when the split between the options is unknown.

    Up to `in_play` options, every split is equally likely. Of a longer list people use only a few,
    so the Dirichlet prior keeps that total weight.
    """
    weight = min(in_play, chosen.shape[-1])
    each = weight / chosen.shape[-1]
    constant = math.lgamma(weight) - chosen.shape[-1] * math.lgamma(each)
    spread = gammaln(chosen + each).sum(axis=-1) - gammaln(weight + chosen.sum(axis=-1))
    return np.asarray(constant + spread)


class _Curves(NamedTuple):
    slope: Floats
    intercept: Floats
    floor: Floats  # A column, so that each floor goes with every slope and intercept.
    log_prior: Floats  # Of each curve, at one floor after another.


@cache
def _curves() -> _Curves:
    """The curves that a right answer may follow, from very hard to very easy."""
    grid = np.meshgrid(np.geomspace(0.3, 3, 6), np.linspace(-4.5, 5, 20))
    slope, intercept = (axis.ravel() for axis in grid)
    weight = np.exp(-0.5 * (np.log(slope) / 0.6) ** 2 - 0.5 * ((intercept - 0.3) / 1.6) ** 2)
    log_prior = np.tile(np.log(weight / weight.sum() / len(FLOORS)), len(FLOORS))
    return _Curves(slope, intercept, np.array(FLOORS)[:, None], log_prior)
