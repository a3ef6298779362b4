"""SurveyMonkey: a row of questions over a row of options, of grid rows or of "Response"."""

from collections import defaultdict

from imports.dialect import Dialect
from imports.layout import Entry, Layout
from imports.sources.base import Source, holds_times, number_questions, squeezed, ticks
from surveys.types.identifier import Identifier
from surveys.types.reading.draft import Role
from tabular.column import Column
from tabular.numbers import is_number
from tabular.options import loosely
from tabular.table import Table

WHOLE_QUESTION = {"Response", "Open-Ended Response"}
BOOKKEEPING = {"collectorid", "ipaddress"}


def recognises(table: Table) -> bool:
    if not (found := _two_headers(table)):
        return False
    upper, lower, body = found
    if not all(map(is_number, body.columns[0].values[:20])):
        return False
    about = body.columns[: _detail_count(lower)]
    return (
        not WHOLE_QUESTION.isdisjoint(lower)
        or sum(map(holds_times, about)) == 2
        or any(
            not question and cells.counts.keys() == {option}
            for question, option, cells in zip(upper, lower, body.columns, strict=True)
        )
    )


def arrange(table: Table, dialect: Dialect) -> Layout:
    found = _two_headers(table)
    assert found
    upper, lower, table = found
    first = _detail_count(lower)
    groups: dict[int, dict[str, Column]] = defaultdict(dict)
    for at in range(first, len(upper)):
        group = groups[at if upper[at] else next(reversed(groups))]
        group[f"{lower[at]} {at}" if lower[at] in group else lower[at]] = table.columns[at]
    # In any language, the word for "Response" is the one under a question that has one column.
    whole = WHOLE_QUESTION | {lower[at] for at, group in groups.items() if len(group) == 1}
    questions = [e for at, group in groups.items() for e in _questions(upper[at], group, whole)]
    about = _details(upper[:first], table.columns[:first])
    return Layout(about + number_questions(questions), table.row_numbers)


def _two_headers(table: Table) -> tuple[list[str], list[str], Table] | None:
    """Either may have been taken for the header. The lower is blank under the details."""
    if table.headers[0] and len(table) > 1:
        upper, lower, below = table.headers, table.row(0), 1
    elif table.header_row - 1 in table.above and len(table):
        upper, lower, below = table.above[table.header_row - 1], table.headers, 0
    else:
        return None
    if not (first := _detail_count(lower)) or not all(upper[: first + 1]):
        return None
    return upper, lower, table.without(list(range(below)))


def _detail_count(lower: list[str]) -> int:
    return next((at for at, cell in enumerate(lower) if cell), 0)


def _details(headers: list[str], columns: list[Column]) -> list[Entry]:
    """The respondent's and the collector's ids, the start and the end, then who it was."""
    times = [at for at, cells in enumerate(columns) if holds_times(cells)]
    entries = []
    for at, (header, cells) in enumerate(zip(headers, columns, strict=True)):
        is_skipped = squeezed(header) in BOOKKEEPING or 0 < at < max(times, default=0)
        kind = Role.SKIP if is_skipped else Role.SUBMITTED if at in times else Identifier.key
        entries.append(Entry.of(header, cells, kind))
    return entries


def _questions(text: str, columns: dict[str, Column], whole: set[str]) -> list[Entry]:
    """A ticked option's column holds its label or, in a numerical export, its place."""
    options = {
        label: cells
        for place, (label, cells) in enumerate(columns.items(), 1)
        if label not in whole
        and {*map(loosely, cells.values[:5])} <= {loosely(label), str(place), ""}
    }
    is_grid = any(label not in options for label in list(columns)[:-1])  # The last may be "Other".
    if is_grid or len(options) < 2:
        options = {}
    entries = [ticks(text, "", options, bool)] if options else []
    for label, cells in columns.items():
        if label not in options:
            entries.append(Entry.of(text if label in whole else f"{text} - {label}", cells))
            entries[-1].is_one_answer = True
    return entries


SOURCE = Source("surveymonkey", "SurveyMonkey", recognises, arrange)
