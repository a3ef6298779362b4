"""On a scale of whole numbers, the point labelled 0 counts as 0, unless it was coded by hand."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from surveys.missing import sounds_missing
from surveys.models import Option

WHOLE_NUMBER = re.compile(r"[-+−]?[0-9]{1,9}")


def following_labels(options: Sequence[Option]) -> list[Option]:
    """Codes that merely count the points give way to the labels. Reversed or weighted ones stay."""
    points = _points(options)
    by_age = {option.code - option.id for option in points}
    by_place = {option.code - place for place, option in enumerate(points)}
    return coded_by_label(options) if 1 in (len(by_age), len(by_place)) else list(options)


def are_set_by_hand(options: Sequence[Option]) -> bool:
    return any(option.code != _number(option) for option in _points(following_labels(options)))


def coded_by_label(options: Sequence[Option], typed: Collection[int] = ()) -> list[Option]:
    """The options whose ids are in `typed` keep their codes. Any other in the way is moved on."""
    if not (points := _points(options)):
        return list(options)
    codes = {option.id: _number(option) for option in points}
    codes |= {option.id: option.code for option in options if option.id in typed}
    taken = set(codes.values())
    wanted = {
        option.id: _number(option) if _is_number(option) and not option.missing else option.code
        for option in options
        if option.id not in codes
    }
    spare = count(max([*taken, *wanted.values()]) + 1)
    for option_id, code in wanted.items():
        codes[option_id] = next(spare) if code in taken else code
        taken.add(codes[option_id])
    return [replace(option, code=codes[option.id]) for option in options]


def _points(options: Sequence[Option]) -> list[Option]:
    """The points of the scale, if each is a different whole number."""
    points = [o for o in options if not (o.retired or o.missing or sounds_missing(o.label))]
    is_numbered = all(map(_is_number, points)) and len(set(map(_number, points))) == len(points)
    return points if is_numbered else []


def _is_number(option: Option) -> bool:
    return bool(WHOLE_NUMBER.fullmatch(option.label))


def _number(option: Option) -> int:
    return int(option.label.replace("−", "-"))
