"""The conventional words for a level of agreement."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.charts import Band, Gauge
from analysis.formatting import fixed
from analysis.stats.estimate import Interval, limits
from common.undefined import Undefined

# Landis and Koch's bands include their upper limit: 0.40 is fair, anything more is moderate.
_PAST = 1e-9


@dataclass(frozen=True)
class Benchmark:
    bands: list[Band]
    source: str

    def band(self, value: float) -> Band:
        return next((b for b in reversed(self.bands) if value >= b.low), self.bands[0])

    def shown(self, value: float, places: int = 3) -> str:
        return fixed(value, places, [band.low for band in self.bands[1:]])

    def gauge(self, title: str, value: float, interval: Interval | Undefined | None) -> Gauge:
        low, high = limits(interval)
        return Gauge(title, value, self.bands, low, high, text=self.shown(value))


def for_kappa() -> Benchmark:
    bands = [
        Band(0, 0.2 + _PAST, _("Slight or none"), "bad"),
        Band(0.2 + _PAST, 0.4 + _PAST, _("Fair"), "bad"),
        Band(0.4 + _PAST, 0.6 + _PAST, _("Moderate"), "warn"),
        Band(0.6 + _PAST, 0.8 + _PAST, _("Substantial"), "good"),
        Band(0.8 + _PAST, 1, _("Almost perfect"), "good"),
    ]
    return Benchmark(bands, "Landis and Koch (1977)")


def for_krippendorff() -> Benchmark:
    bands = [
        Band(0, 0.667, _("Insufficient"), "bad"),
        Band(0.667, 0.8, _("Tentative"), "warn"),
        Band(0.8, 1, _("Reliable"), "good"),
    ]
    return Benchmark(bands, "Krippendorff (2004)")


def for_icc() -> Benchmark:
    bands = [
        Band(0, 0.5, _("Poor"), "bad"),
        Band(0.5, 0.75, _("Moderate"), "warn"),
        Band(0.75, 0.9, _("Good"), "good"),
        Band(0.9, 1, _("Excellent"), "good"),
    ]
    return Benchmark(bands, "Koo and Li (2016)")
