"""Neighbouring columns whose headers share a heading, as the rows of a grid do."""

from collections.abc import Callable, Iterable
from itertools import groupby

from imports.layout import Entry

HEADING_LIMIT = 500
MOST_ROWS = 100
WORDS_IN_A_STATEMENT = 4


def heading_and_row(entry: Entry) -> tuple[str, str]:
    """From "Heading [row]", "[row] Heading", "Heading - row" or "Heading: row"; else empty."""
    text = " ".join((entry.draft.text or entry.draft.name).split())
    if text.endswith("]"):
        heading, _bracket, row = text[:-1].partition("[")
    elif text.startswith("["):
        row, _bracket, heading = text[1:].partition("]")
    else:
        separator = next((each for each in (" - ", " – ") if each in text), ": ")
        heading, _separator, row = text.partition(separator)
    heading, row = heading.strip(), row.strip()
    return (heading, row) if heading and row else ("", "")


def heading_of(entry: Entry) -> str:
    return heading_and_row(entry)[0]


def is_statement(entry: Entry) -> bool:
    words = (entry.draft.text or entry.draft.name).split()
    return sum(len(word) > 1 and word.isalpha() for word in words) >= WORDS_IN_A_STATEMENT


def runs(entries: Iterable[Entry], shared: Callable[[Entry], object]) -> list[list[Entry]]:
    """The neighbours for which `shared` gives the same, leaving out those for which it is empty."""
    return [list(run) for key, run in groupby(entries, shared) if key]


def make_grids(entries: list[Entry]) -> None:
    def shape(entry: Entry) -> object:
        draft, heading = entry.draft, heading_of(entry)
        is_row = draft.is_ungraded_scale and not entry.is_settled
        return is_row and 0 < len(heading) <= HEADING_LIMIT and (heading, draft.options)

    grids = [run for run in runs(entries, shape) if 1 < len(run) <= MOST_ROWS]
    for number, rows in enumerate(grids, 1):
        for entry in rows:
            entry.draft.grid, entry.draft.text = heading_and_row(entry)
            entry.draft.grid_number = number
