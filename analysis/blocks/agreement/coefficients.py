"""The coefficients' names, and their rows in a table."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from analysis.blocks.agreement.benchmarks import Benchmark, for_icc, for_kappa, for_krippendorff
from analysis.blocks.agreement.figures import Agreement
from analysis.stats.estimate import Estimate, Interval
from common.undefined import Figure, Undefined

NAMES = {
    "unweighted": _("Cohen’s kappa"),
    "linear": _("Weighted kappa, linear"),
    "quadratic": _("Weighted kappa, quadratic"),
    "fleiss": _("Fleiss’ kappa"),
    "fleiss_all": _("Fleiss’ kappa, incomplete entries too"),
    "krippendorff_nominal": _("Krippendorff’s alpha, nominal"),
    "krippendorff_ordinal": _("Krippendorff’s alpha, ordinal"),
    "krippendorff_interval": _("Krippendorff’s alpha, interval"),
    "ac1": _("Gwet’s AC1"),
    "ICC1": _("ICC(1,1)"),
    "ICC2": _("ICC(2,1)"),
    "ICC3": _("ICC(3,1)"),
    "ICC1k": _("ICC(1,k)"),
    "ICC2k": _("ICC(2,k)"),
    "ICC3k": _("ICC(3,k)"),
}
_NOTES = {
    "linear": _("for ordered categories"),
    "quadratic": _("for ordered categories"),
    "ICC1": _("one rater; raters vary by entry"),
    "ICC2": _("one rater; absolute agreement"),
    "ICC3": _("one rater; consistency"),
    "ICC1k": _("raters’ mean; raters vary by entry"),
    "ICC2k": _("raters’ mean; absolute agreement"),
    "ICC3k": _("raters’ mean; consistency"),
}


@dataclass(frozen=True)
class Coefficient:
    key: str
    value: Figure
    se: Figure | None = None
    interval: Interval | Undefined | None = None

    @property
    def name(self) -> str:
        return str(NAMES[self.key])

    @property
    def note(self) -> str:
        return str(_NOTES.get(self.key, ""))

    @property
    def shown(self) -> str:
        return "" if isinstance(self.value, Undefined) else benchmark(self.key).shown(self.value)


def benchmark(key: str) -> Benchmark:
    if key.startswith("ICC"):
        return for_icc()
    return for_krippendorff() if key.startswith("krippendorff") else for_kappa()


def of_estimates(estimates: Mapping[str, Estimate | Undefined]) -> list[Coefficient]:
    return [
        Coefficient(key, each)
        if isinstance(each, Undefined)
        else Coefficient(key, each.value, each.se, each.interval)
        for key, each in estimates.items()
    ]


def grouped(found: Agreement) -> tuple[list[Coefficient], list[Coefficient]]:
    """Those that a reader expects for these ratings, and the others."""
    kappas = of_estimates(found.cohen)
    fleiss = {"fleiss": found.fleiss_kappa, "fleiss_all": found.fleiss_kappa_all_ratings}
    general = [Coefficient(key, value) for key, value in fleiss.items() if value is not None]
    alphas = {
        level: Coefficient(f"krippendorff_{level}", value)
        for level, value in found.krippendorff_alpha.items()
    }
    own_alpha = alphas.pop(found.level)
    general += [own_alpha, *of_estimates({"ac1": found.gwet_ac1} if found.gwet_ac1 else {})]
    iccs = []
    if isinstance(found.icc, Undefined):
        iccs = [Coefficient("ICC2", found.icc)]
    elif found.icc:
        iccs = [Coefficient(key, icc.value, None, icc.interval) for key, icc in found.icc.items()]

    if found.level == "interval":
        main = iccs + [own_alpha] * (found.lead.key == own_alpha.key)
    else:
        main = kappas or general
    everything = [*kappas, *general, *alphas.values(), *iccs]
    return main, [each for each in everything if each not in main]
