"""The rows whose label claims a role, such as Key or Average, and where that label stands."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np
from django.utils.translation import gettext as _

from tabular.column import Column
from tabular.errors import UnreadableError
from tabular.headers import names_a_person, series
from tabular.roles import ColumnRole, RowRole
from tabular.roles.labels import NAMES, claim_of, label_in
from tabular.table import Table

# Scanners give the key sheet an ID such as 0000 or 9999.
PLACEHOLDER = re.compile(r"0*|9{3,}|-")
FIRST_COLUMNS = 4
MOST_NAMESAKES = 20  # No sheet has more rows of points called Max.
MOST_LABELLED = 300


@dataclass(frozen=True)
class Labelled:
    place: int
    cell: str
    label: str
    claim: RowRole
    is_a_name: bool  # Somebody could be called this.
    has_id: bool
    stands_apart: bool  # It lacks the name or ID that people have here.


def people_columns(table: Table) -> list[int]:
    given = table.reading.columns
    return [
        at
        for at, (header, place) in enumerate(zip(table.headers, table.places, strict=True))
        if (given[place] == ColumnRole.ID if place in given else names_a_person(header))
    ]


def labelled_rows(table: Table, people: list[int]) -> dict[int, Labelled]:
    """By index. A label stands where a name would, or else in one of the first columns."""
    everything = list(range(len(table.headers)))
    questions = series(table.headers, everything)
    found: dict[int, Labelled] = {}
    for at in dict.fromkeys([*people, *everything[:FIRST_COLUMNS]]):
        column = table.columns[at]
        for cell, count in column.counts.items():
            if not (label := label_in(cell)) or (count > MOST_NAMESAKES and NAMES.fullmatch(label)):
                continue
            # "Correct" and "Average" are also answers.
            is_answer = at not in people and (
                at in questions or _holds_choices(column, label, count)
            )
            if is_answer and (count > 1 or not (people or _is_among_codes(column))):
                continue
            rows = np.flatnonzero(column.codes == column.values.index(cell))
            for index in rows.tolist():
                if index not in found and (row := _labelled(table, people, index, at, is_answer)):
                    found[index] = row
                if len(found) > MOST_LABELLED:
                    raise UnreadableError(
                        _("More than %(limit)s rows are keys or summaries, such as “%(cell)s”.")
                        % {"limit": MOST_LABELLED, "cell": cell}
                    )
    return found


def _holds_choices(column: Column, label: str, count: int) -> bool:
    distinct = len(column.counts)
    are_namesakes = distinct > 3 and NAMES.fullmatch(label)
    return 1 < distinct < sum(column.counts.values()) / 2 or (count > 1 and not are_namesakes)


def _is_among_codes(column: Column) -> bool:
    cells = [cell for cell in islice(column.counts, 200) if not label_in(cell)]
    return bool(cells) and all(map(is_code, cells))


def is_code(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _labelled(
    table: Table, people: list[int], index: int, place: int, is_answer: bool
) -> Labelled | None:
    column = table.columns[place]
    cell = column[index]
    label = label_in(cell)
    others = {at: table.columns[at][index] for at in people if at != place}
    filled = [other for other in others.values() if not PLACEHOLDER.fullmatch(other)]
    names = [o for o in filled if (not is_code(o) or " " in o or "@" in o) and o != cell]
    if place not in people:
        before = (table.columns[at][index] for at in range(place))
        if names or (filled and is_answer) or any(c.strip("-") and not is_code(c) for c in before):
            return None
    could_be_an_answer = label == "average" and place not in people
    is_a_name = could_be_an_answer or bool(NAMES.fullmatch(label))
    if names and " " not in label:  # "Answer" and "Key" may be a first and a last name.
        label = label_in(f"{cell} {names[0]}") or label_in(f"{names[0]} {cell}")
        is_a_name = all(map(NAMES.fullmatch, label.split()))
    if not (claim := claim_of(label)):
        return None
    lacks_id = any(
        PLACEHOLDER.fullmatch(other) and len(table.columns[at].counts) > len(table) / 2
        for at, other in others.items()
    )
    stands_apart = (lacks_id and not filled) or _is_among_codes(column)
    return Labelled(place, cell, label, claim, is_a_name, bool(filled), stands_apart)
