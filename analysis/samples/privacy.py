"""What a shared link holds back: groups of fewer than five, and whatever would give them away."""

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import ArrayLike, NDArray

from analysis.samples.groups import identifies_people
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP, Sample
from common.undefined import Undefined
from surveys.models import Question
from surveys.table.storage import Mask


def hidden_groups(sample: Sample, counts: ArrayLike, outside: ArrayLike = 0) -> set[int]:
    """The places of the groups to hide, among groups whose total is shown.

    `counts` has a size for each group, or a row that splits it (into passed and failed, say).
    `outside` counts those in no group likewise, where a total that includes them is shown too.
    """
    table = np.asarray(counts, np.int64)
    if not sample.public or not table.size:
        return set()
    table = table.reshape(len(table), -1)
    with_outside = np.vstack([table, np.broadcast_to(outside, table.shape[1])])
    hidden = _rows_to_hide(sample, table) | _rows_to_hide(sample, with_outside)[:-1]
    return set(np.flatnonzero(hidden).tolist())


def hidden_options(
    sample: Sample, question: Question, counts: list[int], *, overlap: bool = False
) -> set[int]:
    """The places of the options whose counts to hide."""
    if not identifies_people(question):
        return set()
    if overlap:
        # Ticks do not add up to a known total, so a hidden count cannot be found by subtraction.
        return {place for place, count in enumerate(counts) if sample.hides(count)}
    return hidden_groups(sample, counts)


def _rows_to_hide(sample: Sample, table: NDArray[np.int64]) -> Mask:
    """The rows with a small count, and then the next smallest until their sum has no small count.

    A reader can work that sum out by subtracting the rows shown from the total.
    """
    hidden = np.array([any(map(sample.hides, row)) for row in table.tolist()])
    sizes = table.sum(axis=1)
    for place in np.argsort(sizes, kind="stable"):
        if sizes[place] and any(map(sample.hides, table[hidden].sum(axis=0).tolist())):
            hidden[place] = True
    return hidden


def hides_pass_rate(sample: Sample) -> bool:
    scores = sample.counted.scores
    return sample.hides(int(scores.passed.sum())) or sample.hides(int(scores.failed.sum()))


def withheld() -> Undefined:
    """The value shown in place of a hidden group's figures."""
    message = _("Hidden on a shared link, to protect groups of fewer than %(few)d people.")
    return Undefined(message % {"few": SMALLEST_PUBLIC_GROUP})
