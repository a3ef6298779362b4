"""How far pass and fail decisions can be trusted, after Livingston and Lewis (1995)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from analysis.stats.arrays import Floats
from common.undefined import Figure, Undefined

TRUE_SCORE_CELLS = 400


@dataclass(frozen=True)
class TrueScores:
    """A beta distribution of true scores from `low` to `high`, as shares of the score range."""

    alpha: float
    beta: float
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True)
class ScoreModel:
    """The test, seen as `length` equal right/wrong questions with the same reliability."""

    minimum: float
    maximum: float
    length: float
    true_scores: TrueScores

    def share(self, score: float) -> float:
        return min(max((score - self.minimum) / (self.maximum - self.minimum), 0.0), 1.0)


@dataclass(frozen=True)
class Decisions:
    """Shares of all respondents. `kappa` is consistency beyond what chance would give."""

    accuracy: float
    false_passes: float
    false_fails: float
    consistency: float
    kappa: Figure


def model_scores(
    scores: Floats, minimum: float, maximum: float, reliability: float
) -> ScoreModel | Undefined:
    """Estimate the effective test length and the distribution of true scores.

    With mean m and variance v (divisor n) of the scores as shares of their possible range, the
    length is (m(1 − m) − r·v) / (v(1 − r)), left unrounded. True scores follow the four-parameter
    beta with the moments that the binomial error model implies (Lord, 1965), or the two-parameter
    beta when that one would reach outside the range.

    Undefined when scores do not vary, lie only at the two ends, or r is not between 0 and 1.
    """
    if len(scores) < 2 or maximum <= minimum or np.ptp(scores) == 0:
        return Undefined("Everybody has the same score.")
    if not 1e-9 < reliability < 1 - 1e-9:
        return Undefined("This needs a reliability above 0 and below 1.")
    shares = (scores - minimum) / (maximum - minimum)
    mean, variance = float(shares.mean()), float(shares.var())
    length = (mean * (1 - mean) - reliability * variance) / (variance * (1 - reliability))
    if length < 1 + 1e-6:
        return Undefined("Every score is at the very top or the very bottom.")

    true_variance = reliability * variance
    size = mean * (1 - mean) / true_variance - 1
    true_scores = _four_parameter_beta(shares, length, mean, true_variance) or TrueScores(
        mean * size, (1 - mean) * size
    )
    return ScoreModel(minimum, maximum, length, true_scores)


def _four_parameter_beta(
    shares: Floats, length: float, mean: float, variance: float
) -> TrueScores | None:
    if length < 4:
        return None
    # A binomial score's factorial moments are the raw moments of its true score.
    product, raw = np.ones_like(shares), []
    for order in range(4):
        product *= (shares * length - order) / (length - order)
        raw.append(float(product.mean()))
    skew = (raw[2] - 3 * mean * raw[1] + 2 * mean**3) / variance**1.5
    kurtosis = (raw[3] - 4 * mean * raw[2] + 6 * mean**2 * raw[1] - 3 * mean**4) / variance**2
    if not skew**2 + 1 < kurtosis < 3 + 1.5 * skew**2:
        return None

    size = 6 * (kurtosis - skew**2 - 1) / (6 + 3 * skew**2 - 2 * kurtosis)
    root = ((size + 2) ** 2 * skew**2 + 16 * (size + 1)) ** 0.5
    alpha = size / 2 * (1 - (size + 2) * skew / root)
    width = variance**0.5 * root / 2
    low = mean - width * alpha / size
    if low < 0 or low + width > 1:
        return None
    return TrueScores(alpha, size - alpha, low, low + width)


def conditional_sem(model: ScoreModel, score: float) -> float:
    """The standard error at one score: range × √(p(1 − p) / (length − 1)) at share p of the range.

    This is Lord's (1955) binomial error on the effective length, which on right/wrong questions
    equals Keats's (1957) correction of it. Its square averages to the squared SEM.
    """
    share = model.share(score)
    spread = float(np.sqrt(share * (1 - share) / (model.length - 1)))
    return (model.maximum - model.minimum) * spread


def score_boundary(scores: Floats, mark: float) -> float:
    """Halfway between the highest possible failing score and the lowest possible passing one.

    With whole points and a mark of 9.8 this is 9.5. `scores` are distinct and ascending.
    """
    gaps = np.diff(scores)
    step = float(gaps[gaps > 1e-9].min(initial=1.0))
    steps_to_pass = np.ceil((mark - scores[0]) / step - 1e-6)
    return float(scores[0] + (steps_to_pass - 0.5) * step)


def judge_decisions(model: ScoreModel, mark: float, boundary: float, pass_rate: float) -> Decisions:
    """Accuracy (agreement with the true score) and consistency (with a second, parallel test).

    Somebody deserves to pass when their true score reaches `mark`, and does pass when their score
    exceeds `boundary`. As in the paper, both tables are scaled to the observed `pass_rate`. Kappa
    is undefined when everybody passes or everybody fails.
    """
    true = model.true_scores
    cut = np.clip((model.share(mark) - true.low) / (true.high - true.low), 0, 1)
    edges = np.union1d(np.linspace(0, 1, TRUE_SCORE_CELLS + 1), [cut])
    middles = (edges[:-1] + edges[1:]) / 2
    mass = np.diff(betainc(true.alpha, true.beta, edges))

    if boundary <= model.minimum:
        passes = np.ones_like(middles)
    else:
        # The binomial upper tail, in the form that allows a fractional length.
        needed = model.share(boundary) * model.length + 0.5
        true_shares = true.low + middles * (true.high - true.low)
        passes = betainc(needed, model.length - needed + 1, true_shares)

    passers, failers = (
        _scaled(mass * passes, pass_rate),
        _scaled(mass * (1 - passes), 1 - pass_rate),
    )
    false_passes, false_fails = passers[middles < cut].sum(), failers[middles >= cut].sum()
    consistency = float(passers @ passes + failers @ (1 - passes))
    second_rate = float((passers + failers) @ passes)
    chance = pass_rate * second_rate + (1 - pass_rate) * (1 - second_rate)
    return Decisions(
        accuracy=float(1 - false_passes - false_fails),
        false_passes=float(false_passes),
        false_fails=float(false_fails),
        consistency=consistency,
        kappa=(consistency - chance) / (1 - chance)
        if 0 < pass_rate < 1
        else Undefined("Everybody has the same result."),
    )


def _scaled(mass: Floats, total: float) -> Floats:
    floored = np.maximum(mass, 1e-300)
    return floored / float(floored.sum()) * total
