"""What the label of a row claims that it is."""

import re

from tabular.roles import RowRole

PATTERNS = {
    RowRole.KEY: (
        r"(answer |master |correct )?key|(correct |right )?answers?|correct|solutions?"
        r"|lösung(en)?|schlüssel|clave|corrigé|gabarito|sleutel"
    ),
    RowRole.POINTS: (
        r"(max(imum|\.)? |possible )?(points?|marks?|score)( possible| available)?"
        r"|maximum|max|weights?|out of|punkte|puntos|barème"
    ),
    RowRole.SUMMARY: (
        r"(grand |class |overall |item |column )?(totals?|sums?|averages?|avg|means?|median)"
        r"( score| mark)?|count|var(iance)?|gesamt|summe|totaal|σ|%"
        r"|(%|percent|number|no\.?|total) (correct|right)|st(an)?d?(ard)?\.? ?dev(iation)?"
        r"|minimum|(high|low)est( score| mark)?|difficulty|facility|discrimination|p[- ]value"
        r"|min|sd|n|mode|range"
    ),
}
ANY = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in PATTERNS.items()))
# People are called these too, or have them as initials.
NAMES = re.compile(r"key|marks?|max|min|means?|sum|count|mode|range|var|sd|n")
LOWEST, HIGHEST = ("min", "minimum"), ("max", "maximum")
LONGEST = 30


def label_in(cell: str) -> str:
    """The cell in small letters and without decoration, if it claims a role."""
    if len(cell) > LONGEST or cell[-1:].isdigit():
        return ""
    label = " ".join(cell.casefold().replace("_", " ").strip("*:. ").split())
    return label if ANY.fullmatch(label) else ""


def claim_of(label: str) -> RowRole | None:
    match = ANY.fullmatch(label)
    return RowRole(str(match.lastgroup)) if match else None
