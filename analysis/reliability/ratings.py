"""The means and covariances of a scale's items, from which its reliability follows."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from analysis.reliability.available_pairs import pairwise_moments
from analysis.reliability.scored_test import why_withheld
from analysis.samples.measures import require_confirmed_order
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP, Sample, UnavailableError
from analysis.stats.moments import Moments, moments
from common.undefined import Undefined
from grading.scales import item_values
from surveys.models import Question, Scale
from surveys.table.storage import Floats

# If complete cases lose more than this share of the people, all available pairs are offered.
MANY_LOST = 0.1


@dataclass(frozen=True)
class Ratings:
    summary: Moments
    # The people whose answers are in it, and those who answered at least one item.
    used: int
    available: int

    @property
    def loses_many(self) -> bool:
        return self.available - self.used > MANY_LOST * self.available


def ratings_of(
    sample: Sample,
    questions: Sequence[Question],
    reverse: Collection[Question],
    *,
    pairwise: bool = False,
) -> Ratings:
    """Of complete cases, or of all available pairs. Raises `UnavailableError` if too few."""
    require_confirmed_order(questions)
    table, least = sample.first.table, SMALLEST_PUBLIC_GROUP if sample.public else 2
    values = np.array([item_values(q, table, reverse=q in reverse) for q in questions])
    given = ~np.isnan(values)
    complete, available = given.all(axis=0), int(given.any(axis=0).sum())
    if pairwise:
        return Ratings(_of_pairs(values, least), available, available)
    if (used := int(complete.sum())) < least:
        message = _("This needs at least %(need)d people who answered every question in the scale.")
        sentences = [message % {"need": least}]
        if available > least:
            sentences.append(_("Scale Reliability can use all available pairs instead."))
        raise UnavailableError(" ".join(sentences))
    return Ratings(moments(values.compress(complete, axis=1).T), used, available)


def usual_ratings(sample: Sample, scale: Scale) -> tuple[Moments, bool]:
    """And whether they are from all available pairs, as they are where most people left a gap."""
    with suppress(UnavailableError):
        complete = ratings_of(sample, scale.questions, scale.reverse)
        if complete.used >= complete.available / 2:
            return complete.summary, False
    return ratings_of(sample, scale.questions, scale.reverse, pairwise=True).summary, True


def _of_pairs(values: Floats, least: int) -> Moments:
    summary = pairwise_moments(values.T)
    if isinstance(summary, Undefined):
        raise UnavailableError(summary.reason)
    if summary.respondents < least:
        message = _("Each pair of questions needs at least %(need)d people who answered both.")
        raise UnavailableError(message % {"need": least})
    return summary


def why_unjudged(sample: Sample, questions: Sequence[Question]) -> str | None:
    """Why the filter makes these items' reliability meaningless."""
    if sample.filter.scale_questions & set(questions):
        return _(
            "People were chosen by their score on these questions, which distorts reliability."
            " Remove that filter to get a verdict."
        )
    # Choosing people by a test score says nothing of how they rate other things.
    return why_withheld(sample) if any(question.is_scored for question in questions) else None
