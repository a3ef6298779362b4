"""What stands in a respondent's fields, valid or not, with the moment at which each was changed.

The later change wins, field by field. So saves may arrive twice or out of order, and a stale tab
overwrites only what was changed in that tab.
"""

import zlib
from collections.abc import Container, Mapping
from contextlib import suppress

import orjson
from django.http import QueryDict

from common.text import NUL_OR_SURROGATE
from surveys.types.aliases import is_alias

Values = Mapping[str, list[str]]
# Field name: the stamp of its last change, from `Visit.clock`, and its values.
Entries = dict[str, tuple[int, list[str]]]

# The stamp of a field that was sent as it was shown: it counts only where nothing is saved.
UNCHANGED = 0
# The stamp of a change whose moment is not kept.
UNDATED = 1
MOST_BYTES = 2_000_000


class TooLargeError(Exception):
    pass


def stamps_of(entries: Entries) -> dict[str, int]:
    return {name: stamp for name, (stamp, _values) in entries.items()}


def read(posted: QueryDict, names: Container[str], now: int) -> Entries:
    """The page's script says when each field `changed`. Without it, `seen` shows which did."""
    stamps, seen = _numbers(posted.get("changed")), _numbers(posted.get("seen"))
    entries: Entries = {}
    for name in {*posted, *stamps, *seen}:
        if name not in names:
            continue
        values = [_storable(value) for value in posted.getlist(name) if value]
        if posted.get("changed"):
            stamp = stamps.get(name, UNCHANGED)
        else:
            stamp = UNCHANGED if _digest(values) == seen.get(name, _digest([])) else now
        if values or stamp != UNCHANGED:
            entries[name] = (stamp, values)
    return entries


def has_stamps(posted: QueryDict) -> bool:
    return posted.get("changed") == "{}" or bool(_numbers(posted.get("changed")))


def typed_in(posted: QueryDict) -> str:
    """The words in a form that cannot be stored, for their author to copy."""
    values = (value for name in posted if name.startswith("q") for value in posted.getlist(name))
    return "\n\n".join(_storable(value) for value in values if value and not is_alias(value))


def seen(values: Values) -> str:
    return orjson.dumps({name: _digest(given) for name, given in values.items()}).decode()


def merged(saved: Entries, sent: Entries) -> Entries:
    newer = {
        name: entry
        for name, entry in sent.items()
        if name not in saved or entry[0] > saved[name][0]
    }
    return saved | newer


def without(entries: Entries, names: Container[str]) -> Entries:
    return {name: entry for name, entry in entries.items() if name not in names}


def changed(sent: Entries) -> set[str]:
    return {name for name, (stamp, _values) in sent.items() if stamp != UNCHANGED}


def check_size(entries: Entries) -> None:
    if len(orjson.dumps(entries)) > MOST_BYTES:
        raise TooLargeError


def values_of(entries: Entries) -> dict[str, list[str]]:
    return {name: values for name, (_stamp, values) in entries.items() if values}


def _storable(value: str) -> str:
    return NUL_OR_SURROGATE.sub("\N{REPLACEMENT CHARACTER}", value.replace("\r\n", "\n"))


def _digest(values: list[str]) -> int:
    return zlib.crc32(orjson.dumps(sorted(values)))


def _numbers(text: str | None) -> dict[str, int]:
    with suppress(orjson.JSONDecodeError):
        if isinstance(given := orjson.loads(text or "{}"), dict):
            return {name: n for name, n in given.items() if type(n) is int and 0 <= n < 2**53}
    return {}
