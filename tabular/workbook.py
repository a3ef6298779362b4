"""Excel and OpenDocument workbooks."""

import io
import re
from zipfile import ZipFile

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tabular import codebook, limits
from tabular.column import tidy, to_columns
from tabular.errors import UnreadableError
from tabular.grid import Grid, as_text

ROW_NUMBER = re.compile(rb'<(?:\w+:)?row [^>]*?\br="(\d{1,9})"')
COLUMN_LETTERS = re.compile(rb' r="([A-Z]{1,3})\d+"[^>/]*>')


def check_extent(archive: ZipFile) -> None:
    """Refuse a sheet with a far-off cell, for which the reader would set aside all between."""
    for name in archive.namelist():
        if not name.startswith("xl/worksheets/"):
            continue
        rows, letters = 0, {b"A"}
        with archive.open(name) as sheet:
            while chunk := sheet.read(limits.MEGABYTE) + sheet.readline(200):
                rows = max(rows, *map(int, ROW_NUMBER.findall(chunk)), 0)
                letters.update(COLUMN_LETTERS.findall(chunk))
                limits.check_shape(rows, max(map(_column_number, letters)))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def read_workbook(data: bytes, wanted: str = "") -> Grid:
    """The wanted sheet, else the one called Responses, else the largest."""
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        check_sheet(wanted, names)
        candidates = [name for name in names if name == (wanted or "Responses")] or names
        sheet = None
        for name in candidates:
            each = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if each.end is None and not wanted:  # Nobody need be told of an empty sheet.
                names = [other for other in names if other != name]
            elif sheet is None or each.height * each.width > sheet.height * sheet.width:
                sheet = each
        described = _codebook(workbook) if codebook.SHEET in names else {}
    except CalamineError:
        raise UnreadableError(
            _("The workbook is damaged or protected by a password. Save it again as .xlsx.")
        ) from None
    if sheet is None or sheet.end is None:
        return Grid([], sheets=names)
    limits.check_shape(sheet.end[0] + 1, sheet.width)
    cells = sheet.iter_rows(preserve_errors=True)
    rows = ([cell if type(cell) is str else as_text(cell) for cell in row] for row in cells)
    return Grid(to_columns(rows), sheet=sheet.name, sheets=names, codebook=described)


def _codebook(workbook: CalamineWorkbook) -> dict[str, codebook.Description]:
    sheet = workbook.get_sheet_by_name(codebook.SHEET, load_merged_cells=False)
    if sheet.width not in map(len, codebook.KNOWN_HEADINGS):
        return {}
    return codebook.from_rows([[tidy(as_text(c)) for c in row] for row in sheet.to_python()])


def check_sheet(wanted: str, names: list[str]) -> None:
    if wanted and wanted not in names:
        raise UnreadableError(
            _("The file has no sheet “%(wanted)s”. It has: %(names)s.")
            % {"wanted": wanted, "names": ", ".join(names)}
        )
