"""Joining the columns in which people ranked some items into one question."""

import re
from collections.abc import Callable
from itertools import takewhile

import numpy as np
from django.utils.translation import gettext as _

from imports.layout import Entry, Layout
from imports.planning.questionnaire.grids import heading_and_row, heading_of, runs
from surveys.editing.parts import MOST_PARTS
from surveys.types.missing import sounds_missing
from surveys.types.ordering import Ordering
from surveys.types.reading.draft import Draft
from tabular.column import Column, Indices
from tabular.headers import stem

PLACE = re.compile(
    r"(?:rank|choice|#)? ?(\d\d?)(?:\.0|st|nd|rd|th)?(?: choice| place| [-(=]\D{1,40})?", re.I
)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
SAYS_RANK = re.compile(r"(?<![a-z])(rank|order of (preference|importance|priority))", re.I)
# Ratings that never tie in this many rows are no accident.
TELLING_ROWS = 20
FEWEST_MENTIONS = 5


def join_rankings(layout: Layout, is_wanted: Callable[[str], bool] = bool) -> None:
    """`is_wanted` is given the name that the joined question would have."""
    for run in runs(layout.entries, _family):
        if not 2 < len(run) <= MOST_PARTS:
            continue
        places = _places_under_items(run) or _items_under_places(run)
        name = _shared_name(run)
        if not places and _says_rank(run):
            note = _("These columns are not one ranking: a place is given twice or cannot be read.")
            run[0].notes.append(note)
        elif places and is_wanted(name):
            draft = Draft(name, heading_of(run[0]), Ordering.key)
            joined = Entry(draft, draft.reader.join(draft, places), name)
            note = _("Its %(count)s columns are read as one ranking.") % {"count": len(run)}
            joined.notes.append(note)
            joined.is_joined = True
            first = next(at for at, entry in enumerate(layout.entries) if entry is run[0])
            layout.entries[first : first + len(run)] = [joined]


def _family(entry: Entry) -> str:
    draft = entry.draft
    if entry.listed or entry.role_is_given or not draft.is_asked or draft.parts:
        return ""
    said = SAYS_RANK.search(draft.name)
    by_word = said and draft.name[: said.end()]
    return heading_of(entry) or by_word or draft.name.rpartition("_")[0] or stem(draft.name)


def _shared_name(run: list[Entry]) -> str:
    names = [entry.draft.name for entry in run]
    if not run[0].draft.text and heading_of(run[0]):
        return heading_of(run[0])
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    start = "".join(letters[0] for letters in alike)
    whole_words = re.sub(r"(?<=[\W_])[^\W_]+$", "", start).rstrip(" _-.:[(")
    return whole_words if len(whole_words) > 1 else names[0]


def _labels(run: list[Entry]) -> list[str]:
    shared = _shared_name(run)
    return [
        heading_and_row(entry)[1]
        or entry.draft.text
        or entry.draft.name.removeprefix(shared).strip(" _-.:()")
        or entry.draft.name
        for entry in run
    ]


def _place(cell: str) -> int:
    """0 for an item that was not ranked, and -1 for what is no place."""
    if not cell or sounds_missing(cell):
        return 0
    if (word := cell.casefold().removesuffix(" choice")) in ORDINALS:
        return ORDINALS.index(word) + 1
    return (int(found[1]) or -1) if (found := PLACE.fullmatch(cell)) else -1


def _says_rank(run: list[Entry]) -> bool:
    return bool(SAYS_RANK.search(f"{run[0].draft.name} {run[0].draft.text}"))


def _places_under_items(run: list[Entry]) -> dict[str, Column]:
    """A column for each item, in which nobody gave a place twice."""
    labels = _labels(run)
    if len(set(labels)) < len(run) or not all(
        len(entry.cells.counts) <= 2 * len(run)
        and all(0 <= _place(cell) <= len(run) for cell in entry.cells.counts)
        for entry in run
    ):
        return {}
    columns = [entry.cells.map(lambda cell: str(_place(cell) or "")) for entry in run]
    places = np.column_stack(
        [np.array(list(map(_place, cells.values)), np.int8)[cells.codes] for cells in columns]
    )
    if _repeats(places):
        return {}
    telling = np.count_nonzero(np.count_nonzero(places, axis=1) > 2)
    is_ranking = places.any() and (_says_rank(run) or telling >= TELLING_ROWS)
    return dict(zip(labels, columns, strict=True)) if is_ranking else {}


def _items_under_places(run: list[Entry]) -> dict[str, Column]:
    """Columns such as "Rank 1" and "Rank 2", in which nobody named an item twice."""
    if not _says_rank(run) or list(map(_place, _labels(run))) != list(range(1, len(run) + 1)):
        return {}
    items = sorted({cell for entry in run for cell in entry.cells.counts})
    if not len(run) <= len(items) <= MOST_PARTS or any(_place(item) > 0 for item in items):
        return {}
    ids = ["", *items]
    named = np.column_stack(
        [np.array(list(map(ids.index, e.cells.values)), np.int8)[e.cells.codes] for e in run]
    )
    # An item that hardly anybody named may be their own words, which a shared link would show.
    rarest = np.bincount(named.ravel())[1:].min()
    if _repeats(named) or rarest < min(FEWEST_MENTIONS, len(named) / 2):
        return {}
    words, columns = ["", *map(str, range(1, len(run) + 1))], {}
    for number, item in enumerate(items, 1):
        places = (named == number) @ np.arange(1, len(run) + 1)
        columns[item] = Column.of(words, places).take(np.ones(len(places), bool))
    return columns


def _repeats(rows: Indices) -> bool:
    ordered = np.sort(rows, axis=1)
    return bool(((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] > 0)).any())
