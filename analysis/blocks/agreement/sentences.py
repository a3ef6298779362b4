"""Agreement figures in words."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from analysis.blocks.agreement.coefficients import NAMES, benchmark
from analysis.blocks.agreement.figures import Agreement
from analysis.formatting import bounded, fixed, number, percent
from analysis.stats.estimate import Estimate, Interval
from analysis.stats.harshness import Leaning
from common.direction import isolated
from common.undefined import Undefined

FEW_ENTRIES = 30


def summary(found: Agreement) -> str:
    """How often the raters agree, before any coefficient."""
    figures = {
        "agreed": number(found.entries - found.disputed),
        "entries": number(found.entries),
        "observed": percent(found.observed),
        "chance": percent(found.chance),
        "raters": len(found.raters),
        "gap": fixed(found.mean_gap),
    }
    if found.level == "interval":
        text = _(
            "Two ratings of the same entry are %(gap)s points apart on average, and identical "
            "%(observed)s of the time."
        )
    elif len(found.raters) > 2:
        text = _(
            "The %(raters)d raters were unanimous on %(agreed)s of %(entries)s entries, and any "
            "two of them agreed %(observed)s of the time."
        )
    elif not isinstance(found.chance, float):
        text = _("The raters agreed on %(agreed)s of %(entries)s entries (%(observed)s).")
    else:
        text = _(
            "The raters agreed on %(agreed)s of %(entries)s entries (%(observed)s); chance alone "
            "would give %(chance)s."
        )
    return text % figures


def verdict(found: Agreement) -> str:
    if isinstance(found.lead.value, Undefined):
        return found.lead.value.reason
    scale = benchmark(found.lead.key)
    return _("Agreement between %(raters)s: %(word)s (%(name)s %(value)s).") % {
        "raters": ", ".join(map(isolated, found.raters)),
        "word": scale.band(found.lead.value).label.lower(),
        "name": NAMES[found.lead.key],
        "value": scale.shown(found.lead.value),
    }


def why_it_leads(found: Agreement) -> str:
    reasons = {
        "unweighted": _(
            "Cohen’s kappa suits two raters who choose among categories. It is 0 at chance "
            "agreement and 1 at perfect agreement."
        ),
        "quadratic": _(
            "Weighted kappa suits two raters on an ordered scale: a near miss counts for more "
            "than a wide one."
        ),
        "fleiss": _("Fleiss’ kappa suits three or more raters who all rated every entry."),
        "ICC2": _(
            "This intraclass correlation suits numbers. It says how far one rater’s figure can "
            "stand in for another’s, and counts a harsher rater against it."
        ),
    }
    if found.complete_entries < found.entries:
        return _("Krippendorff’s alpha suits these data because some ratings are missing.")
    return reasons.get(found.lead.key) or _(
        "Krippendorff’s alpha suits these data: it takes any number of raters and any scale."
    )


def cautions(found: Agreement) -> list[str]:
    notes = []
    if found.entries < FEW_ENTRIES:
        notes.append(
            ngettext(
                "With only %d entry, these figures are rough.",
                "With only %d entries, these figures are rough.",
                found.entries,
            )
            % found.entries
        )
    value, ac1 = found.lead.value, found.gwet_ac1
    if found.level != "nominal" or isinstance(value, Undefined) or not isinstance(ac1, Estimate):
        return notes
    if ac1.value > max(0.6, value + 0.25):
        notes.append(
            _(
                "Most entries fall in one category, which holds this figure down even when raters "
                "usually agree. Gwet’s AC1, which is less affected, is %s."
            )
            % benchmark("ac1").shown(ac1.value)
        )
    return notes


def known_leanings(found: Agreement) -> list[tuple[str, Leaning]]:
    """Who rates high or low. Empty if the ratings have no order."""
    ordered = found.level != "nominal" or (found.best is not None and not found.is_numeric)
    if not ordered or not found.leanings:
        return []
    pairs = zip(found.raters, found.leanings, strict=True)
    return [(name, each) for name, each in pairs if isinstance(each, Leaning)]


def _harshest(found: Agreement) -> tuple[str, Leaning] | None:
    """The rater who leans most to the bad end, which is the first unless that is the best."""
    pick = max if found.best == "first" else min
    known = known_leanings(found)
    return pick(known, key=lambda pair: pair[1].difference.value) if known else None


def someone_is_harsher(found: Agreement) -> bool:
    harshest = _harshest(found)
    return harshest is not None and harshest[1].beyond_chance


def harshness(found: Agreement) -> str:
    if not (harshest := _harshest(found)):
        return ""
    name, leaning = harshest
    sign = -1 if found.best == "first" else 1
    if not leaning.difference.value:
        return _("No rater is harsher: on average they rate alike.")
    down, up = (leaning.lower, leaning.higher)[::sign]
    facts = {
        "gap": fixed(abs(leaning.difference.value)),
        "down": number(down),
        "up": number(up),
        "end": isolated(found.categories[0 if sign > 0 else -1]) if found.categories else "",
    }
    if found.is_numeric:
        way = (
            _("%(gap)s points lower on average")
            if sign > 0
            else _("%(gap)s points higher on average")
        )
    else:
        way = _("nearer “%(end)s” on %(down)s entries and further from it on %(up)s")
    if not leaning.beyond_chance:
        text = _("No rater is clearly harsher. %(name)s rates %(way)s, which could be chance.")
    elif found.best is None:
        text = _("The raters use the scale differently: %(name)s rates %(way)s.")
    elif len(found.raters) > 2:
        text = _("%(name)s is the harshest, rating %(way)s.")
    else:
        text = _("%(name)s is harsher, rating %(way)s.")
    return text % {"name": isolated(name), "way": way % facts}


def citation(found: Agreement) -> str:
    """A methods-and-results paragraph in APA style."""
    lead = found.lead
    if isinstance(lead.value, Undefined):
        return ""
    methods = {
        "unweighted": (_("Cohen’s kappa (Cohen, 1960)"), "κ"),
        "quadratic": (_("Cohen’s kappa with quadratic weights (Cohen, 1968)"), "κw"),
        "fleiss": (_("Fleiss’ kappa (Fleiss, 1971)"), "κ"),
        "ICC2": (
            _(
                "a two-way random-effects, absolute-agreement, single-rater intraclass "
                "correlation (Shrout & Fleiss, 1979)"
            ),
            "ICC(2,1)",
        ),
    }
    levels = {"nominal": _("nominal"), "ordinal": _("ordinal"), "interval": _("interval")}
    alpha = _("Krippendorff’s alpha for %s data (Krippendorff, 2004)") % levels[found.level]
    method, symbol = methods.get(lead.key, (alpha, "α"))
    scale = benchmark(lead.key)
    result = f"{symbol} = {bounded(scale.shown(lead.value, 2))}"
    if isinstance(lead.interval, Interval):
        limits = (bounded(fixed(limit)) for limit in (lead.interval.lower, lead.interval.upper))
        result += f", 95% CI [{', '.join(limits)}]"
    return _(
        "Agreement among %(raters)d raters on %(entries)s entries was assessed with %(method)s. "
        "Pairs of raters gave the same rating in %(observed)s of cases. Agreement was %(word)s "
        "by the benchmarks of %(source)s, %(result)s."
    ) % {
        "raters": len(found.raters),
        "entries": number(found.entries),
        "method": method,
        "observed": percent(found.observed, 1),
        "word": scale.band(lead.value).label.lower(),
        "source": scale.source,
        "result": result,
    }
