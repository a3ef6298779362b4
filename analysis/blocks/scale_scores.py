from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options, Urgency
from analysis.reliability.ratings import usual_ratings, why_unjudged
from analysis.reliability.wording import BADGE_LOOKS, coefficient
from analysis.samples.measures import Measure
from analysis.samples.privacy import withheld
from analysis.samples.sample import Sample, UnavailableError
from analysis.stats.group_means import compare_means
from analysis.stats.reliability import badge, cronbach_alpha
from analysis.totals import limit_figures, require_respondents
from common.direction import isolated
from common.undefined import Figure, Undefined
from grading.scales import scale_ends
from surveys.models import Scale


@dataclass(frozen=True)
class Row:
    scale: Scale
    items: int
    ends: tuple[float, float] | None
    respondents: Figure
    mean: Figure
    sd: Figure
    lower: Figure
    upper: Figure
    alpha: Figure
    label: str | None
    alpha_from_pairs: bool


@blocks.register
class ScaleScores(Block):
    key = "scale-scores"
    position = 125
    category = Category.AGREEMENT
    title = gettext_lazy("Scale Scores")
    description = gettext_lazy("The mean, spread and reliability of each named scale.")

    def why_unavailable(self, sample: Sample) -> str | None:
        return None if sample.scales else _("Define a scale on the Questions tab first.")

    def compute(self, sample: Sample, options: Options) -> Data:
        require_respondents(sample)
        rows = [_row(sample, scale) for scale in sample.scales]
        figures = (figure for row in rows for figure in (row.mean, row.alpha))
        notes = [sample.attempts_note(first=False)]
        notes += [figure.reason for figure in figures if isinstance(figure, Undefined)]
        notes += [_why_no_verdict(sample, scale) for scale in sample.scales]
        if paired := [isolated(row.scale.name) for row in rows if row.alpha_from_pairs]:
            message = _(
                "Most people did not rate every question in %(scales)s, so alpha there uses all"
                " available pairs of answers."
            )
            notes.append(message % {"scales": get_text_list(list(paired), _("and"))})
        return {"scales": rows, "notes": list(dict.fromkeys(filter(None, notes)))}

    def present(self, data: Data) -> dict[str, Any]:
        rows = data["scales"]
        return {"rows": [(row, coefficient(row.alpha), BADGE_LOOKS.get(row.label)) for row in rows]}

    def findings(self, data: Data) -> list[Finding]:
        judged = [row for row in data["scales"] if row.label]
        weak = [row for row in judged if row.label == "Questionable"]
        doubt = _("Read the scores on %(scales)s with care: the questions agree too little.")
        trust = _("The scores on %(scales)s are reliable enough to compare groups by.")
        return [
            Finding(
                message % {"scales": get_text_list([*map(_with_alpha, rows)], _("and"))}, urgency
            )
            for rows, message, urgency in (
                (weak, doubt, Urgency.REVIEW),
                ([row for row in judged if row not in weak], trust, Urgency.INFORM),
            )
            if rows
        ]


def _why_no_verdict(sample: Sample, scale: Scale) -> str:
    if reason := why_unjudged(sample, scale.questions):
        return reason
    if set(sample.filtered_questions).isdisjoint(scale.questions):
        return ""
    message = _("People were chosen by an answer in %(name)s, which distorts its alpha.")
    return message % {"name": isolated(scale.name)}


def _with_alpha(row: Row) -> str:
    words = {"name": isolated(row.scale.name), "alpha": coefficient(row.alpha, 2)}
    return _("%(name)s (alpha %(alpha)s)") % words


def _row(sample: Sample, scale: Scale) -> Row:
    alpha, from_pairs = _alpha(sample, scale)
    label = None if _why_no_verdict(sample, scale) else badge(alpha)
    n, mean, sd, lower, upper = _summary(sample, scale)
    size, ends = len(scale.questions), scale_ends(scale)
    return Row(scale, size, ends, n, mean, sd, lower, upper, alpha, label, from_pairs)


def _summary(sample: Sample, scale: Scale) -> list[Figure]:
    try:
        scores = Measure(scale).values(sample.counted)
    except UnavailableError as why:
        return [Undefined(str(why))] * 5
    (everybody,) = compare_means(scores, np.ones(len(scores), np.int16), 1).groups
    if sample.hides(everybody.n):
        return [withheld()] * 5
    return [everybody.n, everybody.mean, everybody.sd, *limit_figures(everybody.interval)]


def _alpha(sample: Sample, scale: Scale) -> tuple[Figure, bool]:
    """And whether it is from all available pairs."""
    if len(scale.questions) < 2:
        message = _("%(name)s has only one question left, so it has no alpha.")
        return Undefined(message % {"name": isolated(scale.name)}), False
    try:
        summary, from_pairs = usual_ratings(sample, scale)
    except UnavailableError as why:
        return Undefined(str(why)), False
    return cronbach_alpha(summary), from_pairs
