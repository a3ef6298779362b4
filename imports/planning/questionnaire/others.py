"""Joining the words typed beside “Other” to their question."""

import re
from collections import Counter
from contextlib import suppress

from django.utils.translation import gettext as _

from imports.layout import Entry, Layout
from imports.planning.options import options_of
from surveys.types.choices import OTHER_LIMIT
from surveys.types.reading.base import KeyControl
from surveys.types.reading.draft import Draft, Role
from tabular.column import Column
from tabular.errors import CellError, shorten
from tabular.options import Options
from tabular.selections import BETWEEN

OTHER = r"(?:others?|sonstiges?|andere?s?|autres?|otr[oa]s?)"
OTHER_OPTION = re.compile(rf"-oth-|{OTHER}\s*(?:[(:,.…\-–].*|please.*)?|.*self-describe.*", re.I)
OTHER_BOX = re.compile(
    rf"(?:^|[\W_]){OTHER}(?:[\W_]+(?:text|please specify|specify))?\W*$|^if\b.*\bother\b|_TEXT$",
    re.I,
)
# A column with "Other" answers among its own has a few common answers and several rare ones.
FEWEST_ANSWERS, MOST_COMMON, FEWEST_RARE, RARE = 50, 12, 3, 2


def join_other_columns(layout: Layout, is_appending: bool) -> None:
    """A column joins its question, if all who wrote in it chose “Other” or nothing."""
    kept: list[Entry] = []
    for entry in layout.entries:
        is_box = _is_box(entry, is_appending)
        question = _question_of(entry, layout.entries, kept[-1:]) if is_box else None
        if not (question and (question.draft.other or not is_appending) and _join(question, entry)):
            kept.append(entry)
    layout.entries = kept


def _takes_several(draft: Draft) -> bool:
    return draft.reader.key_control is KeyControl.PICK_SEVERAL


def _is_choice(draft: Draft) -> bool:
    takes_one = draft.reader.key_control is KeyControl.PICK_ONE
    return _takes_several(draft) or (takes_one and not draft.is_ungraded_scale)


def _is_box(entry: Entry, is_appending: bool) -> bool:
    draft = entry.draft
    if entry.question or entry.role_is_given or (entry.listed and not is_appending):
        return False
    is_named = any(OTHER_BOX.search(words[:300]) for words in (draft.name, draft.text))
    return is_named and not draft.graded and max(map(len, entry.cells.values)) <= OTHER_LIMIT


def _question_of(box: Entry, entries: list[Entry], previous: list[Entry]) -> Entry | None:
    """The column whose name begins its own, or else the one before it."""
    named = [entry for entry in entries if box.draft.name.startswith(f"{entry.draft.name}_")]
    found = max(named or previous, key=lambda entry: len(entry.draft.name), default=None)
    is_open = found and found.other is None and not found.draft.graded
    return found if found and is_open and _is_choice(found.draft) else None


def _chosen(entry: Entry, options: Options, cell: str) -> list[str]:
    with suppress(CellError):
        return entry.draft.reader.chosen(options, cell) if cell else []
    return []


def _join(entry: Entry, box: Entry) -> bool:
    draft, options = entry.draft, options_of(entry)
    label = draft.other or next(filter(OTHER_OPTION.fullmatch, draft.options), "")
    writers = {
        cell: _chosen(entry, options, cell) for cell in entry.cells.take(box.cells.filled).values
    }
    if not label and box.draft.name.endswith("_TEXT"):  # Qualtrics has a box beside any option.
        shared = [each for each in draft.options if all(each in c for c in writers.values())]
        label = shared[0] if len(shared) == 1 else ""
    names_it = any(draft.name in words for words in (box.draft.name, box.draft.text))
    names_it = names_it or bool(draft.text and draft.text in box.draft.text)
    if not label and not (writers and names_it):
        return False
    label = label or _("Other")
    # Some tools keep no tick for "Other", only its words.
    unticked = {cell for cell, chosen in writers.items() if label not in chosen}
    takes_several = _takes_several(draft)
    if any(cell and not (takes_several and BETWEEN in cell) for cell in unticked):
        return False
    tick = label + BETWEEN * takes_several
    pairs, codes = entry.cells.pairs(box.cells.map(lambda words: words and tick))
    cells = (cell + mark if cell in unticked else cell for cell, mark in pairs)
    entry.cells, entry.other = Column.of(cells, codes), box.cells
    entry.tags = box.tags
    _offer_other(entry, label)
    note = _("The words in “%(column)s” are kept with the option “%(option)s”.")
    entry.notes.append(note % {"column": shorten(box.draft.name), "option": shorten(label)})
    return True


def _offer_other(entry: Entry, label: str) -> None:
    draft = entry.draft
    if not entry.question and (label not in draft.options or not draft.codes):
        draft.options = [*(each for each in draft.options if each != label), label]
    draft.other, entry.is_joined = label, True


def holds_typed_answers(layout: Layout) -> bool:
    """Google Forms, known by its first column, puts what was typed in place of “Other”."""
    first = layout.entries[0]
    return first.draft.role is Role.SUBMITTED and first.header.casefold() == "timestamp"


def gather_typed_answers(entry: Entry, offered: list[str] | None = None) -> None:
    """Answers that are not `offered` become “Other”. With None, the common ones were offered."""
    draft = entry.draft
    if not _is_choice(draft) or entry.listed or entry.other is not None or draft.graded:
        return
    options, takes_several = options_of(entry), _takes_several(draft)
    named = {
        cell: _chosen(entry, options, cell) or list(draft.reader.count_options({cell: 1}))
        for cell in entry.cells.counts
    }
    offered = offered or _common(entry, named)
    listed = Options(offered)
    typed = {c: [each for each in labels if not listed.find(each)] for c, labels in named.items()}
    if not offered or not any(typed.values()) or max(map(len, named)) > OTHER_LIMIT:
        return
    label = draft.other or next(filter(OTHER_OPTION.fullmatch, offered), _("Other"))

    def ticked(cell: str) -> str:
        if not typed.get(cell):
            return cell
        labels = [*filter(listed.find, named[cell]), label]
        return "".join(each + BETWEEN for each in labels) if takes_several else label

    def words(cell: str) -> str:
        if not typed.get(cell):
            return ""
        return ", ".join(sorted(typed[cell], key=cell.find)) if takes_several else cell

    entry.cells, entry.other = entry.cells.map(ticked), entry.cells.map(words)
    draft.options = list(offered)
    _offer_other(entry, label)
    note = _("Rare answers are read as “%(option)s”, and their words are kept.")
    entry.notes.append(note % {"option": shorten(label)})


def _common(entry: Entry, named: dict[str, list[str]]) -> list[str]:
    counts = Counter[str]()
    for cell, labels in named.items():
        counts.update(dict.fromkeys(labels, entry.cells.counts[cell]))
    draft = entry.draft
    rare = {label for label in draft.points_only if counts[label] <= RARE}
    common = [label for label in draft.options if label not in rare]
    are_few = 4 * sum(counts[label] for label in rare) < counts.total() >= FEWEST_ANSWERS
    are_words = sum(not label.isdigit() and len(label) > 2 for label in rare) >= FEWEST_RARE
    return common if are_few and are_words and 1 < len(common) <= MOST_COMMON else []
