"""Dates and times as spreadsheets and survey tools write them."""

import datetime as dt
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from dateutil import parser
from django.utils.translation import gettext as _

from tabular.errors import AmbiguousError, CellError
from tabular.languages import month_number
from tabular.zones import HOURS

TIME = re.compile(
    r"(?:[T,\s]|\bat\b)+(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.?\s?m\b\.?)?\s*(?P<zone>[a-z]{1,5})?"
    r"\s*(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$",
    re.I,
)
YEAR_LAST = re.compile(r"(\d\d?)([./-])\s?(\d\d?)\2\s?(\d{4}|\d\d)\b")
WHOLE_DAY = re.compile(r"\d\D+\d")
EAST_ASIAN_DAY = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?)")
DEFAULTS = [dt.datetime.fromisoformat(day) for day in ("2000-01-01", "2004-03-03")]
SERIAL = re.compile(r"[2-6]\d{4}([.,]\d+)?")
SERIAL_ORIGIN = dt.datetime.fromisoformat("1899-12-30")
UNIVERSAL = ("Z", "UTC", "GMT")
DURATION = re.compile(r"-?\d+:[0-5]\d(:[0-5]\d([.,]\d+)?)?(\s?[ap]\.?m\.?)?", re.I)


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
    """A date with its time, if any. It is naive unless the cell gives its offset from UTC."""
    try:
        moment = _parse(cell[:80], order)
        if 1900 <= moment.year <= 2200:
            return moment
    except AmbiguousError:
        raise
    except (ValueError, ArithmeticError):
        pass
    raise CellError(_("This is not a date. Write it like 2025-03-31 14:30."), "blanks")


def is_moment(cell: str) -> bool:
    try:
        parse_moment(cell, date_order([cell]) or "day-first")
    except CellError:
        return False
    return True


def is_time(cell: str) -> bool:
    """A time of day or a duration, with no date."""
    return bool(DURATION.fullmatch(cell))


def zone_name(cell: str) -> str:
    """The abbreviation after a time. Words such as "Uhr" are not in capitals."""
    time = TIME.search(cell[:80])
    name = time["zone"] or "" if time else ""
    return name.upper() if name.isupper() or name.upper() in HOURS else ""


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
    try:
        # dateutil takes whatever is missing from its default, so a whole date ignores both.
        one, other = (parser.parse(text, default=day, ignoretz=True).date() for day in DEFAULTS)
    except parser.ParserError:
        return _translated_day(text)
    if one != other:
        raise ValueError(text)
    return one


def _translated_day(text: str) -> dt.date:
    """Such as "14 de marzo de 2025" or "2025年3月14日"."""
    if match := EAST_ASIAN_DAY.match(text):
        return dt.date(*map(int, match.groups()))
    day, year = sorted(re.findall(r"\d+", text), key=len)
    after_day = re.split(r"\d+", text, maxsplit=1)[1]  # A weekday may look like a month.
    (month,) = {number for word in after_day.split() if (number := month_number(word))}
    return dt.date(int(year), month, int(day))


def _zone(time: re.Match[str]) -> dt.timezone | None:
    if time["sign"]:
        offset = dt.timedelta(hours=int(time["hours"]), minutes=int(time["minutes"] or 0))
        return dt.timezone(-offset if time["sign"] == "-" else offset)
    return dt.UTC if (time["zone"] or "").upper() in UNIVERSAL else None
