"""The questions of a Responses report, from the texts in which Moodle sums them up."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from imports.layout import Entry
from imports.sources.base import drawn_note
from imports.sources.moodle.parts import part_pattern, read_parts
from surveys.table.storage import Mask
from surveys.types.multiple import MultipleChoice
from surveys.types.number import Number
from surveys.types.reading.draft import Draft
from surveys.types.single import SingleChoice
from surveys.types.text import ShortText
from tabular.column import Column
from tabular.numbers import is_number
from tabular.selections import BETWEEN, rejoin, split_labels

PARTS = ("question", "response", "right answer")

Slot = dict[str, Column]  # One position in the test: a column for each of the parts that it has.
Places = list[tuple[Slot, list[str]]]  # Where a question was met, and in which wordings.


@dataclass
class Asked:
    entry: Entry
    is_typed: bool = False  # So Moodle may accept more than the one answer that it shows.
    # Of a question with parts. Each earns its share, and a wrong one loses nothing.
    right_parts: frozenset[str] = frozenset()

    @property
    def given(self) -> Mask:
        """Who was given the question."""
        not_asked = self.entry.not_asked
        return np.ones(len(self.entry.cells), bool) if not_asked is None else ~not_asked


def read_questions(slots: list[Slot], notes: list[str]) -> list[Asked]:
    """A column is a position in the test, where each person may have met another question."""
    met: dict[object, Places] = defaultdict(list)
    for number, slot in enumerate(slots):
        wordings: dict[object, list[str]] = defaultdict(list)
        for text in slot["question"].counts if "question" in slot else ():
            wordings[tuple(sorted(re.findall(r"[^\s:;{}]+", text)))].append(text)  # They shuffle.
        for words, texts in wordings.items() or [(number, [])]:
            repeated = len(wordings) == 1 and words in met and len(met[words][0][1]) > 0
            met[(words, number) if repeated and _fixed(met[words]) else words].append((slot, texts))
    asked = [_question(number, places) for number, places in enumerate(met.values(), 1)]
    if len(asked) > len(slots):
        notes.append(drawn_note())
        for question, places in zip(asked, met.values(), strict=True):
            if all(texts for _slot, texts in places):
                question.entry.not_asked = ~np.any([_met(*place) for place in places], axis=0)
    return asked


def _fixed(places: Places) -> bool:
    """Whether everybody met this wording in one position, so that a repeat is another question."""
    slot, texts = places[0]
    return len(texts) == len(slot["question"].counts)


def _question(number: int, places: Places) -> Asked:
    responses = _gather(places, "response")
    keyed = [place for place in places if "right answer" in place[0]]
    rights = list(_gather(keyed, "right answer").counts) if keyed else []
    texts = [text for _slot, wordings in places for text in wordings]
    draft = Draft(f"Q{number}", texts[0] if texts else "")
    entry = Entry(draft, responses, f"Response {number}")
    if len({frozenset(_pieces(right)) for right in rights}) > 1:
        entry.notes.append(
            _(
                "The right answer differs between people, so this column holds several "
                "questions and is left ungraded. Download the report with question texts."
            )
        )
        return Asked(entry)
    cells = [*rights, *responses.counts]
    if cells and (pattern := part_pattern(_pieces(cells[0]))):
        return Asked(entry, right_parts=read_parts(entry, pattern, rights))
    stem, options = _stem_and_options(texts, cells)
    if options:
        draft.text, draft.options, draft.order_guessed = stem, options, len(texts) > 1
        parts = {cell: split_labels(_spaced(cell), options, options.__contains__) for cell in cells}
    elif not texts:
        parts = {cell: _pieces(cell) for cell in cells}
    else:
        parts = {cell: [cell] for cell in cells}
    draft.answer = parts[rights[0]] if rights else []
    if len(draft.answer) > 1 or (options and any(len(each) > 1 for each in parts.values())):
        draft.type, draft.partial_credit = MultipleChoice.key, True
        entry.cells = responses.map(lambda cell: cell and BETWEEN.join([*parts[cell], ""]))
    elif options:
        draft.type = SingleChoice.key
        entry.cells = responses.map(_spaced)
    elif texts and rights and all(map(is_number, cells)):
        draft.type = Number.key
    elif texts and rights and len(set(cells)) > 2:  # With two, it may be true or false.
        draft.type = ShortText.key
    entry.is_one_answer = bool(texts or rights)
    return Asked(entry, not options and draft.type != MultipleChoice.key)


def _met(slot: Slot, texts: list[str]) -> Mask:
    return slot["question"].where(set(texts).__contains__)


def _gather(places: Places, part: str) -> Column:
    """Each person's cell from the position where they met the question."""
    gathered: Column | None = None
    for slot, texts in places:
        cells = slot[part]
        if texts:
            met = _met(slot, texts)
            cells = Column.of([*cells.values, ""], np.where(met, cells.codes, len(cells.values)))
            cells = cells.take(np.arange(len(cells)))
        gathered = cells if gathered is None else gathered.joined(cells, "; ")
    assert gathered is not None
    return gathered


def _spaced(text: str) -> str:
    return " ".join(text.replace("\n; ", "; ").split())


def _pieces(text: str, separator: str = "; ") -> list[str]:
    return [_spaced(piece) for piece in text.split(separator) if piece.strip()]


def _stem_and_options(texts: list[str], cells: list[str]) -> tuple[str, list[str]]:
    """A choice question is written "stem: one; two; three", often with a line for each option.

    A stem may hold colons too, so the options are the shortest list that has all the answers.
    """
    text = texts[0] if texts else ""
    separator = "\n; " if "\n; " in text else "; "
    answers = [_pieces(cell) for cell in cells]
    given = {piece for pieces in answers for piece in pieces}
    colons = [colon.end() for colon in re.finditer(": ", text[: text.rfind(separator) + 1])]
    for start in sorted(colons[-20:], key=lambda end: (text[end - 3] != "\n", -end)):
        options = _pieces(text[start:], separator)
        if not given <= {piece for option in options for piece in _pieces(option)}:
            continue
        if separator == "; ":
            options = _rejoined([_pieces(each[start:]) for each in texts], answers)
        if len(set(options)) > 1:
            return text[: start - 2].strip(), list(dict.fromkeys(options))
    return text, []


def _rejoined(listings: list[list[str]], answers: list[list[str]]) -> list[str]:
    """The options of the first listing, where one of them may itself hold a semicolon."""
    together = {piece for pieces in answers if len(pieces) > 1 for piece in pieces}
    return rejoin([*listings, *answers], "; ", lambda *pair: together.issuperset(pair))[0]
