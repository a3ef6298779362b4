"""Our own exports. Headers say how the test was scored; a codebook, if any, gives the options."""

import re
from collections import defaultdict
from dataclasses import replace

from django.utils.translation import gettext as _

from imports.dialect import Dialect
from imports.layout import Entry, Layout, Total
from imports.sources.base import Source, ticks
from surveys.models import question_types
from surveys.types.identifier import Identifier
from surveys.types.multiple import MultipleChoice
from surveys.types.number import Number
from surveys.types.rating import Rating
from surveys.types.reading.draft import Draft, Role
from surveys.types.score import Score
from surveys.types.single import SingleChoice
from surveys.types.text import ShortText
from tabular import codebook
from tabular.column import Column
from tabular.csv_files import FORMULA_STARTS
from tabular.numbers import number_or_none
from tabular.table import Table

TICK = re.compile(r"(.+?)\[(.+)\]", re.S)


def recognises(table: Table) -> bool:
    zoned = (codebook.details(codebook.SUBMITTED, header) for header in table.headers)
    is_distinct = len(set(table.headers)) == len(table.headers)
    return codebook.RESPONSE in table.headers and any(zoned) and is_distinct


def arrange(table: Table, dialect: Dialect) -> Layout:
    if not table.codebook:
        table = _without_formula_guards(table)
    columns = dict(zip(table.headers, table.columns, strict=True))
    layout = Layout([], table.row_numbers)
    _read_details(columns, layout)
    scores = _read_scores(columns, layout)
    missing = _put_back_missing(columns)
    layout.entries += _questions(columns, table.codebook, set(scores))
    for entry in layout.entries:
        if entry.draft.missing is None:
            entry.draft.missing = missing.get(entry.header)
        if entry.header in scores:
            _score(entry, *scores.pop(entry.header), layout)
    for name, (most, points) in scores.items():  # Their answers' columns have been deleted.
        layout.entries.append(Entry(Draft(name, type=Score.key, points=most), points, name))
    return layout


def _without_formula_guards(table: Table) -> Table:
    guarded = tuple(f"'{start}" for start in FORMULA_STARTS)

    def bare(cell: str) -> str:
        return cell[1:] if cell.startswith(guarded) else cell

    columns = [column.map(bare) for column in table.columns]
    return replace(table, headers=list(map(bare, table.headers)), columns=columns)


def _take(columns: dict[str, Column], pattern: str) -> tuple[str, Column] | None:
    """Remove the first column with a header of this form, and give its detail and its cells."""
    for header in columns:
        if found := codebook.details(pattern, header):
            return found[0], columns.pop(header)
    return None


def _read_details(columns: dict[str, Column], layout: Layout) -> None:
    del columns[codebook.RESPONSE]
    if submitted := _take(columns, codebook.SUBMITTED):
        layout.time_zone = submitted[0]
        layout.entries.append(Entry.of("submitted_at", submitted[1], Role.SUBMITTED))
    roster = {header: columns.pop(header) for header in codebook.ROSTER if header in columns}
    layout.entries += [Entry.of(header, cells, Identifier.key) for header, cells in roster.items()]
    if codebook.PERSON in columns and (counted := _take(columns, codebook.COUNTED)):
        columns.pop(codebook.ATTEMPT, None)
        people = columns.pop(codebook.PERSON).map(lambda number: number and f"#{number}")
        layout.people = next(iter(roster.values())).joined(people, " ") if roster else people
        layout.counted_attempt = counted[0]


def _read_scores(columns: dict[str, Column], layout: Layout) -> dict[str, tuple[float, Column]]:
    """Each graded question's maximum, and the points that it gave."""
    scores = {}
    for header in list(columns):
        found = codebook.details(codebook.POINTS, header)
        if found and (most := number_or_none(found[1])):
            scores[found[0]] = most, columns.pop(header)
    for name in scores:
        columns.pop(codebook.BINARY.format(name), None)
    if scores:
        columns.pop(codebook.PERCENT, None)
        if codebook.TOTAL in columns:
            layout.total = Total(codebook.TOTAL, columns.pop(codebook.TOTAL))
            if not layout.total.cells.filled.all():
                layout.notes.append(_("Rows that were added without their points earn none."))
        if passed := _take(columns, codebook.PASSED):
            layout.pass_percent = passed[0]
    return scores


def _put_back_missing(columns: dict[str, Column]) -> dict[str, list[str]]:
    """Each question's missing options that were chosen, which a spreadsheet keeps apart."""
    found = {}
    for header in list(columns):
        apart = columns.get(codebook.MISSING.format(header))
        if apart is not None and not (columns[header].filled & apart.filled).any():
            del columns[codebook.MISSING.format(header)]
            columns[header], found[header] = columns[header].joined(apart, ""), list(apart.counts)
    return found


def _questions(
    columns: dict[str, Column], described: dict[str, codebook.Description], scored: set[str]
) -> list[Entry]:
    groups: dict[str, dict[str, str]] = defaultdict(dict)  # Each question's headers, by option.
    for header, cells in columns.items():
        may_tick = header not in scored and cells.counts.keys() <= {"0", "1"}
        if header in described:
            may_tick = described[header].type == MultipleChoice.key
        if may_tick and (tick := TICK.fullmatch(header)) and tick[1] not in columns:
            groups[tick[1]][tick[2]] = header
        else:
            groups[header][""] = header
    entries = []
    for name, headers in groups.items():
        option, header = next(iter(headers.items()))
        if option:
            text = (
                described[header].label.removesuffix(f": {option}") if header in described else ""
            )
            options = {option: columns[header] for option, header in headers.items()}
            entries.append(ticks(name, "" if text == name else text, options, "1".__eq__))
        elif header in described:
            entries.append(_described(columns[header], described[header]))
        else:
            entries.append(Entry.of(header, columns[header]))
    return entries


def _described(cells: Column, described: codebook.Description) -> Entry:
    name = described.header
    kind = described.type.removesuffix(codebook.ORDER_GUESSED)
    kind = kind if kind in question_types else ""
    if kind in (SingleChoice.key, MultipleChoice.key, Rating.key) and not described.options:
        kind = ShortText.key  # The words beside "Other".
    codes = {label: str(code) for code, label in described.options}
    if described.cells == codebook.CODES:
        labels = {str(code): label for code, label in described.options}
        cells = cells.map(lambda cell: labels.get(cell, cell))
    draft = Draft(
        name,
        "" if described.label == name else described.label,
        Number.key if kind == Score.key else kind,
        list(codes),
        codes,
        described.missing,
        order_guessed=described.type.endswith(codebook.ORDER_GUESSED),
    )
    return Entry(draft, cells, name, listed=True)


def _score(entry: Entry, most: float, points: Column, layout: Layout) -> None:
    entry.draft.points, entry.listed = most, True
    if layout.total and (layout.total.cells.filled & ~points.filled).any():
        entry.mark_by_hand(points)
    elif entry.draft.type in ("", Number.key) and all(
        (answer or "0") == earned for answer, earned in entry.cells.pairs(points)[0]
    ):
        entry.draft.type = Score.key
    else:
        entry.earned = points


SOURCE = Source("scorelens", "Scorelens", recognises, arrange)
