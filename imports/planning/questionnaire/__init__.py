"""What a questionnaire's columns have in common: scales, grids, rankings and “Other” boxes."""

import re
from collections import Counter

from imports.layout import Entry, Layout
from imports.planning.questionnaire.grids import is_statement

FEWEST_ALIKE, FEWEST_NUMBERED_ITEMS = 3, 5
CLASS_LIST = re.compile(r"name|student|pupil|candidate", re.I)
EXAM_ANSWER = re.compile(r".|[\d.,]+|true|false|(in)?correct|right|wrong", re.I)


def has_grading(layout: Layout) -> bool:
    return any(e.draft.graded or e.draft.points or e.earned for e in layout.entries)


def reads_as_questionnaire(layout: Layout) -> bool:
    """An exam that lacks its key has letters, marks, or other options for every question."""
    choices = [e for e in layout.entries if e.draft.is_asked and (e.draft.options or e.is_joined)]
    alike = Counter(tuple(entry.draft.options) for entry in choices)
    opinions = sum(_asks_an_opinion(e, alike[tuple(e.draft.options)]) for e in choices)
    lettered = sum(map(_is_lettered, choices))
    return (opinions > lettered and 4 * opinions >= len(choices)) or _has_numbered_items(layout)


def _asks_an_opinion(entry: Entry, alike: int) -> bool:
    is_worded = not all(map(EXAM_ANSWER.fullmatch, entry.draft.points_only))
    if entry.draft.is_ungraded_scale:
        return is_worded or is_statement(entry)
    return entry.is_joined or (is_worded and alike >= FEWEST_ALIKE)


def _is_lettered(entry: Entry) -> bool:
    options = entry.draft.options
    return bool(options) and all(len(label) == 1 and label.isalpha() for label in options)


def _has_numbered_items(layout: Layout) -> bool:
    """Marks would start at 0, have a total, or stand beside students' names."""
    asked = [entry.draft for entry in layout.entries if entry.draft.is_asked]
    items = [draft for draft in asked if draft.is_ungraded_scale and "0" not in draft.options]
    is_class = any(e.draft.names_people and CLASS_LIST.search(e.header) for e in layout.entries)
    return 2 * len(items) > len(asked) >= FEWEST_NUMBERED_ITEMS and not (is_class or layout.total)
