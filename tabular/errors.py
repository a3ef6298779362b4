from collections.abc import Sequence

from django.utils.text import Truncator
from django.utils.translation import gettext as _


class UnreadableError(Exception):
    """A file cannot be imported. The message names the cause and, where it can, the fix.

    `setting` names the setting that would settle it, if one would.
    """

    def __init__(self, message: str, setting: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.setting, self.choices = setting, choices


class CellError(ValueError):
    """A cell's text cannot be read. Whoever knows the cell's place adds the row and column."""

    def __init__(self, message: str, setting: str = "") -> None:
        super().__init__(message)
        self.setting = setting


class AmbiguousError(CellError):
    """A cell has two readings; `setting` names the setting that picks one."""


def shorten(text: str) -> str:
    return Truncator(" ".join(text[:200].split())).chars(60)


def at_cell(row: int, column: str, value: str, reason: object) -> str:
    return _("Row %(row)s, column “%(column)s”, value “%(value)s”: %(reason)s") % {
        "row": row,
        "column": shorten(column),
        "value": shorten(value),
        "reason": reason,
    }
