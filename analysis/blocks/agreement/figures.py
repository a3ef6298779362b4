"""Every agreement figure for a panel of raters, and which of them to lead with."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from django.utils.translation import gettext as _

from analysis.blocks.agreement.panel import Doubt, Panel
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP
from analysis.stats.crosstab import cross_count
from analysis.stats.estimate import Estimate, Interval
from analysis.stats.harshness import Leaning, leanings
from analysis.stats.icc import Icc, intraclass_correlations
from analysis.stats.kappa import WEIGHTINGS, Kappa, cohen_kappa
from analysis.stats.many_raters import (
    Level,
    complete_entries,
    fleiss_kappa,
    gwet_ac1,
    krippendorff_alpha,
    mean_gap,
    ratings_per_entry,
    raw_agreement,
)
from common.text import folded
from common.undefined import Figure, Undefined

End = Literal["first", "last"]

DISPUTES_LISTED = 100
POINTS_PLOTTED = 300
_WORST = {"poor", "fail", "failed", "bad", "weak", "unsatisfactory", "inadequate", "unacceptable"}
_BEST = {"excellent", "pass", "passed", "good", "strong", "outstanding", "exemplary", "distinction"}


@dataclass(frozen=True)
class Lead:
    """The coefficient that suits the data, by its key in `coefficients`."""

    key: str
    value: Figure
    interval: Interval | Undefined | None = None


@dataclass(frozen=True)
class Dispute:
    number: int
    ratings: list[str]
    name: str = ""


@dataclass(frozen=True)
class Agreement:
    """A figure that does not apply to this kind of ratings is None, or absent from its dict."""

    raters: list[str]
    level: Level
    categories: list[str]
    order_doubt: Doubt | None
    is_numeric: bool
    best: End | None
    entries: int
    complete_entries: int
    left_out: int
    lead: Lead
    observed: Figure
    chance: Figure | None
    unanimous: Figure
    mean_gap: Figure | None
    # On a shared link, a small count is None.
    table: list[list[int | None]] | None
    usage: list[list[int]] | None
    points: list[tuple[float, float]]
    cohen: dict[str, Kappa | Undefined]
    fleiss_kappa: Figure | None
    fleiss_kappa_all_ratings: Figure | None
    krippendorff_alpha: dict[str, Figure]
    gwet_ac1: Estimate | Undefined | None
    icc: dict[str, Icc] | Undefined | None
    leanings: list[Leaning | Undefined]
    disputed: int
    disputes: list[Dispute]


def assess(panel: Panel, best: End | None = None) -> Agreement:
    """`best` says which end of the categories is the good one, where the labels do not."""
    ratings, k = panel.ratings, len(panel.categories)
    raw, given = raw_agreement(ratings), ratings_per_entry(ratings)
    positions = panel.positions() if k else None
    unordered = _why_unordered(panel.doubt)

    table, cohen = None, {}
    if positions is not None and len(panel.raters) == 2:
        table = cross_count(positions[:, 0], positions[:, 1], (k, k))
        for weighting in WEIGHTINGS:
            barred = unordered if weighting != "unweighted" else None
            cohen[str(weighting)] = barred or cohen_kappa(table, weighting)
    plain = cohen.get("unweighted")

    levels: list[Level] = ["nominal"] if k or panel.level == "nominal" else []
    levels += ["ordinal", "interval"]
    alphas = {
        str(level): (unordered if level != "nominal" else None)
        or krippendorff_alpha(ratings, level)
        for level in levels
    }
    is_gappy = raw.complete < np.count_nonzero(given)
    disputed, disputes = _disputes(panel)
    found = Agreement(
        raters=panel.raters,
        level=panel.level,
        categories=panel.categories,
        order_doubt=panel.doubt,
        is_numeric=panel.is_numeric,
        best=None if unordered else best or _best_end(panel),
        entries=raw.paired,
        complete_entries=raw.complete,
        left_out=int((given == 1).sum()),
        lead=Lead(f"krippendorff_{panel.level}", alphas[panel.level]),
        observed=raw.pairwise,
        chance=plain.chance if isinstance(plain, Kappa) else plain,
        unanimous=raw.unanimous,
        mean_gap=mean_gap(ratings) if panel.level == "interval" else None,
        table=None if table is None else table.tolist(),
        usage=None
        if positions is None
        else [np.bincount(own, minlength=k + 1)[1:].tolist() for own in positions[given > 1].T],
        points=_points(panel),
        cohen=cohen,
        fleiss_kappa=fleiss_kappa(complete_entries(ratings)) if k else None,
        fleiss_kappa_all_ratings=fleiss_kappa(ratings) if k and is_gappy else None,
        krippendorff_alpha=alphas,
        gwet_ac1=gwet_ac1(ratings, k) if k else None,
        icc=intraclass_correlations(ratings) if _has_amounts(panel) else None,
        leanings=[] if unordered else leanings(ratings),
        disputed=disputed,
        disputes=disputes,
    )
    return replace(found, lead=_better_lead(found) or found.lead)


def for_sharing(found: Agreement) -> Agreement:
    """Without single entries, and without counts that are small enough to point at one."""

    def safe(count: int | None) -> int | None:
        return None if count and count < SMALLEST_PUBLIC_GROUP else count

    table = [list(map(safe, row)) for row in found.table or []]
    has_rare = any(safe(count) is None for row in found.usage or [] for count in row)
    # A rare mark, or the highest or lowest one, could identify a person.
    is_telling = found.is_numeric and (has_rare or any(None in row for row in table))
    few = Undefined(_("Figures for so few entries are not shared."))
    enough = found.complete_entries >= SMALLEST_PUBLIC_GROUP
    return replace(
        found,
        categories=[] if is_telling else found.categories,
        table=None if is_telling else table or None,
        usage=None if is_telling or has_rare else found.usage,
        points=[],
        disputes=[],
        icc=found.icc if enough or found.icc is None else few,
        leanings=[
            few if isinstance(each, Leaning) and each.entries < SMALLEST_PUBLIC_GROUP else each
            for each in found.leanings
        ],
    )


def _has_amounts(panel: Panel) -> bool:
    return panel.level == "interval" or (panel.is_numeric and panel.level == "ordinal")


def _better_lead(found: Agreement) -> Lead | None:
    """Krippendorff's alpha fits any data. Where no rating is missing, better-known figures do."""
    if found.complete_entries < found.entries:
        return None
    if found.level == "interval":
        icc = found.icc["ICC2"] if isinstance(found.icc, dict) else None
        return Lead("ICC2", icc.value, icc.interval) if icc else None
    if found.cohen:
        weighting = "quadratic" if found.level == "ordinal" else "unweighted"
        kappa = found.cohen[weighting]
        if isinstance(kappa, Undefined):
            return Lead(weighting, kappa)
        return Lead(weighting, kappa.value, kappa.interval)
    if found.level == "nominal" and found.fleiss_kappa is not None:
        return Lead("fleiss", found.fleiss_kappa)
    return None


def _why_unordered(doubt: Doubt | None) -> Undefined | None:
    reasons = {
        Doubt.GUESSED: _(
            "The import guessed the order of the options, and nobody has confirmed it."
        ),
        Doubt.CONFLICTING: _("The raters’ options do not follow one order."),
        Doubt.RETIRED: _("Some ratings use a removed option, which has no place in the order."),
    }
    return Undefined(reasons[doubt]) if doubt else None


def _best_end(panel: Panel) -> End | None:
    if panel.is_numeric:
        return "last"

    def merit(label: str) -> int:
        word = folded(label).removeprefix("very ")
        return (word in _BEST) - (word in _WORST)

    first, last = merit(panel.categories[0]), merit(panel.categories[-1])
    return None if first == last else "first" if first > last else "last"


def _points(panel: Panel) -> list[tuple[float, float]]:
    """Pairs for a scatter plot, where there are no categories to make a table of."""
    if panel.categories or len(panel.raters) != 2:
        return []
    pairs = complete_entries(panel.ratings)
    return [(x, y) for x, y in pairs[:: len(pairs) // POINTS_PLOTTED + 1].tolist()]


def _disputes(panel: Panel) -> tuple[int, list[Dispute]]:
    """How many entries the raters differ on, and those where they differ most."""
    gaps = np.fmax.reduce(panel.ratings, axis=1) - np.fmin.reduce(panel.ratings, axis=1)
    rows = np.flatnonzero(gaps > 0)
    if panel.level != "nominal":
        rows = rows[np.argsort(-gaps[rows], kind="stable")]
    return len(rows), [
        Dispute(int(panel.numbers[row]), list(map(panel.label, panel.ratings[row].tolist())))
        for row in rows[:DISPUTES_LISTED]
    ]
