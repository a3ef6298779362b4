from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

import numpy as np
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options
from analysis.blocks.responses_over_time.periods import PERIODS, period_for
from analysis.charts import Axis, Histogram
from analysis.formatting import number
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP, Sample
from analysis.stats.binning import Bins
from analysis.totals import require_respondents

# Periods need a neighbour on each side, which the calendar's first and last years lack.
CALENDAR = (np.datetime64("0002-02-01", "us"), np.datetime64("9998-01-01", "us"))


@blocks.register
class ResponsesOverTime(Block):
    key = "responses-over-time"
    position = 120
    category = Category.ANSWERS
    title = _("Responses over Time")
    description = _("How many responses came in each hour, day, week or month.")

    def compute(self, sample: Sample, options: Options) -> Data:
        require_respondents(sample)
        times = np.clip(sample.counted.table.submitted_at, *CALENDAR).astype("datetime64[s]")
        first, last = (
            moment.item().replace(tzinfo=UTC).astimezone(sample.survey.zone)
            for moment in (times.min(), times.max())
        )
        hours = not (sample.public or sample.survey.is_anonymous)
        name = period_for(last - first, hours=hours)
        starts = PERIODS[name].starts(first, last)
        seconds = [start.timestamp() for start in starts[1:]]
        places = np.searchsorted(seconds, times.astype(np.int64), side="right")
        counts = np.bincount(places, minlength=len(starts)).tolist()
        bins = Bins([place - 0.5 for place in range(len(starts) + 1)], counts, whole=True)
        return {
            "respondents": sample.size,
            "first_day": first.date().isoformat(),
            "last_day": last.date().isoformat(),
            "period": name,
            "starts": [start.isoformat() for start in starts],
            "bins": bins.merged(SMALLEST_PUBLIC_GROUP) if sample.public else bins,
            "notes": [note] if (note := sample.attempts_note(first=False)) else [],
        }

    def present(self, data: Data) -> dict[str, Any]:
        period, bins = PERIODS[data["period"]], data["bins"]
        names = [date_format(datetime.fromisoformat(s), period.date_format) for s in data["starts"]]
        spans = ((names[round(a + 0.5)], names[round(b - 0.5)]) for a, b in pairwise(bins.edges))
        # A lone bar would fill the card, so a short series gets empty room on both sides.
        room = max(7 - len(names), 0) / 2
        ticks: dict[object, str] = dict(enumerate(names))
        axis = Axis(
            low=-0.5 - room,
            high=len(names) - 0.5 + room,
            format=lambda place: ticks.get(place, ""),
            whole=True,
        )
        labels = [" – ".join(dict.fromkeys(span)) for span in spans]
        caption = str(period.caption)
        chart = Histogram(str(self.title), bins.edges, bins.counts, axis, caption, labels=labels)
        return {"chart": chart, "sentence": _sentence(data)}

    def findings(self, data: Data) -> list[Finding]:
        return [Finding(_sentence(data))]


def _sentence(data: Data) -> str:
    first, last = (
        date_format(datetime.fromisoformat(data[day])) for day in ("first_day", "last_day")
    )
    size = data["respondents"]
    if first == last:
        message = ngettext(
            "%(count)s response came in, on %(first)s.",
            "%(count)s responses came in, all on %(first)s.",
            size,
        )
    else:
        message = str(_("%(count)s responses came in between %(first)s and %(last)s."))
    return message % {"count": number(size), "first": first, "last": last}
