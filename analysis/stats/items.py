"""How each item relates to the rest of its test or scale."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from analysis.stats.moments import NEGLIGIBLE, Moments
from analysis.stats.reliability import TOO_FEW_RESPONDENTS, from_variances
from common.undefined import Figure, Undefined

GOOD, FAIR = 0.3, 0.2
VERY_EASY = 0.9
TOO_FEW_TO_JUDGE = 10
TOO_FEW_MISSES = 5

CONSTANT_ITEM = Undefined("Everybody has the same score on this question.")
CONSTANT_REST = Undefined("Everybody has the same total on the other questions.")
ONE_LEFT = Undefined("Only one question would be left.")


@dataclass(frozen=True)
class ItemStatistics:
    mean: float
    sd: Figure
    item_total: Figure
    alpha_if_deleted: Figure


class Verdict(StrEnum):
    GOOD = "good"
    FAIR = "fair"
    EASY = "easy"
    UNCLEAR = "unclear"
    WEAK = "weak"
    REVERSED = "reversed"
    CONSTANT = "constant"


def item_statistics(summary: Moments) -> list[ItemStatistics]:
    """Each item's mean, sample SD, corrected item-total correlation and alpha if deleted.

    The correlation is Pearson's r between the item and the total of the other items; it is
    undefined when either is constant.
    """
    if summary.respondents < 2:
        none = TOO_FEW_RESPONDENTS
        return [ItemStatistics(float(mean), none, none, none) for mean in summary.means]
    others, all_variances = summary.items - 1, float(summary.variances.sum())
    total_variance = summary.total_variance
    statistics = []
    for mean, variance, with_total in zip(
        summary.means.tolist(),
        summary.variances.tolist(),
        summary.covariance.sum(axis=0).tolist(),
        strict=True,
    ):
        rest_variance = total_variance - 2 * with_total + variance
        item_total: Figure = CONSTANT_REST
        without: Figure = CONSTANT_REST
        if others and rest_variance > NEGLIGIBLE * all_variances:
            if variance:
                r = (with_total - variance) / math.sqrt(variance * rest_variance)
                item_total = max(-1.0, min(1.0, r))
            if others > 1:
                without = from_variances(others, all_variances - variance, rest_variance)
        statistics.append(
            ItemStatistics(
                mean=mean,
                sd=math.sqrt(variance),
                item_total=item_total if variance else CONSTANT_ITEM,
                alpha_if_deleted=without if others > 1 else ONE_LEFT,
            )
        )
    return statistics


def verdict(item_total: Figure, respondents: int, difficulty: float = 0.5) -> Verdict:
    """Judge a corrected item-total correlation as shown (2 decimals), allowing for chance.

    Reversed: below 0 by 1.645 standard errors (1 / √(n − 1)), or below −0.8. Weak: under 0.2,
    with the whole 95% interval (Fisher's z) under 0.3. An item that 90% get right cannot
    correlate much, so it is easy, not weak; if fewer than five missed it, its correlation says only
    who they were, and is ignored. Below ten respondents, all but reversed is unclear.
    """
    if isinstance(item_total, Undefined):
        return Verdict.CONSTANT if item_total == CONSTANT_ITEM else Verdict.UNCLEAR
    is_easy = difficulty >= VERY_EASY
    if is_easy and round(respondents * (1 - difficulty), 9) < TOO_FEW_MISSES:
        return Verdict.EASY
    if item_total < -min(0.8, 1.645 / math.sqrt(respondents - 1)):
        return Verdict.REVERSED
    if respondents < TOO_FEW_TO_JUDGE:
        return Verdict.UNCLEAR
    shown = round(item_total, 2)
    if shown >= FAIR:
        return Verdict.GOOD if shown >= GOOD else Verdict.FAIR
    if is_easy:
        return Verdict.EASY
    shortfall = math.atanh(GOOD) - math.atanh(item_total)
    clear = shortfall * math.sqrt(respondents - 3) > 1.96
    return Verdict.WEAK if clear else Verdict.UNCLEAR


def looking_reversed(summary: Moments) -> list[int]:
    """The items that run against the majority on the first principal component.

    Item-total correlations alone mislead here: two reversed items of five pull every one of them
    towards 0. An item is named only if, turned round, it clearly goes with the others.
    """
    varying = np.flatnonzero(summary.variances)
    if len(varying) < 2:
        return []
    loadings = np.linalg.eigh(summary.standardised().covariance)[1][:, -1]
    signs = np.sign(loadings)
    majority = np.sign(signs.sum()) or signs[0]
    against: list[int] = varying[signs == -majority].tolist()
    turned = item_statistics(summary.reversing(against))
    return [
        position
        for position in against
        if isinstance(r := turned[position].item_total, float)
        and r >= FAIR
        and verdict(-r, summary.respondents) == Verdict.REVERSED
    ]
