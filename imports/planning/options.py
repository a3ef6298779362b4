"""Working out a choice question's options, and their order, from the answers given."""

import re
from collections import Counter, defaultdict
from string import ascii_uppercase

from django.utils.translation import gettext as _

from imports.layout import Entry
from surveys.editing.worded_scales import scale_with
from surveys.types.base import Measure
from surveys.types.reading.draft import Draft
from tabular import limits
from tabular.headers import series, stem
from tabular.numbers import number_or_none
from tabular.options import Options, loosely
from tabular.selections import LETTERS

POINTS_OF_A_SCALE = [str(number) for number in range(11)]


def find_options(entry: Entry) -> None:
    """List the options that the answers and the key show, in the likeliest order."""
    draft = entry.draft
    if len(entry.cells.counts) > 100 * limits.OPTIONS:
        return
    cells = entry.cells.counts | {cell: entry.cells.counts.get(cell, 0) for cell in draft.answer}
    counts = draft.reader.count_options(cells)
    # A tool that marked the answers judged each spelling separately, so they are not merged.
    labels = list(counts) if entry.is_marked else merge_spellings(counts, entry.notes)
    missing = _missing(entry, labels)
    points, draft.order_guessed = in_order([label for label in labels if label not in missing])
    draft.options = points + missing


def _missing(entry: Entry, labels: list[str]) -> list[str]:
    """Options such as "Not applicable", which follow the others and have no say in their order."""
    found = sorted(filter(entry.draft.may_be_missing, labels))
    return [] if entry.draft.answer or entry.earned or len(found) == len(labels) else found


def merge_spellings(counts: Counter[str], notes: list[str]) -> list[str]:
    """One label for "B", "b" and "B.": the most frequent, and for a letter its capital."""
    spellings = defaultdict(list)
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
        spellings[loosely(cell)].append(cell)
    labels = []
    for loose, cells in spellings.items():
        is_code = len(loose) == 1 and loose.isascii() and loose.isalnum()
        is_plain = is_code or loose.isdigit() or LETTERS.fullmatch(cells[0])
        labels.append(loose.upper() if is_plain else cells[0])
        if not is_plain and len(cells) > 1:
            notes.append(
                _("“%(other)s” is read as “%(label)s”. List both as options to keep them apart.")
                % {"other": cells[1], "label": cells[0]}
            )
    return labels


def in_order(labels: list[str]) -> tuple[list[str], bool]:
    """The labels in order, and whether that order is only a guess."""
    numbers = {label: number_or_none(label) for label in labels}
    if None not in numbers.values():
        return sorted(labels, key=lambda label: numbers[label] or 0), False
    if all(map(LETTERS.fullmatch, labels)):
        return sorted(labels, key=lambda label: (len(label), label)), False
    if scale := scale_with(map(loosely, labels)):
        return sorted(labels, key=lambda label: scale.index(loosely(label))), len(labels) > 2
    return sorted(labels, key=_naturally), len(labels) > 2


def _naturally(label: str) -> list[str]:
    """Sorts "2 days" before "10 days"."""
    parts = re.split(r"(\d+)", label.casefold())
    return [part.zfill(12) if part.isdigit() else part for part in parts]


def families(entries: list[Entry]) -> list[list[Entry]]:
    """The entries whose names differ only in a final number or letter."""
    by_stem = defaultdict(list)
    for entry in entries:
        by_stem[stem(entry.draft.name)].append(entry)
    return list(by_stem.values())


def in_series(entries: list[Entry]) -> list[Entry]:
    """Those that are numbered like Q1, Q2, Q3, if most are; else all."""
    numbered = series([entry.draft.name for entry in entries], list(range(len(entries))))
    return [entries[at] for at in numbered] or entries


def share_options(entries: list[Entry]) -> None:
    """Add the options that nobody chose, where columns such as Q1, Q2, Q3 show that they exist."""
    for family in families([entry for entry in entries if entry.draft.options]):
        drafts = [entry.draft for entry in family]
        missing = [_missing(entry, entry.draft.options) for entry in family]
        for draft, own in zip(drafts, missing, strict=True):
            draft.options = [label for label in draft.options if label not in own]
        _share_letters([d for d in drafts if all(map(LETTERS.fullmatch, d.options))])
        _share_numbers([d for d in drafts if set(d.options) <= set(POINTS_OF_A_SCALE)])
        _share_words([e.draft for e in family if not (e.draft.answer or e.earned)])
        for draft, own in zip(drafts, missing, strict=True):
            draft.options += [label for label in own if label not in draft.options]


def _share_letters(drafts: list[Draft]) -> None:
    """Not for a lone column, whose E and F may be English and French."""
    used = {label for draft in drafts for label in draft.options if len(label) == 1}
    if used and (len(drafts) > 1 or "A" in used):
        letters = ascii_uppercase[: ascii_uppercase.index(max(used)) + 1]
        for draft in drafts:
            draft.options = [*letters, *(label for label in draft.options if len(label) > 1)]


def _share_numbers(drafts: list[Draft]) -> None:
    """Not for answers such as 2, 4 and 8, between which no option need lie."""
    used = {int(label) for draft in drafts for label in draft.options}
    scale = POINTS_OF_A_SCALE[min(used, default=0) : max(used, default=0) + 1]
    if len(scale) == len(used) or all(draft.kind.measure is Measure.ORDINAL for draft in drafts):
        for draft in drafts:
            draft.options = list(scale)


def _share_words(drafts: list[Draft]) -> None:
    fullest = max(drafts, key=lambda draft: len(draft.options), default=None)
    for draft in drafts:
        if fullest and set(draft.options) < set(fullest.options):
            draft.options, draft.order_guessed = list(fullest.options), fullest.order_guessed


def options_of(entry: Entry) -> Options:
    return entry.draft.options_in(entry.cells.counts)
