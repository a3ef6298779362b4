"""Dates and times as spreadsheets and survey tools write them."""

import datetime as dt
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from dateutil import parser
from django.utils.translation import gettext as _

from tabular.errors import AmbiguousError, CellError

TIME = re.compile(
    r"(?:[T,\s]|\bat\b)+(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.?\s?m\b\.?)?\s*(?P<zone>[a-z]{1,5})?"
    r"\s*(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$",
    re.I,
)
YEAR_LAST = re.compile(r"(\d\d?)([./-])\s?(\d\d?)\2\s?(\d{4}|\d\d)\b")
# dateutil fills in whatever is missing, so it only sees text with a day, a month and a year.
WHOLE_DAY = re.compile(r"\d+\D+\d+\D+\d+|\d+\W*[^\W\d]{3,}\W*\d+|[^\W\d]{3,}\W*\d+\D+\d+")
SERIAL = re.compile(r"[2-6]\d{4}([.,]\d+)?")
SERIAL_ORIGIN = dt.datetime.fromisoformat("1899-12-30")
ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4}
ZONE_HOURS |= {"CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


def date_order(cells: Iterable[str]) -> str:
    """The order shown by the first date that has only one reading; "" if none shows it."""
    for cell in cells:
        if match := YEAR_LAST.match(cell):
            if int(match[3]) > 12:
                return "month-first"
            if int(match[1]) > 12 or match[2] == ".":
                return "day-first"
    return ""


def parse_moment(cell: str, order: str = "") -> dt.datetime:
    """A date with its time, if any. It is naive unless the cell names its offset."""
    try:
        moment = _parse(cell[:80], order)
        if 1900 <= moment.year <= 2200:
            return moment
    except AmbiguousError:
        raise
    except (ValueError, OverflowError):
        pass
    raise CellError(_("This is not a date. Write it like 2025-03-31 14:30."), "blanks")


def is_moment(cell: str) -> bool:
    try:
        parse_moment(cell, date_order([cell]) or "day-first")
    except CellError:
        return False
    return True


def _parse(cell: str, order: str) -> dt.datetime:
    with suppress(ValueError):
        return dt.datetime.fromisoformat(cell)
    if SERIAL.fullmatch(cell):
        return SERIAL_ORIGIN + dt.timedelta(seconds=round(float(cell.replace(",", ".")) * 86400))
    time = TIME.search(cell)
    if time is None:
        return dt.datetime.combine(_day(cell, order), dt.time())
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + (12 if time["half"].lower() == "p" else 0)
    clock = dt.time(hour, int(time["minute"]), int(time["second"] or 0))
    return dt.datetime.combine(_day(cell[: time.start()], order), clock, _zone(time))


@lru_cache(maxsize=4096)
def _day(text: str, order: str) -> dt.date:
    if match := YEAR_LAST.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        if not order and first != second:
            raise AmbiguousError(
                _("The day or the month could come first. Say which order the file uses."),
                "date_order",
            )
        day, month = (second, first) if order == "month-first" else (first, second)
        return dt.date(parser.parserinfo().convertyear(int(match[4])), month, day)
    if not WHOLE_DAY.search(text):
        raise ValueError(text)
    return parser.parse(text, ignoretz=True).date()


def _zone(time: re.Match[str]) -> dt.timezone | None:
    if time["sign"]:
        offset = dt.timedelta(hours=int(time["hours"]), minutes=int(time["minutes"] or 0))
        return dt.timezone(-offset if time["sign"] == "-" else offset)
    hours = ZONE_HOURS.get((time["zone"] or "").upper())
    return None if hours is None else dt.timezone(dt.timedelta(hours=hours))
