from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options, Urgency
from analysis.blocks.item_analysis.choices import (
    Choice,
    Part,
    choices,
    choices_chart,
    parts,
    why_hidden,
)
from analysis.charts import Axis, Bar, Bars, Point, Scatter, Zone
from analysis.formatting import fixed, number, percent, signed
from analysis.naming import listed
from analysis.reliability.item_verdicts import WORDS, alpha_gain, graded_verdict
from analysis.reliability.scored_test import ScoredTest, alpha_notes, blank_notes, why_withheld
from analysis.reliability.wording import coefficient
from analysis.samples.sample import Sample
from analysis.stats.items import FAIR, TOO_FEW_TO_JUDGE
from analysis.stats.reliability import cronbach_alpha
from common.undefined import Figure, Undefined
from surveys.models import Question

# Below this, chance moves a correlation by more than the gap between two verdicts.
FEW_RESPONDENTS = 100
MOST_LISTED = 5


@dataclass(frozen=True)
class Item:
    question: Question
    difficulty: float
    item_total: Figure
    upper_lower: Figure
    alpha_if_deleted: Figure
    alpha_gain: float | None
    blanks: int
    verdict: str | None
    advice: str | None
    options: list[Choice]
    parts: list[Part]


@blocks.register
class ItemAnalysis(Block):
    key = "item-analysis"
    position = 30
    category = Category.QUIZ
    title = gettext_lazy("Item Analysis")
    description = gettext_lazy(
        "Each question’s difficulty and discrimination, who chose each option, and which questions"
        " drag reliability down."
    )

    def compute(self, sample: Sample, options: Options) -> Data:
        test, withheld = ScoredTest.of(sample), why_withheld(sample)
        summary = test.summary
        items = [item_at(sample, test, place, not withheld) for place in range(summary.items)]
        review = [item for item in items if item.verdict and WORDS[item.verdict].needs_review]
        review.sort(key=lambda item: (WORDS[item.verdict or ""].tone != "bad", -_gain(item)))
        data = {
            "alpha": test.headline.alpha,
            "respondents": summary.respondents,
            "group_size": test.groups.size,
            "notes": alpha_notes(sample, test.items) + blank_notes(sample),
            "withheld": withheld,
            "review": [item.question for item in review],
            "items": items,
        }
        if withheld:
            return data
        return data | {
            "summary": _summary(test, [item.question for item in review]),
            "uncertainty": _uncertainty(summary.respondents),
        }

    def present(self, data: Data) -> dict[str, Any]:
        items: list[Item] = data["items"]
        rows = {
            item.question: {
                "item": item,
                "words": WORDS.get(item.verdict or ""),
                "alpha_if_deleted": coefficient(item.alpha_if_deleted),
                "chart": partial(choices_chart, item.question.name, item.options),
            }
            for item in items
        }
        return {
            "rows": list(rows.values()),
            "review": [rows[question] for question in data["review"][:MOST_LISTED]],
            "more_to_review": len(data["review"][MOST_LISTED:]),
            "alpha": coefficient(data["alpha"]),
            "plot": _plot(items, judged=not data["withheld"]),
            "drag": _drag(items),
        }

    def findings(self, data: Data) -> list[Finding]:
        return [Finding(data["summary"], Urgency.REVIEW)] if data["review"] else []


def item_at(sample: Sample, test: ScoredTest, place: int, judged: bool) -> Item:
    question, statistics = test.items.questions[place], test.statistics[place]
    difficulty = float(test.credit.difficulty[place])
    judgement = test.verdicts[place] if judged else None
    verdict = graded_verdict(question, judgement, difficulty) if judgement else None
    answered = test.items.answered[:, place]
    gain = alpha_gain(test.headline.alpha, statistics.alpha_if_deleted)
    decisions = question.kind.decisions(question, sample.first.table)
    return Item(
        question=question,
        difficulty=difficulty,
        item_total=statistics.item_total,
        upper_lower=why_hidden(sample, test) or float(test.credit.index[place]),
        alpha_if_deleted=statistics.alpha_if_deleted,
        alpha_gain=gain if verdict else None,
        blanks=len(answered) - int(np.count_nonzero(answered)),
        verdict=verdict,
        advice=str(WORDS[verdict].advice) if verdict else None,
        options=choices(sample, test, place, decisions),
        parts=parts(sample, test, place, decisions),
    )


def _gain(item: Item) -> float:
    return item.alpha_gain or 0


def _summary(test: ScoredTest, review: list[Question]) -> str:
    alpha = test.headline.alpha
    if not review:
        if isinstance(alpha, Undefined):
            return _("The questions cannot be judged. %(reason)s") % {"reason": alpha.reason}
        if test.summary.respondents < TOO_FEW_TO_JUDGE:
            return _("There are too few respondents to say which questions drag reliability down.")
        return _("No question clearly drags reliability down.")
    kept = [place for place, q in enumerate(test.items.questions) if q not in review]
    without = cronbach_alpha(test.summary.of_items(kept))
    words = {"names": listed(review), "alpha": coefficient(alpha), "without": coefficient(without)}
    if not alpha_gain(alpha, without):
        return _("Review %(names)s.") % words
    message = ngettext(
        "%(names)s drags reliability down: without it, alpha would rise from %(alpha)s to"
        " %(without)s.",
        "%(names)s drag reliability down: without them, alpha would rise from %(alpha)s to"
        " %(without)s.",
        len(review),
    )
    return message % words


def _uncertainty(respondents: int) -> str:
    if respondents >= FEW_RESPONDENTS:
        return ""
    return _(
        "With %(n)s respondents, chance alone can move a correlation by %(margin)s either way."
        " Only clear cases are flagged. Take these verdicts as hints, and reread a question before"
        " you drop it."
    ) % {"n": number(respondents), "margin": fixed(min(1, 1.96 / (respondents - 1) ** 0.5), 1)}


def _plot(items: list[Item], *, judged: bool) -> Scatter:
    points = []
    for item in items:
        words = WORDS.get(item.verdict or "")
        tone = words.tone if words and words.needs_review else ""
        points.append(Point(item.difficulty, item.item_total, item.question.name, tone))
    correlations = [item.item_total for item in items if isinstance(item.item_total, float)]
    zones = [Zone(_("Separates little"), "warn", y=(0, FAIR))]
    if negative := min(correlations, default=0) < 0:
        zones.append(Zone(_("Runs against the test"), "bad", y=(-1, 0)))
    return Scatter(
        _("Difficulty against discrimination"),
        points,
        Axis(_("Difficulty: share of credit earned (hard to easy)"), 0, 1, percent),
        Axis(
            _("Discrimination: item-total correlation"),
            low=None if negative else 0,
            high=None if max(correlations, default=0) > 0.5 else 0.5,
        ),
        zones if judged else [],
    )


def _drag(items: list[Item]) -> Bars | None:
    dragging = sorted(filter(_gain, items), key=_gain, reverse=True)[:MOST_LISTED]
    bars = []
    for item in dragging:
        words = WORDS[item.verdict or ""]
        tone = words.tone if words.needs_review else "muted"
        bars.append(Bar(item.question.name, item.alpha_gain, signed(item.alpha_gain, 3), tone))
    # A fixed least length keeps a gain of 0.001 from filling the bar.
    return Bars(_("Rise in alpha without the question"), bars, high=0.03) if bars else None
