"""Each calculator's result with its working, from the functions that the blocks use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from analysis.blocks.agreement.benchmarks import for_kappa
from analysis.blocks.agreement.coefficients import Coefficient, of_estimates
from analysis.charts import Chart, Gauge, Interval, Intervals
from analysis.formatting import fixed, number, percent
from analysis.reliability.wording import BADGE_LOOKS, badge_bands, coefficient, meaning
from analysis.stats.kappa import WEIGHTINGS, cohen_kappa
from analysis.stats.moments import moments
from analysis.stats.reliability import (
    Reliability,
    badge,
    kuder_richardson,
    reliability,
    standard_error,
)
from common.undefined import Figure, Undefined

Inputs = Mapping[str, Any]


@dataclass(frozen=True)
class Answer:
    name: str
    value: str
    sentence: str
    # A word and its tone.
    badge: tuple[StrOrPromise, str] | None = None
    chart: Chart | None = None
    figures: list[tuple[str, str]] = field(default_factory=list)
    working: list[tuple[str, str]] = field(default_factory=list)
    coefficients: list[Coefficient] = field(default_factory=list)


def alpha(inputs: Inputs) -> Answer:
    scores = inputs["matrix"].values
    summary = moments(scores)
    found = reliability(scores, summary)
    k, parts, whole = summary.items, float(summary.variances.sum()), summary.total_variance
    return _consistency(
        _("Cronbach's alpha"),
        found.alpha,
        found,
        working=[
            (_("Number of items"), f"k = {k}"),
            (_("Sum of the item variances (divisor n − 1)"), f"Σs² = {number(parts, 4)}"),
            (_("Variance of the total scores"), f"S² = {number(whole, 4)}"),
            (_("Formula"), "α = k / (k − 1) × (1 − Σs² / S²)"),
            (_("Result"), f"α = {k} / {k - 1} × (1 − {number(parts, 4)} / {number(whole, 4)})"),
        ],
    )


def kr20(inputs: Inputs) -> Answer:
    scores = inputs["matrix"].values
    found, whole_test = kuder_richardson(scores), reliability(scores)
    k, parts, whole = whole_test.items, number(found.sum_pq, 4), number(found.variance, 4)
    return _consistency(
        _("KR-20"),
        found.kr20,
        whole_test,
        working=[
            (_("Number of items"), f"k = {k}"),
            (_("Share right × share wrong, summed over the items"), f"Σpq = {parts}"),
            (_("Variance of the total scores (divisor n)"), f"σ² = {whole}"),
            (_("Formula"), "KR-20 = k / (k − 1) × (1 − Σpq / σ²)"),
            (_("Result"), f"KR-20 = {k} / {k - 1} × (1 − {parts} / {whole})"),
        ],
    )


def _consistency(
    name: str, value: Figure, test: Reliability, working: list[tuple[str, str]]
) -> Answer:
    figures = [
        (_("Std error of measurement"), fixed(test.sem)),
        (_("Score std deviation"), fixed(test.score_sd)),
        (_("Items"), number(test.items)),
        (_("Respondents"), number(test.respondents)),
    ]
    if isinstance(value, Undefined):
        return Answer(name, fixed(value), value.reason, figures=figures)
    shown, word = coefficient(value), BADGE_LOOKS[badge(value) or ""]
    *steps, (label, last) = working
    return Answer(
        name=name,
        value=shown,
        sentence=meaning(value),
        badge=word,
        chart=Gauge(name, value, badge_bands(), text=shown),
        figures=figures,
        working=[*steps, (label, f"{last} = {shown}")],
    )


def sem(inputs: Inputs) -> Answer:
    sd, r, score = inputs["sd"], inputs["reliability"], inputs["score"]
    name, error = _("Standard error of measurement"), standard_error(sd, r)
    if isinstance(error, Undefined):
        return Answer(name, fixed(error), error.reason)
    centre = score or 0
    bands = [
        Interval(label, centre, centre - times * error, centre + times * error)
        for label, times in [(_("68% (± 1 SEM)"), 1), (_("95% (± 1.96 SEM)"), 1.96)]
    ]
    places = 2 if error >= 0.1 else 4
    shown = fixed(error, places)
    return Answer(
        name=name,
        value=shown,
        sentence=_("A score is within %s points of the true score about two times in three.")
        % shown,
        chart=Intervals(_("The band around a score"), bands),
        working=[
            (_("Formula"), "SEM = SD × √(1 − r)"),
            (_("Share of the variance that is error"), f"1 − r = {number(1 - r, 6)}"),
            (_("Result"), f"SEM = {number(sd, 6)} × √{number(1 - r, 6)} = {shown}"),
        ],
    )


def kappa(inputs: Inputs) -> Answer:
    name, counts = _("Cohen's kappa"), inputs["matrix"].values
    kappas = {str(weighting): cohen_kappa(counts, weighting) for weighting in WEIGHTINGS}
    plain = kappas["unweighted"]
    if isinstance(plain, Undefined):
        return Answer(name, fixed(plain), plain.reason)
    benchmark, n = for_kappa(), number(counts.sum())
    shown, band = benchmark.shown(plain.value), benchmark.band(plain.value)
    observed, chance = number(plain.observed, 4), number(plain.chance, 4)
    products = " + ".join(
        f"{number(row)} × {number(column)}"
        for row, column in zip(counts.sum(axis=1), counts.sum(axis=0), strict=True)
    )
    return Answer(
        name=name,
        value=shown,
        sentence=_(
            "The raters agree on %(observed)s of entries; chance alone would give %(chance)s."
        )
        % {"observed": percent(plain.observed), "chance": percent(plain.chance)},
        badge=(band.label, band.tone),
        chart=benchmark.gauge(name, plain.value, plain.interval),
        figures=[
            (_("Observed agreement"), percent(plain.observed, 1)),
            (_("Chance agreement"), percent(plain.chance, 1)),
            (_("Entries"), n),
        ],
        working=[
            (
                _("Observed: the diagonal's share"),
                f"Po = {number(counts.trace())} / {n} = {observed}",
            ),
            (_("Chance: row totals × column totals"), f"Pe = ({products}) / {n}² = {chance}"),
            (_("Formula"), "κ = (Po − Pe) / (1 − Pe)"),
            (_("Result"), f"κ = ({observed} − {chance}) / (1 − {chance}) = {shown}"),
        ],
        coefficients=of_estimates(kappas),
    )
