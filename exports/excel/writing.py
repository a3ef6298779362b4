"""Writing sheets in bulk. The writer streams them, and never takes a text for a formula."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
from rustpy_xlsxwriter import Format, write_worksheets

from exports.tables import batches, early_days_as_text, part_of, spelt_out, texts_over
from surveys.jobs.kinds import JobError
from surveys.jobs.progress import Progress
from tabular import workbook_writing

# Excel counts a 29 February 1900 that never was, and has no days before that year.
EARLIEST_DAY = date(1900, 3, 1)
DATE_FORMATS = {pa.date32(): "yyyy-mm-dd", pa.timestamp("s"): "yyyy-mm-dd hh:mm:ss"}
ROWS_MEASURED = 200
WIDEST = 60


@dataclass(frozen=True)
class Sheet:
    name: str
    table: pa.Table
    number_formats: Mapping[str, str] = field(default_factory=dict)  # By heading.
    is_prose: bool = False  # A few lines to read, with long ones wrapped and no filters.

    @classmethod
    def of_rows(
        cls, name: str, headings: Sequence[str], rows: Sequence[Sequence[Any]], **look: Any
    ) -> "Sheet":
        columns = [[row[place] for row in rows] for place in range(len(headings))]
        arrays = [pa.array(cells) for cells in columns]
        typed = [a.cast(pa.string()) if pa.types.is_null(a.type) else a for a in arrays]
        return cls(name, pa.table(typed, list(headings)), **look)


def write_workbook(sheets: Sequence[Sheet], path: Path, progress: Progress) -> list[str]:
    warnings, stopped = [], []

    def stream(table: pa.Table, progress: Progress) -> Iterator[pa.RecordBatch]:
        try:
            yield from batches(table, progress)
        except (
            BaseException
        ) as error:  # Cancelling, which the writer would report as its own fault.
            stopped.append(error)
            raise

    readers, done = [], 0.0
    cells = sum(sheet.table.num_columns * len(sheet.table) for sheet in sheets) or 1
    for sheet in sheets:
        _check_fit(sheet.table)
        table, early = early_days_as_text(sheet.table, EARLIEST_DAY)
        warnings += early
        start, done = done, done + table.num_columns * len(table) / cells
        rows = stream(table, part_of(progress, 0.7 * start, 0.7 * done))  # Zipping takes the rest.
        readers.append(
            (sheet.name, pa.RecordBatchReader.from_batches(spelt_out(table.schema), rows))
        )
    heading = Format().set_bold().set_background_color(workbook_writing.HEADING_COLOUR)
    try:
        write_worksheets(
            readers,
            path,
            freeze_panes={sheet.name: {"row": 1} for sheet in sheets},
            autofilter={sheet.name: not sheet.is_prose for sheet in sheets},
            header_format={sheet.name: heading for sheet in sheets},
            column_widths={sheet.name: list(_widths(sheet.table)) for sheet in sheets},
            column_formats={sheet.name: dict(_looks(sheet)) for sheet in sheets},
        )
    finally:
        if stopped:
            raise stopped[0]
    return list(dict.fromkeys(warnings))


def _check_fit(table: pa.Table) -> None:
    try:
        workbook_writing.check_size(len(table) + 1, table.num_columns)
        for _name, texts in texts_over(table, workbook_writing.MAX_CHARACTERS):
            for text in texts.to_pylist():
                workbook_writing.check_length(text)
    except workbook_writing.TooLargeError as error:
        raise JobError(str(error)) from None


def _widths(table: pa.Table) -> Iterator[float]:
    top = table.slice(0, ROWS_MEASURED)
    for name, column in zip(top.column_names, top.columns, strict=True):
        is_number = pa.types.is_floating(column.type)
        texts = [] if is_number else column.cast(pa.string()).drop_null().to_pylist()
        yield workbook_writing.fitted_width([f"{name} ▾", *texts], most=WIDEST)


def _looks(sheet: Sheet) -> Iterator[tuple[str, Format]]:
    """Cell formats, only where they are needed: a format doubles the time that a cell takes."""
    for column in sheet.table.schema:
        if sheet.is_prose:
            yield column.name, Format().set_text_wrap().set_align("top")
        elif shown := sheet.number_formats.get(column.name) or DATE_FORMATS.get(column.type):
            yield column.name, Format().set_num_format(shown)
