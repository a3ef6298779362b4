"""A reliability coefficient as people see it: its digits, its badge and what it means."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from analysis.charts import Band, Gauge
from analysis.formatting import Shown, fixed, number
from analysis.stats.estimate import Interval
from analysis.stats.items import TOO_FEW_TO_JUDGE
from analysis.stats.reliability import BADGES, badge
from common.undefined import Figure, Undefined

# Below this, over half of the variance of the totals is error.
MOSTLY_NOISE = 0.5
# The thresholds of the badges, and of the advice for a test that is meant to separate people.
THRESHOLDS = (0, 0.3, MOSTLY_NOISE, BADGES["Acceptable"], BADGES["Good"], BADGES["Excellent"])

BADGE_LOOKS = {
    "Questionable": (gettext_lazy("Questionable"), "bad"),
    "Acceptable": (gettext_lazy("Acceptable"), "info"),
    "Good": (gettext_lazy("Good"), "good"),
    "Excellent": (gettext_lazy("Excellent"), "good"),
}
MEANINGS = {
    "Questionable": gettext_lazy(
        "The scores are usable for groups, but take care over high-stakes decisions on individuals."
    ),
    "Acceptable": gettext_lazy(
        "The scores are consistent enough for everyday use. Back up a close, high-stakes decision"
        " on an individual with other evidence."
    ),
    "Good": gettext_lazy("The scores are consistent enough for most decisions on individuals."),
    "Excellent": gettext_lazy(
        "The scores are consistent enough for high-stakes decisions on individuals."
    ),
}


def coefficient(value: Shown, places: int = 3) -> str:
    """Never rounded across a threshold, so that it cannot contradict the words beside it."""
    return fixed(value, places, THRESHOLDS)


def meaning(alpha: Figure) -> str:
    if isinstance(alpha, Undefined):
        return _("Alpha cannot be computed. %(reason)s") % {"reason": alpha.reason}
    if alpha < 0:
        return _(
            "Alpha is below zero: people who score well on some questions tend to score badly on"
            " others, so the total is not a consistent measure. A wrong key, a reversed question"
            " or a very small group is the usual cause."
        )
    if alpha < MOSTLY_NOISE:
        return _(
            "The differences between totals are mostly noise: similar questions would put these"
            " people in a very different order. Do not rank or compare people by them."
        )
    return str(MEANINGS[badge(alpha) or ""])


def is_rough(interval: Interval | Undefined) -> bool:
    return isinstance(interval, Undefined) or interval.upper - interval.lower > 0.2


def uncertainty(interval: Interval | Undefined, respondents: int) -> str:
    """How far alpha itself can be trusted."""
    if isinstance(interval, Undefined):
        return ""
    if respondents < TOO_FEW_TO_JUDGE:
        message = _("With only %(n)s respondents this is a very rough estimate, largely chance.")
    elif is_rough(interval):
        message = _(
            "With only %(n)s respondents this is a rough estimate: alpha could be anywhere from"
            " %(low)s to %(high)s (95%% interval)."
        )
    else:
        message = _("With %(n)s respondents, alpha’s 95%% interval is %(low)s to %(high)s.")
    low, high = coefficient(interval.lower, 2), coefficient(interval.upper, 2)
    return message % {"n": number(respondents), "low": low, "high": high}


def badge_bands() -> list[Band]:
    tones = {"Questionable": "bad", "Acceptable": "1", "Good": "good", "Excellent": "good"}
    edges = [max(0, BADGES[label]) for label in tones] + [1]
    return [
        Band(low, high, str(BADGE_LOOKS[label][0]), tone)
        for (label, tone), low, high in zip(tones.items(), edges, edges[1:], strict=False)
    ]


def headline_context(
    alpha: Figure, interval: Interval | Undefined, label: str | None
) -> dict[str, object]:
    """For templates/analysis/reliability/. Without a label there is no verdict."""
    context: dict[str, object] = {"alpha": coefficient(alpha)}
    if label:
        context["badge"], context["tone"] = BADGE_LOOKS[label]
    if label and isinstance(interval, Interval):
        context["gauge"] = Gauge(
            _("Cronbach’s alpha"),
            alpha,
            badge_bands(),
            interval.lower,
            interval.upper,
            text=coefficient(alpha),
        )
    return context
