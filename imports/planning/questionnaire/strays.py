"""Answers that are probably no point on their scale, which the preview points out."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from imports.layout import Layout, Problem
from surveys.editing.worded_scales import usual_scale_with
from tabular.errors import at_cell
from tabular.options import loosely

MISSING_CODES = {"9", "98", "99", "999", "-9", "-99", "-999"}
SHORT_SCALE = set("01234567")
FEWEST_ITEMS = 3


def strays_on_scales(layout: Layout) -> Iterator[Problem]:
    """A slip such as "Agre", which keeps a column off the scale that its other answers are on."""
    for entry in layout.entries:
        points = entry.draft.points_only
        strays = [label for label in points if not usual_scale_with([loosely(label)])]
        if (
            entry.is_settled
            or entry.draft.is_ungraded_scale
            or not 0 < len(strays) <= 2 <= len(points) - 3
        ):
            continue
        is_rare = 0 < 10 * entry.cells.counts.get(strays[0], 0) < sum(entry.cells.counts.values())
        if is_rare and usual_scale_with(loosely(p) for p in points if p not in strays):
            row = int(layout.row_numbers[entry.cells.first_row_of(strays[0])])
            reason = _("It is no point on the scale, so this column is not read as a rating.")
            message = at_cell(row, entry.draft.name, strays[0], reason)
            yield Problem(message, entry.draft.name, "blanks", strays[0])


def codes_for_no_answer(layout: Layout) -> Iterator[Problem]:
    """Such as 9 or -99, where several columns otherwise run no higher than 7."""
    items = [
        entry
        for entry in layout.entries
        if not entry.is_settled
        and entry.draft.is_asked
        and 2 < len(entry.cells.counts) < 20
        and entry.cells.counts.keys() <= SHORT_SCALE | MISSING_CODES
    ]
    for code in sorted(MISSING_CODES) if len(items) >= FEWEST_ITEMS else ():
        holding = (e for e in items if code in e.cells.counts and code not in e.draft.off_scale)
        if entry := next(holding, None):
            row = int(layout.row_numbers[entry.cells.first_row_of(code)])
            reason = _("It may be a code for no answer, but as it stands it counts in means.")
            message = at_cell(row, entry.draft.name, code, reason)
            yield Problem(message, entry.draft.name, "blanks", code)
