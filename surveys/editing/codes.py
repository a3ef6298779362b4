"""The codes of a scale's points, from which its means are taken.

On a scale of whole numbers the point labelled 0 counts as 0, unless it was coded by hand.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import count

from surveys.models import Option
from surveys.types.missing import sounds_missing

WHOLE_NUMBER = re.compile(r"[-+−]?[0-9]{1,9}")


def for_scale(options: Sequence[Option], old: Sequence[Option], typed: Set[int]) -> list[Option]:
    """Codes for what the `old` options have become. Those whose ids are `typed` keep theirs."""
    was_by_hand = any(option.code != _number(option) for option in _points(following_labels(old)))
    if not was_by_hand and (points := _points(options)):
        options = _by_label(options, typed)
        typed |= {option.id for option in points}
    new = {option.id for option in options} - {option.id for option in old}
    return following_labels(_counting_on(options, new - typed, typed))


def following_labels(options: Sequence[Option]) -> list[Option]:
    """Replace codes 1, 2, 3… by the numbers in the labels. Reversed or weighted codes stay."""
    points = _points(options)
    by_age = {option.code - option.id for option in points}
    by_place = {option.code - place for place, option in enumerate(points)}
    return _by_label(options, set()) if 1 in (len(by_age), len(by_place)) else list(options)


def _by_label(options: Sequence[Option], typed: Set[int]) -> list[Option]:
    numbered = [
        replace(o, code=_number(o)) if _is_number(o) and not o.missing and o.id not in typed else o
        for o in options
    ]
    return _making_way(numbered, typed | {option.id for option in _points(options)})


def _counting_on(options: Sequence[Option], new: Set[int], typed: Set[int]) -> list[Option]:
    """New options take the next codes, and missing ones last, so that they leave no gap."""
    last = max((o.code for o in options if not (o.missing or o.id in new)), default=0)
    settled = typed | new | {option.id for option in options if not option.missing}
    taken = {option.code for option in options if option.id in typed}
    free = (code for code in count(last + 1) if code not in taken)
    in_turn = sorted(options, key=lambda option: option.missing)
    codes = {option.id: next(free) for option in in_turn if option.id in new}
    return _making_way([replace(o, code=codes.get(o.id, o.code)) for o in options], settled)


def _making_way(options: list[Option], settled: Set[int]) -> list[Option]:
    """Give a spare code to any option whose code one of the `settled` options needs."""
    taken = {option.code for option in options if option.id in settled}
    spare = count(max((option.code for option in options), default=0) + 1)
    for place, option in enumerate(options):
        if option.id not in settled:
            options[place] = replace(option, code=next(spare)) if option.code in taken else option
            taken.add(options[place].code)
    return options


def _points(options: Sequence[Option]) -> list[Option]:
    """The points of the scale, if each is a different whole number."""
    points = [o for o in options if not (o.retired or o.missing or sounds_missing(o.label))]
    is_numbered = all(map(_is_number, points)) and len(set(map(_number, points))) == len(points)
    return points if is_numbered else []


def _is_number(option: Option) -> bool:
    return bool(WHOLE_NUMBER.fullmatch(option.label))


def _number(option: Option) -> int:
    return int(option.label.replace("−", "-"))
