"""Giving the items that share a scale the same points, including those that nobody chose."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from django.utils.translation import gettext as _

from imports.layout import Entry, Layout
from imports.planning.options import POINTS_OF_A_SCALE, in_order, share_options
from imports.planning.questionnaire.grids import heading_of, is_statement, runs
from surveys.editing.worded_scales import usual_scale_with
from surveys.types.rating import Rating
from surveys.types.single import SingleChoice
from tabular.headers import stem
from tabular.options import loosely

NUMBER_FIRST = re.compile(r"\(?(\d\d?)(?:\s*[-–=.:)]\s*|\s+\(?|$)(\D*?)\)?")
NUMBER_LAST = re.compile(r"(\D+?)\s*\((\d\d?)\)")
# So many neighbours, with so many answers between them, would have shown any further point.
TELLING_COLUMNS, TELLING_ANSWERS = 3, 150
NO_OPINION = {
    *("no opinion", "not sure", "unsure", "undecided", "can't say", "cannot say", "not used"),
    *("unable to judge", "cannot judge", "no basis to judge", "did not use", "no answer"),
}


@dataclass
class Pool:
    """Items on one scale, and the points that were chosen, as `loosely` spells them."""

    entries: list[Entry]
    points: set[str]
    place: int

    def may_be_on(self, scale: list[str]) -> bool:
        """Not if a shorter scale will do, and its answers would have shown the other points."""
        own = usual_scale_with(self.points) or scale
        if len(own) == len(scale):
            return True
        answers = sum(sum(entry.cells.counts.values()) for entry in self.entries)
        places = list(map(scale.index, self.points))
        if max(places) - min(places) > len(places):  # It skips two, as five points do among seven.
            return answers * TELLING_COLUMNS < TELLING_ANSWERS
        is_telling = len(self.entries) >= TELLING_COLUMNS and answers >= TELLING_ANSWERS
        return not (is_telling and len(own) == len(self.points))

    def fits(self, other: "Pool") -> bool:
        scale = usual_scale_with(self.points | other.points)
        return bool(scale and self.may_be_on(scale) and other.may_be_on(scale))


def share_scales(layout: Layout, unlisted: list[Entry]) -> None:
    """`unlisted` are the entries whose options come from their answers, and not from the file."""
    found = list(filter(_is_open, unlisted))
    ids = set(map(id, found))
    _set_apart_no_opinion(list(filter(_is_open, layout.entries)))
    for entry in layout.entries:
        if id(entry) not in ids and _is_open(entry) and _lists_a_scale(entry):
            entry.draft.type = Rating.key
    for rows in runs(layout.entries, lambda entry: id(entry) in ids and heading_of(entry)):
        _share_in_grid(rows)
    rated = {id(entry) for pool in _pools(found) for entry in _make_ratings(pool, layout.notes)}
    share_options([entry for entry in unlisted if id(entry) not in rated])
    for run in runs(layout.entries, lambda entry: id(entry) in ids and _is_numeric_item(entry)):
        _share_numbers(run)
    for entry in found:
        _follow_numbers(entry)


def _set_apart_no_opinion(entries: list[Entry]) -> None:
    """ "No opinion" may name a scale's middle, but not on a scale that has another."""
    apart: set[str] = set()
    on_scales = []
    for entry in entries:
        words = set(map(loosely, entry.draft.points_only))
        if words - NO_OPINION and usual_scale_with(words - NO_OPINION):
            on_scales.append(entry.draft)
            if len(words - NO_OPINION) > 2 and not usual_scale_with(words):
                apart |= words & NO_OPINION
    missing = {o for d in on_scales for o in d.options if loosely(o) in apart or o in d.off_scale}
    for draft in on_scales if apart else ():
        draft.missing = sorted({*missing, *draft.off_scale})


def _is_open(entry: Entry) -> bool:
    is_choice = entry.draft.type in (SingleChoice.key, Rating.key)
    return is_choice and not entry.is_settled and bool(entry.draft.points_only)


def _lists_a_scale(entry: Entry) -> bool:
    """SPSS lists the points, perhaps with words only at the ends, but seldom calls them ordinal."""
    points = entry.draft.points_only
    words = [word for label in points if (word := loosely(_number_and_words(label)[1]))]
    if len(points) < 3 or len(words) < 2 or not (scale := usual_scale_with(words)):
        return False
    places = list(map(scale.index, words))
    return places in (sorted(places), sorted(places, reverse=True))


def _number_and_words(label: str) -> tuple[str, str]:
    """Of "5 - Agree", "Agree (5)", "5" or "Agree"."""
    if len(label) < 100 and (found := NUMBER_FIRST.fullmatch(label)):
        return found[1], found[2]
    if len(label) < 100 and (found := NUMBER_LAST.fullmatch(label)):
        return found[2], found[1]
    return "", label


def _follow_numbers(entry: Entry) -> None:
    """Labels such as "1 - Never" and "2" give their own order and codes."""
    draft = entry.draft
    parts = {label: _number_and_words(label) for label in draft.points_only}
    codes = {label: number for label, (number, _words) in parts.items() if number}
    words = [words for _number, words in parts.values() if words]
    if len(parts) == len(set(codes.values())) > 2 and words and usual_scale_with(words):
        draft.options = [*sorted(codes, key=lambda label: int(codes[label])), *draft.off_scale]
        draft.type, draft.codes, draft.order_guessed = Rating.key, codes, False


def _spellings(labels: list[str]) -> dict[str, str]:
    return {loosely(label): label for label in reversed(labels)}


def _off_scale(entries: list[Entry]) -> list[str]:
    return sorted(_spellings([label for e in entries for label in e.draft.off_scale]).values())


def _share_in_grid(rows: list[Entry]) -> None:
    """Unless each row has answers of its own, as under "About you: age" and "About you: sex"."""
    own = [set(map(loosely, entry.draft.points_only)) for entry in rows]
    points = _spellings([label for entry in rows for label in entry.draft.points_only])
    overlap = all(first & second for first, second in pairwise(own))
    # One row's slip of the keyboard must not take the others off their scale.
    is_unknown = overlap and len(points) <= 11 and not any(map(usual_scale_with, own))
    if len(rows) > 1 and (usual_scale_with(points) or is_unknown):
        labels, is_guessed = in_order(list(points.values()))
        off_scale = _off_scale(rows)
        for entry in rows:
            entry.draft.options, entry.draft.order_guessed = [*labels, *off_scale], is_guessed


def _is_numeric_item(entry: Entry) -> bool:
    draft = entry.draft
    is_item = is_statement(entry) or heading_of(entry) or stem(draft.name) != draft.name.casefold()
    is_numeric = draft.type == Rating.key and set(draft.points_only) <= set(POINTS_OF_A_SCALE)
    return bool(is_item and is_numeric)


def _share_numbers(run: list[Entry]) -> None:
    """Neighbours take the commonest range from 1, unless several stop short of its top together."""
    ranges = Counter((int(e.draft.points_only[0]), int(e.draft.points_only[-1])) for e in run)
    top = max((each for each in ranges if each[0] == 1), key=ranges.__getitem__, default=(0, 0))[1]
    for items in runs(run, lambda entry: heading_of(entry) or stem(entry.draft.name) or "-"):
        used = [int(label) for entry in items for label in entry.draft.points_only]
        low, high = min(used), max(used)
        if len(run) > 2 and low > 0 and (high == top or (high < top and len(items) == 1)):
            low, high = 1, top
        elif not heading_of(items[0]):
            continue
        for entry in items:
            entry.draft.options = [*POINTS_OF_A_SCALE[low : high + 1], *entry.draft.off_scale]


def _pools(entries: list[Entry]) -> list[Pool]:
    """Each run of like columns joins the nearest fuller one that a usual scale has room for."""
    places = {id(entry): place for place, entry in enumerate(entries)}
    alike = [
        Pool(run, set(map(loosely, run[0].draft.points_only)), places[id(run[0])])
        for run in runs(entries, lambda entry: set(map(loosely, entry.draft.points_only)))
    ]
    pools: list[Pool] = []
    for run in sorted(alike, key=lambda run: -len(run.points)):
        if not usual_scale_with(run.points):
            continue
        fitting = list(filter(run.fits, pools))
        if not fitting:
            pools.append(run)
            continue
        before = run.place - 0.1  # Of two that are as near, the earlier wins.
        distances = [min(abs(places[id(e)] - before) for e in p.entries) for p in fitting]
        nearest = fitting[distances.index(min(distances))]
        nearest.entries += run.entries
        nearest.points |= run.points
    return pools


def _make_ratings(pool: Pool, notes: list[str]) -> list[Entry]:
    """Returns the pool's entries, or none if their words do not show which scale it is."""
    scale = usual_scale_with(pool.points) or []
    added = [word.capitalize() for word in scale if word not in pool.points]
    # Words such as "Good" are on many scales, and in one or two columns are often raters' grades.
    is_vague = "poor" in scale and (len(pool.points) < 4 or len(pool.entries) < TELLING_COLUMNS)
    if len(pool.points) < 3 or is_vague:
        return []
    spelled = _spellings([label for entry in pool.entries for label in entry.draft.options])
    options = [spelled.get(word, word.capitalize()) for word in scale] + _off_scale(pool.entries)
    for entry in pool.entries:
        draft = entry.draft
        draft.type, draft.options, draft.order_guessed = Rating.key, list(options), False
    if added:
        note = _("Nobody chose “%(added)s”. It is added to complete the scale “%(scale)s”.")
        ends = f"{options[0]} … {options[len(scale) - 1]}"
        notes += [note % {"added": label, "scale": ends} for label in added]
    return pool.entries
