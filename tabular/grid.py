import datetime as dt
from dataclasses import dataclass, field

from tabular.codebook import Description
from tabular.column import Column, Indices


@dataclass
class Variable:
    """What an SPSS file says about one of its columns."""

    name: str
    label: str
    codes: dict[str, str] = field(default_factory=dict)  # Each value label's code, in order.
    is_ordinal: bool = False
    missing: list[str] = field(default_factory=list)  # The cells that it declares to be missing.


@dataclass
class Grid:
    """Every cell of a file as text, title and header rows included."""

    columns: list[Column]
    encoding: str = ""
    separator: str = ""
    # Cells in each row of a text file, which unlike a spreadsheet's can be too few or too many.
    widths: Indices | None = None
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    codebook: dict[str, Description] = field(default_factory=dict)  # In one of our exports.

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def row(self, index: int) -> list[str]:
        return [column[index] for column in self.columns]


def as_text(cell: object) -> str:
    """A typed cell as a spreadsheet shows it."""
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return "TRUE" if cell else "FALSE"
        case float() if cell != cell:
            return ""
        case float():
            return str(int(cell)) if cell.is_integer() and abs(cell) < 1e18 else f"{cell:.15g}"
        case dt.date() | dt.time():
            return cell.isoformat()
        case dt.timedelta():
            minutes, seconds = divmod(abs(cell).total_seconds(), 60)
            sign = "-" * (cell < dt.timedelta())
            clock = f"{sign}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
            return clock.rstrip("0").removesuffix(".")
    return str(getattr(cell, "value", cell))  # An error cell's value is its text, such as #N/A.
