"""Correlations in plain words."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from analysis.blocks.correlations.pairs import Pair
from analysis.formatting import fixed, number
from analysis.stats.estimate import limits
from common.direction import isolated

# Cohen's (1988) small, medium and large.
STRENGTHS = (0.1, 0.3, 0.5)
FEW_PEOPLE = 100


def shown(pair: Pair) -> str:
    """Its r, never rounded across a limit of strength."""
    size = fixed(pair.size, 2, STRENGTHS)
    return fixed(pair.r).removesuffix(fixed(pair.size)) + size if pair.interval else fixed(None)


def headline(pairs: list[Pair]) -> str:
    tested = sum(pair.p_holm is not None for pair in pairs)
    if not tested:
        return ""
    if not (clear := sum(pair.is_clear for pair in pairs)):
        return _("No link is clear enough to rule out chance.")
    if tested == 1:
        return _("The link is beyond chance.")
    return ngettext(
        "%(clear)s of %(tested)s pairs is linked beyond chance.",
        "%(clear)s of %(tested)s pairs are linked beyond chance.",
        clear,
    ) % {"clear": number(clear), "tested": number(tested)}


def describe(pair: Pair) -> str:
    lower, upper = limits(pair.interval)
    if (lower or 0) > 0:
        direction = _("People who are higher on %(first)s tend to be higher on %(second)s.")
    else:
        direction = _("People who are higher on %(first)s tend to be lower on %(second)s.")
    strength = (
        _("The link is too weak to matter (%(figures)s)."),
        _("The link is weak (%(figures)s)."),
        _("The link is moderate (%(figures)s)."),
        _("The link is strong (%(figures)s)."),
    )[sum(pair.size >= limit for limit in STRENGTHS)]
    figures = _("r = %(r)s, 95%% interval %(lower)s to %(upper)s")
    return f"{direction} {strength}" % {
        "first": isolated(pair.first.name),
        "second": isolated(pair.second.name),
        "figures": figures % {"r": shown(pair), "lower": fixed(lower), "upper": fixed(upper)},
    }


def caution(pairs: list[Pair]) -> str:
    fewest = min((pair.respondents or 0 for pair in pairs if pair.interval), default=FEW_PEOPLE)
    if fewest >= FEW_PEOPLE:
        return ""
    return _(
        "With as few as %(people)d people, a correlation is rough and a real link can be missed."
        " Go by the intervals."
    ) % {"people": fewest}
