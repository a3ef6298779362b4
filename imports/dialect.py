from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    """What the user has said about how a file is written. Whatever is empty is worked out."""

    encoding: str = ""
    sheet: str = ""
    separator: str = ""  # By name, such as "tab".
    # Rows are numbered as a spreadsheet shows them; 0 says that there is no such row.
    header_row: int | None = None
    key_row: int | None = None
    source: str = ""
    version: str = ""  # Of a test given in several versions.
    decimal_mark: str = ""  # "point" or "comma"
    date_order: str = ""  # "day-first" or "month-first"
    time_zone: str = ""  # Of the times that name none.
    blanks: tuple[str, ...] = ()
