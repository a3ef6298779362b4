"""The question sheet: a table with a row for each question."""

import re
from collections.abc import Callable
from difflib import get_close_matches

from django.utils.translation import gettext as _

from imports.cells.options import Options, loosely
from imports.draft import Draft, Kind
from imports.questions.building import right_options
from tabular import limits, read_grid
from tabular.errors import CellError, UnreadableError, at_cell
from tabular.numbers import number_or_none
from tabular.table import find_table

COLUMNS = ("question", "text", "type", "options", "answer", "points", "penalty")
EXTRA_COLUMNS = ("tolerance", "partial", "explanation", "missing")
OTHER_NAMES = {"key": "answer", "answers": "answer", "correct answer": "answer"}
OTHER_NAMES |= {"point": "points", "choices": "options", "question text": "text"}
KINDS = {kind.value: kind for kind in Kind}
KINDS |= {"single choice": Kind.SINGLE, "short text": Kind.TEXT, "long text": Kind.ESSAY}
BAR = re.compile(r"(?<!\\)\|")


def read_sheet(data: bytes, encoding: str = "") -> list[Draft]:
    grid = read_grid(data, encoding)
    table = find_table(grid, _header_row(grid.height, grid.row))
    limits.check_questions(len(table))
    headers = [_column_name(header) for header in table.headers]
    unknown = [name for name in headers if name not in (*COLUMNS, *EXTRA_COLUMNS)]
    for name in COLUMNS:
        if headers.count(name) > 1:
            raise UnreadableError(
                _("The question sheet has two columns called “%(name)s”.") % {"name": name}
            )
        if name not in headers and (alike := get_close_matches(name, unknown, 1, 0.8)):
            raise UnreadableError(
                _("The question sheet has a column “%(given)s”. Call it “%(name)s”, or remove it.")
                % {"given": alike[0], "name": name}
            )
    drafts: dict[str, Draft] = {}
    for index, number in enumerate(table.row_numbers.tolist()):
        cells = dict(zip(headers, table.row(index), strict=True))
        if _is_sum(cells):
            continue
        draft = Draft("", line=number)
        for column in (*COLUMNS, *EXTRA_COLUMNS):
            try:
                _read_cell(draft, column, cells.get(column, ""))
                if draft.name in drafts:
                    raise CellError(_("This question is listed twice."))
            except CellError as error:
                raise UnreadableError(
                    _("Question sheet: %(problem)s")
                    % {"problem": at_cell(number, column, cells.get(column, ""), error)}
                ) from None
        drafts[draft.name] = draft
    if not drafts:
        raise UnreadableError(_("The question sheet lists no questions."))
    return list(drafts.values())


def split_list(cell: str) -> list[str]:
    r"""Items separated by |. An item that holds one writes it as \|."""
    return [item for part in BAR.split(cell) if (item := part.strip().replace("\\|", "|"))]


def _is_sum(cells: dict[str, str]) -> bool:
    describes = any(cells.get(name) for name in ("text", "type", "options", "answer"))
    return loosely(cells["question"]) in ("total", "sum") and not describes


def _column_name(header: str) -> str:
    name = loosely(header)
    return OTHER_NAMES.get(name, name)


def _header_row(height: int, row: Callable[[int], list[str]]) -> int:
    if not height:
        raise UnreadableError(_("The file is empty."))
    for index in range(min(height, 30)):
        if "question" in map(_column_name, row(index)):
            return index + 1
    raise UnreadableError(
        _("The question sheet has no column called “question”. It may have: %(columns)s.")
        % {"columns": ", ".join(COLUMNS)}
    )


def _read_cell(draft: Draft, column: str, cell: str) -> None:
    if not cell and column == "question":
        raise CellError(_("Every row needs the question's short name."))
    if not cell:
        return
    match column:
        case "question":
            draft.name = cell
        case "type":
            if loosely(cell) not in KINDS:
                raise CellError(
                    _("The type must be one of %(types)s.") % {"types": ", ".join(Kind)}
                )
            draft.kind = KINDS[loosely(cell)]
        case "options":
            draft.options = split_list(cell)
            if len(set(draft.options)) < len(draft.options):
                raise CellError(_("An option is listed twice."))
        case "answer":
            draft.answer = split_list(cell)
            if draft.options:
                draft.answer = right_options(draft)
        case "missing":
            draft.missing = split_list(cell)
            if draft.options:
                draft.missing = list(map(Options(draft.options).one, draft.missing))
        case "points" | "tolerance":
            setattr(draft, column, amount(cell))
        case "penalty":  # Taken off whether it is written 0.25 or -0.25.
            draft.penalty = amount(cell.lstrip("-−"))
        case "partial":
            draft.partial_credit = loosely(cell) in ("yes", "y", "true", "1", "x")
        case _:
            setattr(draft, column, cell)


def amount(cell: str) -> float:
    number = number_or_none(cell)
    if number is None or number < 0:
        raise CellError(_("This must be a number, 0 or more."))
    return number
