"""Matching and embedded-answers questions, whose summaries list an answer for each part."""

import re

from imports.layout import Entry
from surveys.types.blanks import Blanks
from surveys.types.matching import Matching
from surveys.types.reading.parts import Pair, cell_of, key_of
from tabular.selections import BETWEEN

MATCH = re.compile(r"(.+?) -> (.+)")
EMBEDDED = re.compile(r"\w+ (\d+): ?(.*)")
# "Match: {Peru; Chile} -> {Lima; Santiago}"
LISTS = re.compile(r"(.*?)\{.*\} -> \{(.*)\}", re.S)
GAP = re.compile(r"_{5}|\{[^{}]*\}")


def part_pattern(pieces: list[str]) -> re.Pattern[str] | None:
    """What each piece of a response looks like, if it has parts."""
    fitting = (each for each in (EMBEDDED, MATCH) if all(map(each.fullmatch, pieces)))
    return next(fitting, None) if len(pieces) > 1 else None


def read_parts(entry: Entry, pattern: re.Pattern[str], rights: list[str]) -> frozenset[str]:
    """Fill in the entry. Returns the pieces that a wholly right answer's cell has."""
    draft = entry.draft
    right = _pairs(rights[0], pattern) if rights else []
    given = [pair for cell in entry.cells.counts for pair in _pairs(cell, pattern)]
    entry.cells = entry.cells.map(lambda cell: cell_of(_pairs(cell, pattern)))
    draft.parts = list(dict.fromkeys(part for part, _words in right or given))
    draft.answer = key_of({part: [words] for part, words in right}) if right else []
    if pattern is EMBEDDED:
        draft.type = Blanks.key
        draft.parts.sort(key=lambda number: number.zfill(4))
        if len(GAP.findall(draft.text)) == len(draft.parts):
            numbers = iter(draft.parts)
            draft.text = GAP.sub(lambda _gap: f"[blank {next(numbers)}]", draft.text)
    else:
        draft.type = Matching.key
        options = {words for _part, words in right + given}
        if lists := LISTS.fullmatch(draft.text):
            pieces = {piece for option in options for piece in option.split("; ")}
            options |= {" ".join(each.split()) for each in lists[2].split("; ")} - pieces - {""}
            draft.text = lists[1].strip()
        draft.options = sorted(sorted(options), key=str.casefold)  # Moodle shuffles them.
    return frozenset(filter(None, cell_of(right).split(BETWEEN)))


def _pairs(cell: str, pattern: re.Pattern[str]) -> list[Pair]:
    """A piece that starts no part follows a semicolon in the answer before it."""
    pairs: list[Pair] = []
    for piece in " ".join(cell.split()).split("; "):
        if found := pattern.fullmatch(piece):
            pairs.append((found[1], found[2]))
        elif pairs:
            pairs[-1] = pairs[-1][0], f"{pairs[-1][1]}; {piece}"
        elif piece:
            pairs.append((piece, piece))  # It is reported with its row, as no part has this name.
    return [(part, words) for part, words in pairs if words not in ("", "-")]
