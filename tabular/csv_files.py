"""CSV that a spreadsheet opens as it was written."""

import csv
from collections.abc import Iterable

from django.http import HttpResponse
from django.utils.http import content_disposition_header

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def defused(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def csv_download(file_name: str, rows: Iterable[Iterable[object]]) -> HttpResponse:
    download = HttpResponse("\N{ZERO WIDTH NO-BREAK SPACE}", "text/csv; charset=utf-8")
    download["Content-Disposition"] = content_disposition_header(True, file_name) or "attachment"
    csv.writer(download).writerows(
        [defused(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return download
