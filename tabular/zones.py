"""Time zones as abbreviations, such as the EST of "9:30 AM EST"."""

import datetime as dt

from django.utils.translation import gettext as _

from tabular.errors import AmbiguousError

HOURS = {
    **{"HST": -10, "AKST": -9, "AKDT": -8, "PST": -8, "PDT": -7, "MST": -7, "MDT": -6},
    **{"CST": -6, "CDT": -5, "EST": -5, "EDT": -4, "ADT": -3, "BRT": -3, "NST": -3.5, "NDT": -2.5},
    **{"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2},
    **{"EEST": 3, "MSK": 3, "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "PKT": 5, "WIB": 7},
    **{"HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5, "ACDT": 10.5},
    **{"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
# China and Bangladesh use these too.
SHARED = {"CST", "BST"}


def in_zone(clock: dt.datetime, name: str, local: dt.tzinfo, is_stated: bool) -> dt.datetime:
    """The moment at which a clock showed this time, in the zone called `name`.

    The local zone is tried first. If the user stated it, it is also used for ambiguous names.
    """
    for fold in (0, 1):
        moment = clock.replace(tzinfo=local, fold=fold)
        if not name or moment.tzname() == name:
            return moment
    if name in HOURS:
        return clock.replace(tzinfo=dt.timezone(dt.timedelta(hours=HOURS[name])))
    if is_stated:
        return clock.replace(tzinfo=local)
    message = _("“%(name)s” does not name one time zone. Give the file’s time zone.")
    raise AmbiguousError(message % {"name": name}, "time_zone")
