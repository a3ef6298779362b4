"""Matching a cell to a question's options."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from string import ascii_uppercase

from django.utils.translation import gettext as _

from tabular.errors import CellError, shorten
from tabular.selections import BETWEEN, split_labels

DECIMAL = re.compile(r"(-?\d+)[.,](\d+)")
TYPOGRAPHY = str.maketrans("‘’“”–—−", "''\"\"---")


def loosely(text: str) -> str:
    """What is left of a label once case, spacing and a final full stop or “.0” are ignored."""
    text = " ".join(unicodedata.normalize("NFKC", text).translate(TYPOGRAPHY).casefold().split())
    if number := DECIMAL.fullmatch(text):
        text = f"{number[1]}.{number[2].rstrip('0')}"
    return text.removesuffix(".") or text


class Options:
    """Finds options by label, exactly or else loosely, or by an alias such as a code."""

    def __init__(self, labels: list[str], aliases: Mapping[str, str] | None = None) -> None:
        self.labels = labels
        self.exact = set(labels)
        self.loose = {loosely(alias): label for alias, label in (aliases or {}).items()}
        self.loose |= {loosely(label): label for label in reversed(labels)}

    def find(self, cell: str) -> str | None:
        return cell if cell in self.exact else self.loose.get(loosely(cell))

    def one(self, cell: str) -> str:
        if (label := self.find(cell)) is None:
            raise self._unknown(cell)
        return label

    def several(self, cell: str) -> list[str]:
        """The selections in a cell, in option order. A label may itself hold a separator."""
        parts = (
            filter(None, cell.split(BETWEEN))
            if BETWEEN in cell
            else split_labels(cell, self.labels, self._named)
        )
        found = {label for part in parts for label in self._named(part) or [self.one(part)]}
        return [label for label in self.labels if label in found]

    def _named(self, part: str) -> list[str]:
        """One option, or several whose letters run together, as in "BD"."""
        if label := self.find(part):
            return [label]
        letters = part.replace(" ", "")
        if not letters.isalpha() or len(set(letters)) < len(letters):
            return []
        found = [label for letter in letters if (label := self.find(letter))]
        return found if len(found) == len(letters) else []

    def _unknown(self, text: str) -> CellError:
        return CellError(
            _("“%(text)s” is not one of the options (%(options)s).")
            % {"text": shorten(text), "options": shorten(" | ".join(self.labels))},
            "options",
        )


def letter_aliases(labels: list[str], cells: Iterable[str]) -> dict[str, str]:
    """A, B, C for the options in order, if the cells use such letters and never the labels."""
    by_label = Options(labels)
    if any(by_label.find(cell) for cell in cells) or any(
        len(x) == 1 and x.isalpha() for x in labels
    ):
        return {}
    return dict(zip(ascii_uppercase, labels, strict=False))
