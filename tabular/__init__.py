"""From a file's bytes to a table of text. The content decides the format, not the file's name."""

from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from django.utils.translation import gettext as _

from tabular import archive, limits
from tabular.delimited import read_delimited
from tabular.errors import UnreadableError
from tabular.grid import Grid
from tabular.workbook import check_extent, check_sheet, read_workbook

SPSS_SIGNATURES = (b"$FL2", b"$FL3")
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
OTHER_SIGNATURES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b", b"{\\rtf")
TABLE_SUFFIXES = (".csv", ".tsv", ".sav")


def load(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size, limit)
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"{path}: {error.strerror}.") from None


def read_grid(data: bytes, encoding: str = "", sheet: str = "", separator: str = "") -> Grid:
    """`sheet` names a workbook's sheet or a file in a zip."""
    if data.startswith(archive.SIGNATURE):
        with archive.open_archive(data) as opened:
            if not {"xl/workbook.xml", "content.xml"} & set(opened.namelist()):
                return _read_zipped(opened, encoding, sheet, separator)
            check_extent(opened)
        return read_workbook(data, sheet)
    if data.startswith(OLD_EXCEL_SIGNATURE):
        return read_workbook(data, sheet)
    return _read_plain(data, encoding, separator)


def _read_plain(data: bytes, encoding: str, separator: str) -> Grid:
    if data.startswith(SPSS_SIGNATURES):
        from tabular.spss import read_spss  # Its libraries are slow to load.

        return read_spss(data)
    if data.startswith(OTHER_SIGNATURES):
        raise _not_a_table()
    return read_delimited(data, encoding, separator)


def _read_zipped(opened: ZipFile, encoding: str, sheet: str, separator: str) -> Grid:
    sizes = {
        member.filename: member.file_size
        for member in opened.infolist()
        if (path := PurePosixPath(member.filename)).suffix.lower() in TABLE_SUFFIXES
        and not path.name.startswith(".")
    }
    if not sizes:
        raise _not_a_table()
    check_sheet(sheet, list(sizes))
    name = sheet or max(sizes, key=sizes.__getitem__)
    grid = _read_plain(opened.read(name), encoding, separator)
    grid.sheet, grid.sheets = name, list(sizes)
    return grid


def _not_a_table() -> UnreadableError:
    return UnreadableError(
        _("This is not a table. Use a CSV, TSV, Excel or SPSS file, or a zip that holds one.")
    )
