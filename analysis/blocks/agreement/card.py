"""What the card draws. Any page can show it, from a survey or from two arrays."""

from typing import Any

from django.utils.translation import gettext as _

from analysis import charts
from analysis.blocks.agreement import coefficients, sentences
from analysis.blocks.agreement.figures import Agreement
from analysis.formatting import number, signed
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP
from analysis.stats.estimate import limits
from common.direction import isolated
from common.undefined import Undefined

MOST_CATEGORIES_DRAWN = 25


def card(found: Agreement, *, judged: bool = True) -> dict[str, Any]:
    main, others = coefficients.grouped(found)
    lead = coefficients.Coefficient(found.lead.key, found.lead.value, None, found.lead.interval)
    context = {
        "agreement": found,
        "lead": lead,
        "summary": sentences.summary(found),
        "why": sentences.why_it_leads(found),
        "coefficients": main,
        "other_coefficients": others,
        **_picture(found),
    }
    if not judged:
        return context | {"is_withheld": True}
    context |= {
        "cautions": sentences.cautions(found),
        "harshness": sentences.harshness(found),
        "leaning_chart": _leanings(found),
        "citation": sentences.citation(found),
    }
    if not isinstance(lead.value, Undefined):
        scale = coefficients.benchmark(lead.key)
        context |= {
            "band": scale.band(lead.value),
            "gauge": scale.gauge(lead.name, lead.value, lead.interval),
            "benchmark_source": scale.source,
        }
    return context


def _picture(found: Agreement) -> dict[str, Any]:
    names = {"first": isolated(found.raters[0]), "second": isolated(found.raters[1])}
    drawable = len(found.categories) <= MOST_CATEGORIES_DRAWN
    picture: charts.Chart
    if found.table and drawable:
        caption = _("Rows: %(first)s. Columns: %(second)s. Agreements are outlined.") % names
        few = f"< {SMALLEST_PUBLIC_GROUP}"
        texts = [[few if n is None else number(n) for n in row] for row in found.table]
        labels = found.categories
        picture = charts.Heatmap(caption, labels, labels, found.table, texts=texts, diagonal=True)
    elif found.points:
        caption = _("A dot is an entry. On the line, %(first)s and %(second)s agree.") % names
        points = [charts.Point(x, y) for x, y in found.points]
        axes = map(charts.Axis, found.raters)
        picture = charts.Scatter(caption, points, next(axes), next(axes), diagonal=True)
    elif found.usage and drawable and found.level != "interval":
        caption = _("How often each rater chose each category.")
        counts = zip(*found.usage, strict=True)
        size = len(found.categories)
        tones = charts.ordered_tones(size) if found.level == "ordinal" else [""] * size
        series = list(map(charts.Series, found.categories, counts, tones))
        picture = charts.StackedBars(caption, found.raters, series)
    elif means := [charts.Bar(name, each.mean) for name, each in sentences.known_leanings(found)]:
        caption = _("Each rater’s mean rating.")
        picture = charts.Bars(caption, means)
    else:
        return {}
    return {"picture": picture}


def _leanings(found: Agreement) -> charts.Chart | None:
    """A chart of who rates high or low. Two raters get none: one sentence covers both."""
    if len(found.raters) < 3 or not (known := sentences.known_leanings(found)):
        return None
    rows = [
        charts.Interval(name, each.difference.value, *limits(each.difference.interval))
        for name, each in known
    ]
    # xgettext:no-python-format
    label = _("Points above or below the other raters, with 95% intervals")
    if not found.is_numeric:
        label = _("Steps towards “%s”, against the other raters") % isolated(found.categories[-1])
    return charts.Intervals(label, rows, charts.Axis(label), [charts.Marker(0)], format=signed)
