"""The rows of a plain table that are not respondents: the key, the points, a summary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from django.utils.translation import gettext as _

from imports.cells.options import loosely
from tabular.headers import names_a_person
from tabular.numbers import is_number
from tabular.table import Table

KEY = re.compile(
    r"(answer |master |correct )?key|(correct |right )?answers?|correct|solutions?"
    r"|lösung(en)?|schlüssel|clave|corrigé|gabarito|sleutel"
)
POINTS = re.compile(
    r"(max(imum|\.)? |possible )?(points?|marks?|score)( possible| available)?"
    r"|maximum|max|weights?|out of|punkte|puntos|barème"
)
SUMMARY = re.compile(
    r"(grand |class |overall )?(totals?|sum|average|avg|mean|median)( score| mark)?|count|variance"
    r"|(%|percent|number|no\.?|total) (correct|right)|st(an)?d?(ard)?\.? ?dev(iation)?"
    r"|minimum|(high|low)est( score| mark)?|difficulty|facility|discrimination|p[- ]value"
)
# These are also people's names or initials, so they count only straight after a summary row.
FURTHER_SUMMARY = re.compile(r"min|sd|n|mode|range")
EXTREMES = [{"min", "max"}, {"minimum", "maximum"}]
# Scanners give the key sheet an id such as 0000 or 9999.
PLACEHOLDER = re.compile(r"0*|9{3,}|-")
DECORATION = re.compile(r"[-–=_]*|[(\[]\D*[)\]]")
EDGE_ROWS = 12


@dataclass(frozen=True)
class Labelled:
    """Its label is blanked out of `cells`."""

    number: int
    label: str
    cells: list[str]


def labelled_rows(table: Table) -> Iterator[Labelled]:
    people = [at for at, header in enumerate(table.headers) if names_a_person(header)]
    for number, cells in table.above.items():
        row = labelled(number, cells, people)
        if row and sum(map(bool, row.cells)) > max(1, len(cells) / 3):
            yield row
    candidates = {*range(len(table))[:EDGE_ROWS], *range(len(table))[-EDGE_ROWS:]}
    for column in (table.columns[at] for at in {0, *people}):  # Sorting puts a key anywhere.
        words = (cell for cell in column.values if len(cell) < 20 and not cell[-1:].isdigit())
        candidates |= {column.first_row_of(cell) for cell in words if KEY.fullmatch(cell.lower())}
    for index in sorted(candidates):
        cells = table.row(index)
        row = labelled(int(table.row_numbers[index]), cells, people)
        if row and _is_no_respondent(table, cells, row, people):
            yield row


def without_summaries(table: Table) -> Table:
    """People add totals and averages under any tool's download, and units under its header."""
    numbers = _summary_rows(table)
    if len(table) and all(map(DECORATION.fullmatch, table.row(0))):
        numbers.insert(0, int(table.row_numbers[0]))
    note = _("Row %(row)s is not a response and is left out.")
    notes = (*table.notes, *(note % {"row": number} for number in numbers))
    return replace(table.take(~np.isin(table.row_numbers, numbers)), notes=notes)


def _summary_rows(table: Table) -> list[int]:
    numbers = {row.number for row in labelled_rows(table) if SUMMARY.fullmatch(row.label)}
    last = {
        int(table.row_numbers[index]): loosely(next(filter(None, table.row(index)), ""))
        for index in range(len(table))[-EDGE_ROWS:]
    }
    # Next to the lowest score, "Max" is the highest one, and not the most that could be earned.
    for pair in pairwise(last):
        if {last[number] for number in pair} in EXTREMES:
            numbers.update(pair)
    for before, number in pairwise(last):
        if before in numbers and FURTHER_SUMMARY.fullmatch(last[number]):
            numbers.add(number)
    return sorted(numbers)


def labelled(number: int, cells: list[str], people: list[int]) -> Labelled | None:
    """A label stands where a name would, or else in the first cell that holds anything."""
    first = [at for at, cell in enumerate(cells[:4]) if not PLACEHOLDER.fullmatch(cell)][:1]
    labels = {
        at: label
        for at in (*first, *people)
        if (label := loosely(cells[at]).strip("*:_ ").replace("_", " "))
        and any(pattern.fullmatch(label) for pattern in (KEY, POINTS, SUMMARY))
    }
    if not labels:
        return None
    blanked = {*labels, *range(first[0] if first and first[0] in labels else 0)}
    rest = ["" if at in blanked else cell for at, cell in enumerate(cells)]
    return Labelled(number, next(iter(labels.values())), rest)


def _is_no_respondent(table: Table, cells: list[str], row: Labelled, people: list[int]) -> bool:
    """People are called Max and Key too, and "Correct" and "Average" are also answers."""
    if any(row.cells[at] and not _is_filler(row.cells[at], row.label) for at in people):
        return False
    place = next(at for at, c in enumerate(cells) if c != row.cells[at] and c.strip("09-"))
    counts = table.columns[place].counts
    is_nameless = bool(people) and any(len(table.columns[at].counts) > 1 for at in people)
    if (
        not is_nameless
        and place not in people
        and (1 < len(counts) < len(table) / 2 or counts[cells[place]] > 1)
    ):
        return False
    if row.label == "max" and not all(c == cells[place] or re.search(r"\d", c) for c in counts):
        return False
    return not POINTS.fullmatch(row.label) or any(map(is_number, row.cells))


def _is_filler(cell: str, label: str) -> bool:
    """A sheet that numbers its rows numbers the answer key too; nobody is called that."""
    return bool(PLACEHOLDER.fullmatch(cell)) or label == "answer key"


def describes_columns(table: Table) -> bool:
    """Whether the first row is a second header: different words over columns of codes."""
    coded = [
        column[0]
        for column in table.columns
        if 1 < len(column.counts) < 100
        and all(len(cell) < 3 or is_number(cell) for cell in column.counts if cell != column[0])
    ]
    words = {cell for cell in coded if len(cell) > 3 and not is_number(cell)}
    return len(table) > 3 and len(words) >= max(2, 0.6 * len(coded))
