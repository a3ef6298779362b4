"""Histograms of scores and of other numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.utils.translation import gettext as _

from analysis.charts import Axis, Band, Histogram, Marker
from analysis.formatting import number
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP, Sample
from analysis.stats.binning import Bins, bin_values
from grading.scoring import DECIMALS


@dataclass(frozen=True)
class ScoreBins:
    bins: Bins
    pass_mark: float
    # Where failing bars end and passing ones begin.
    boundary: float
    # False while marks are to come, or if a shared link had to join bars across the boundary.
    is_divided: bool
    in_percent: bool


def score_bins(sample: Sample) -> ScoreBins:
    """The totals that count. No bar mixes passes with fails, or is too small to share."""
    scores = sample.counted.graded.scores
    scale = scores.comparable
    mark = round(scale.pass_mark, DECIMALS)
    low = min(float(scale.totals.min(initial=0)), 0)
    if sample.public and low:
        # The axis must not give away the lowest score.
        low = -scale.maximum
    bins = bin_values(scale.totals, low, scale.maximum, anchor=mark)
    boundary = next((edge for edge in bins.edges if edge >= mark - 0.5 * bins.whole), mark)
    if sample.public:
        bins = bins.merged(SMALLEST_PUBLIC_GROUP, keep=boundary)
    is_divided = boundary in bins.edges and not scores.provisional.any()
    return ScoreBins(bins, mark, boundary, is_divided, scale.in_percent)


def score_histogram(scored: ScoreBins, bands: Sequence[Band] = ()) -> Histogram:
    bins = scored.bins
    tones = ["1" if edge >= scored.boundary else "muted" for edge in bins.edges[:-1]]
    label = _("Pass mark %(points)s") % {"points": number(scored.pass_mark)}
    return Histogram(
        _("Score distribution"),
        bins.edges,
        bins.counts,
        Axis(
            _("Score in percent") if scored.in_percent else _("Score in points"), whole=bins.whole
        ),
        markers=[Marker(scored.boundary, label)],
        bands=bands,
        tones=tones if scored.is_divided else (),
        labels=bin_labels(bins),
    )


def bin_labels(bins: Bins) -> list[str]:
    labels = []
    for low, high in pairwise(bins.edges):
        if bins.whole:
            low, high = low + 0.5, high - 0.5
        ends = {"low": number(low, 4), "high": number(high, 4)}
        if low == high:
            labels.append(ends["low"])
        elif bins.whole or len(labels) == len(bins.counts) - 1:
            labels.append(_("%(low)s to %(high)s") % ends)
        else:
            labels.append(_("%(low)s to under %(high)s") % ends)
    return labels
