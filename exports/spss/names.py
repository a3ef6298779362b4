"""Names that IBM SPSS, PSPP and R all accept."""

import re
import unicodedata
from collections.abc import Sequence

from exports.columns import Column

NAME_BYTES = 64
RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


def by_spss_name(columns: Sequence[Column]) -> dict[str, Column]:
    """Our own columns are named first, so that no question can take a name such as `total`."""
    ordered = sorted(columns, key=lambda column: column.question is not None)
    names = dict(
        zip((c.header for c in ordered), legal_names([c.name for c in ordered]), strict=True)
    )
    return {names[column.header]: column for column in columns}


def legal_names(wanted: Sequence[str]) -> list[str]:
    """Names that differ in any letter case. Those that are legal already get priority."""
    taken, names = set(RESERVED), list(map(_legal, wanted))
    for place in sorted(range(len(names)), key=lambda place: names[place] != wanted[place]):
        stem, copy = names[place], 1
        while _compared(names[place]) in taken:
            copy += 1
            names[place] = f"{within(stem, NAME_BYTES - len(f'_{copy}'))}_{copy}"
        taken.add(_compared(names[place]))
    return names


def within(text: str, most_bytes: int) -> str:
    return text.encode()[:most_bytes].decode(errors="ignore")


def shortened(text: str, most_bytes: int) -> str:
    """With an ellipsis in the middle, since the end is often what tells two labels apart."""
    if len(text.encode()) <= most_bytes:
        return text
    end = text.encode()[-(most_bytes // 3) :].decode(errors="ignore")
    return f"{within(text, most_bytes - len(f'…{end}'.encode()))}…{end}"


def _legal(name: str) -> str:
    kept = (
        c if unicodedata.category(c) in ("Nd", "Mn", "Mc") or c.isalpha() or c == "." else "_"
        for c in unicodedata.normalize("NFKC", name)
    )
    name = re.sub("_+", "_", "".join(kept)).strip("_.")
    name = name if name[:1].isalpha() else f"v{name}"
    return shortened(name, NAME_BYTES).replace("…", "_")


def _compared(name: str) -> str:
    return unicodedata.normalize("NFKD", name.upper().casefold())
