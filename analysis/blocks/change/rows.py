"""One line of the card, and what a shared link withholds of it."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from analysis.blocks.change.waves import Waves
from analysis.samples.privacy import withheld
from analysis.stats.change import Change, normalised_gain
from analysis.stats.estimate import Interval
from analysis.stats.significance import SIGNIFICANCE, holm
from common.undefined import Figure, Undefined
from surveys.table.storage import Floats


class Unit(StrEnum):
    MEAN = "mean"
    POINTS = "points"
    PERCENT = "percent"


@dataclass(frozen=True)
class Row(Change):
    name: str
    unit: Unit
    text: str = ""
    # What a reader should know, such as that the wording differs.
    note: str = ""
    maximum: float | None = None
    normalised_gain: Figure | None = None
    # Allowing for the number of scales, or of questions, that are tested.
    p_adjusted: Figure | None = None

    @property
    def beyond_chance(self) -> bool:
        return isinstance(self.p_adjusted, float) and self.p_adjusted < SIGNIFICANCE


def row_of(
    waves: Waves,
    name: str,
    unit: Unit,
    before: Floats,
    after: Floats,
    maximum: float | None = None,
    *,
    text: str = "",
    note: str = "",
) -> Row:
    change = waves.compare(before, after)
    gain = normalised_gain(change, maximum) if maximum else None
    row = Row(**vars(change), name=name, unit=unit, text=text, note=note)
    row = replace(row, maximum=maximum, normalised_gain=gain)
    return _protected(waves, row, before, after) if waves.sample.public else row


def _protected(waves: Waves, row: Row, before: Floats, after: Floats) -> Row:
    """The mean of all but a few would give those few away, beside the mean of everybody."""
    hides, hidden = waves.sample.hides, withheld()
    gain = None if row.normalised_gain is None else hidden
    if hides(row.n_before) or hides(row.n_after):
        return replace(row, **vars(Change(0, 0, *[hidden] * 7)), normalised_gain=gain)
    shown = after[waves.later_in_filter]
    if any(
        hides(int(np.count_nonzero(~np.isnan(values))) - compared)
        for values, compared in ((before, row.n_before), (shown, row.n_after))
    ):
        return replace(row, before=hidden, after=hidden, normalised_gain=gain)
    return row


def is_rare(waves: Waves, before: Floats, after: Floats) -> bool:
    """Whether only a few of those compared chose an option, or only a few did not."""
    sides = waves.compared(before, after)
    counts = (np.count_nonzero(side == value) for side in sides for value in (0, 100))
    return any(waves.sample.hides(int(count)) for count in counts)


def adjusted(rows: list[Row]) -> list[Row]:
    tested = iter(holm([row.p for row in rows if not isinstance(row.p, Undefined)]))
    return [
        replace(row, p_adjusted=next(tested) if isinstance(row.interval, Interval) else row.p)
        for row in rows
    ]
