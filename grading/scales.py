"""Scores on named scales. Like every score, they are derived and never stored."""

from typing import cast

import numpy as np

from surveys.models import Question, Scale
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Floats
from surveys.types.figures import Measurement


def scale_scores(scale: Scale, table: AnswerTable) -> Floats:
    """The mean of each person's answered items, after reversal; NaN if they answered too few.

    A sum is that mean times the number of items, so that a skipped item does not count as 0.
    """
    sums, answered = np.zeros(len(table)), np.zeros(len(table), np.int16)
    for question in scale.questions:
        values = item_values(question, table, reverse=question in scale.reverse)
        given = ~np.isnan(values)
        sums += np.where(given, values, 0)
        answered += given
    if scale.method == Scale.Method.SUM:
        sums *= len(scale.questions)
    has_score = answered >= scale.least_answered
    return np.where(has_score, sums / answered.clip(1), np.nan)


def item_values(question: Question, table: AnswerTable, *, reverse: bool = False) -> Floats:
    """NaN for a blank or a missing option. Reversed, the lowest value becomes the highest."""
    measurement = measurement_of(question)
    values = measurement.values(table)
    if not reverse or np.isnan(values).all():
        return values
    # A Number question may have no stated ends. No named scale reverses such a question.
    low, high = measurement.ends or (np.nanmin(values), np.nanmax(values))
    return low + high - values


def scale_ends(scale: Scale) -> tuple[float, float] | None:
    """The lowest and highest score of somebody who answers every item, if the items have ends."""
    ends = [measurement_of(question).ends for question in scale.questions]
    if not ends or None in ends:
        return None
    combine = np.sum if scale.method == Scale.Method.SUM else np.mean
    low, high = combine(np.array(ends), axis=0)
    return float(low), float(high)


def measurement_of(item: Question) -> Measurement:
    return cast(Measurement, item.kind.as_measure(item))
