"""The rows over the header, which may hold the key or the points, with or without saying so."""

import re

from django.utils.translation import gettext as _

from tabular.headers import is_maximum
from tabular.numbers import is_number
from tabular.roles import Reading, RowRole
from tabular.roles.labels import claim_of, label_in
from tabular.table import Table

LETTERS = re.compile(r"[A-H]{1,4}")
POSITION = re.compile(r"[0-9]{1,4}")


def find_above(table: Table) -> None:
    for number, cells in table.above.items():
        filled = list(filter(None, cells))
        is_full = len(filled) - 1 > max(1, len(cells) / 3)
        if is_full and f"row-{number}" not in table.reading.given.roles:
            _judge(table.reading, number, filled[0], filled[1:])


def _judge(reading: Reading, number: int, label: str, cells: list[str]) -> None:
    claim = claim_of(label_in(label))
    if claim == RowRole.POINTS or (claim == RowRole.KEY and reading.given.has_key):
        reading.rows[number] = claim
    elif not claim and not _count_the_columns(cells):
        message = _("Row %(row)s stands over the headings. What does it hold?") % {"row": number}
        if all(is_number(cell) or is_maximum(cell) for cell in cells):
            reading.ask("row", number, message, RowRole.SKIP, RowRole.POINTS)
        elif reading.given.has_key and all(map(LETTERS.fullmatch, cells)):
            reading.ask("row", number, message, RowRole.SKIP, RowRole.KEY)


def _count_the_columns(cells: list[str]) -> bool:
    """Such as 2, 3, 4 or B, C, D."""
    places = [int(cell) if POSITION.fullmatch(cell) else ord(cell[-1]) for cell in cells]
    return places == list(range(places[0], places[0] + len(places)))
