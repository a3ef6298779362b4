"""Qualtrics: names, then a row of question texts, then (except in old files) a row of JSON."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from imports.dialect import Dialect
from imports.layout import Entry, Layout
from imports.sources.base import Source, details, finished_only, has, position, ticks, total
from surveys.types.identifier import Identifier
from surveys.types.reading.draft import Draft, Role
from tabular.column import Mask
from tabular.table import Table

DETAILS: dict[str, str] = {
    **dict.fromkeys(("StartDate", "Status", "IPAddress", "Progress", "Finished"), Role.SKIP),
    **dict.fromkeys(("Duration (in seconds)", "RecordedDate", "ResponseSet", "SC0"), Role.SKIP),
    **dict.fromkeys(("LocationLatitude", "LocationLongitude", "LocationAccuracy"), Role.SKIP),
    **dict.fromkeys(("DistributionChannel", "UserLanguage", "ResponseId"), Role.SKIP),
    **dict.fromkeys(("RecipientName", "RecipientLastName", "RecipientFirstName"), Identifier.key),
    **dict.fromkeys(("RecipientEmail", "ExternalReference"), Identifier.key),
    **dict.fromkeys(("ExternalDataReference", "EmailAddress"), Identifier.key),
    "EndDate": Role.SUBMITTED,
}
NOT_REAL = {
    *("1", "2", "8", "9", "12", "17", "Survey Preview", "Survey Test", "Spam"),
    *("Survey Preview Spam", "Imported Spam", "Offline Survey Preview"),
}
# Old files number their details V1, V2…, and name them in the row of texts.
NUMBERED_DETAIL = re.compile(r"V\d\d?")
OPTION_COLUMN = re.compile(r"(.+)_\d+")
TIME_ZONE = re.compile(r'"timeZone":\s*"([\w/+-]+)"')


def recognises(table: Table) -> bool:
    return len(table) > 1 and (_has_json_row(table) or _has_text_row(table))


def _has_json_row(table: Table) -> bool:
    return len(table) > 1 and "ImportId" in table.columns[0][1]


def _has_text_row(table: Table) -> bool:
    table = _with_named_details(table)
    start = position(table, "StartDate")
    return (
        start is not None
        and has(table, "EndDate", "ResponseId")
        and not re.search(r"\d", table.columns[start][0])
    )


def _with_named_details(table: Table) -> Table:
    if table.headers[0] != "V1":
        return table
    pairs = zip(table.headers, table.row(0), strict=True)
    named = [text if NUMBERED_DETAIL.fullmatch(header) else header for header, text in pairs]
    return replace(table, headers=["RecipientName" if n == "Name" else n for n in named])


def arrange(table: Table, dialect: Dialect) -> Layout:
    table = _with_named_details(table)
    texts = [text.replace(" – ", " - ").removesuffix(" - Selected Choice") for text in table.row(0)]
    meta = table.row(1) if _has_json_row(table) else [""] * len(texts)
    table = table.without([0, 1] if any(meta) else [0])
    table, notes = finished_only(table, _real(table))

    about = sorted({at for name in DETAILS if (at := position(table, name)) is not None})
    groups: dict[str, list[int]] = defaultdict(list)
    for index, header in enumerate(table.headers):
        if index not in about:
            option = OPTION_COLUMN.fullmatch(header)
            groups[option[1] if option else header].append(index)
    entries = details(table, {at for group in groups.values() for at in group}, DETAILS)
    for entry in entries:  # With no panel, everybody has one name, such as "Anonymous".
        if entry.header == "RecipientName" and len(entry.cells.values) == 1:
            entry.draft.read_as(Role.SKIP)
    for name, indices in groups.items():
        entries += _questions(table, name, indices, texts, meta)
    zone = TIME_ZONE.search(" ".join(meta))
    return Layout(
        entries,
        table.row_numbers,
        total(table, "SC0"),
        time_zone=zone[1] if zone else "",
        notes=notes,
    )


def _real(table: Table) -> Mask:
    """The finished responses. Status and Finished may be translated, but the other two never."""
    tests: dict[str, Callable[[str], bool]] = {
        "Status": NOT_REAL.__contains__,
        "DistributionChannel": {"preview", "test"}.__contains__,
    }
    at = position(table, "Finished")
    if at is not None and {*map(str.lower, table.columns[at].counts)} <= {
        "0",
        "1",
        "true",
        "false",
    }:
        tests["Finished"] = lambda cell: cell.lower() in ("0", "false")
    else:
        tests["Progress"] = lambda cell: cell.isdecimal() and cell != "100"
    real = np.ones(len(table), bool)
    for name, is_left_out in tests.items():
        if (at := position(table, name)) is not None:
            real &= ~table.columns[at].where(is_left_out)
    return real


def _questions(
    table: Table, name: str, indices: list[int], texts: list[str], meta: list[str]
) -> list[Entry]:
    """Columns Q1_1, Q1_2… are the options of one question, or else the rows of a grid."""
    options = {texts[i].rpartition(" - ")[2] or table.headers[i]: table.columns[i] for i in indices}
    if len(options) == len(indices) > 1 and all(
        cells.counts.keys() <= ({"0", "1", label} if "choiceId" in meta[i] else {"1", label})
        for i, (label, cells) in zip(indices, options.items(), strict=True)
    ):
        text = texts[indices[0]].rpartition(" - ")[0].removesuffix(" - Selected Choice")
        return [ticks(name, text, options, lambda cell: cell not in ("", "0"))]
    return [
        Entry(Draft(table.headers[i], texts[i]), table.columns[i], table.headers[i])
        for i in indices
    ]


SOURCE = Source("qualtrics", "Qualtrics", recognises, arrange)
