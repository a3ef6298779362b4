"""Dividing a stretch of time into hours, days, weeks, months or years, in a survey's time zone."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

MOST_PERIODS = 62


@dataclass(frozen=True)
class Period:
    caption: StrOrPromise
    date_format: str
    days: float
    start: Callable[[datetime], datetime]
    after: Callable[[datetime], datetime]

    def starts(self, first: datetime, last: datetime) -> list[datetime]:
        starts = [self.start(first)]
        while (following := self.after(starts[-1])).timestamp() <= last.timestamp():
            starts.append(following)
        return starts


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)


PERIODS = {
    "hour": Period(
        _("Responses an hour"),
        "j M H:i",
        1 / 24,
        lambda moment: moment.replace(minute=0, second=0, microsecond=0),
        # By way of UTC, so that the hours around a change of the clocks each come once.
        lambda start: (start.astimezone(UTC) + timedelta(hours=1)).astimezone(start.tzinfo),
    ),
    "day": Period(_("Responses a day"), "j M", 1, _midnight, lambda start: start + timedelta(1)),
    "week": Period(
        _("Responses a week"),
        "j M y",
        7,
        lambda moment: _midnight(moment) - timedelta(moment.weekday()),
        lambda start: start + timedelta(7),
    ),
    "month": Period(
        _("Responses a month"),
        "M Y",
        30,
        lambda moment: _midnight(moment).replace(day=1),
        lambda start: (start + timedelta(32)).replace(day=1),
    ),
    "year": Period(
        _("Responses a year"),
        "Y",
        365,
        lambda moment: _midnight(moment).replace(month=1, day=1),
        lambda start: start.replace(year=start.year + 1),
    ),
}


def period_for(span: timedelta, *, hours: bool) -> str:
    """The shortest period that divides `span` into few enough bars."""
    names = [name for name, period in PERIODS.items() if hours or period.days >= 1]
    return next((n for n in names if span <= timedelta(PERIODS[n].days * MOST_PERIODS)), names[-1])
