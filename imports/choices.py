from dataclasses import asdict, dataclass, field, replace
from typing import Any

from imports.dialect import Dialect


@dataclass
class Choices:
    """Everything that the user has said about an import, in the preview or on the command line."""

    dialect: Dialect = field(default_factory=Dialect)
    title: str = ""
    pass_percent: str = ""
    # By column name, the fields of its `Draft` that the user has set.
    corrections: dict[str, dict[str, Any]] = field(default_factory=dict)
    scored: bool = False  # The numbers are points already awarded,
    out_of: float | None = None  # each out of this many.
    blank_did_not_sit: bool = False
    rescore: bool = False  # By our keys and points, though the file shows that it had others.

    # When adding to a survey. `targets` gives a column's question by name, or "" for none.
    targets: dict[str, str] = field(default_factory=dict)
    add_options: bool = False
    skip_known: bool = False
    again: bool = False

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Choices":
        dialect = stored.get("dialect", {})
        blanks = tuple(dialect.get("blanks", ()))
        return replace(cls(**stored), dialect=replace(Dialect(**dialect), blanks=blanks))
