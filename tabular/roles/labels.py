"""The role that a row's label suggests, such as key or average."""

import re

from tabular.roles import RowRole

PATTERNS = {
    RowRole.KEY: (
        r"(ans(wer)? |master |correct |marking |scoring )?key|mark(ing)? ?scheme"
        r"|(correct |right |model )?answers?|correct( ans| options?)?|solutions?"
        r"|lösung(en)?|schlüssel|clave|corrigé|gabarito|sleutel"
    ),
    RowRole.POINTS: (
        r"(max(imum|\.)? |possible |full )?(points?|pts|marks?|score)( possible| available)?"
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
# Words that hardly anybody is called, which give away a longer label such as "7A average".
HINTS = {
    RowRole.KEY: (
        r"answers?|correct|expected|solutions?|scheme|r[ée]ponses|respuestas"
        r"|^(ans|memo|master|teacher)$|\(key\)|^key (\W|\d|for |form |version |[a-h]$).*"
    ),
    RowRole.POINTS: (
        r"points?|pts|score|possible|available|^worth$|value|weight(ing|s)?|maximum"
        r"|(total|question|of) marks?|puntaje|punktzahl"
    ),
    RowRole.SUMMARY: r"(sub)?totals?|averages?|avg|median|percent(age)?|most common|number of",
}
HINT = re.compile("|".join(rf"(?P<{role}>(?<!\w)({words})(?!\w))" for role, words in HINTS.items()))
LOWEST, HIGHEST = ("min", "minimum"), ("max", "maximum")
LONGEST = 30


def label_in(cell: str) -> str:
    """The cell in small letters and without decoration, if it claims a role."""
    if len(cell) > LONGEST or cell[-1:].isdigit():
        return ""
    label = " ".join(cell.casefold().replace("_", " ").strip("*:. ").split())
    return label if ANY.fullmatch(label) else ""


def hint_in(cell: str) -> RowRole | None:
    """The role that a label of the teacher's own wording may claim."""
    match = HINT.search(cell.casefold()) if len(cell) <= LONGEST and "@" not in cell else None
    return RowRole(str(match.lastgroup)) if match else None


def claim_of(label: str) -> RowRole | None:
    match = ANY.fullmatch(label)
    return RowRole(str(match.lastgroup)) if match else None
