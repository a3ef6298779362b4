"""The correlations that are factored: of complete cases, without questions that add nothing."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from analysis.formatting import number
from analysis.naming import listed
from analysis.samples.groups import measured
from analysis.samples.measures import require_confirmed_order
from analysis.samples.sample import Sample, UnavailableError
from analysis.stats.factorability import copies, redundant
from analysis.stats.moments import Moments, moments
from surveys.models import Question
from surveys.table.storage import Floats

FEWEST_PEOPLE = 20


@dataclass(frozen=True, eq=False)
class Answers:
    questions: list[Question]
    correlations: Floats
    respondents: int
    left_out: int
    notes: list[str]


def usable_answers(sample: Sample, chosen: list[Question]) -> Answers:
    require_confirmed_order(chosen)
    table, notes = sample.first.table, []
    values = {question: measured(question, table) for question in chosen}
    given = {question: ~np.isnan(each) for question, each in values.items()}
    answered = [question for question in chosen if given[question].any()]
    complete = np.logical_and.reduce([given[question] for question in answered or chosen])
    people = int(complete.sum())
    left_out = int(np.logical_or.reduce(list(given.values())).sum()) - people
    if left_out > people:
        sparsest = min(answered, key=lambda question: np.count_nonzero(given[question]))
        message = _(
            "Most people skipped a question or were not given it, and are left out. %(name)s has"
            " the fewest answers: try without it."
        )
        notes.append(message % {"name": listed([sparsest])})
    if people < (needed := max(FEWEST_PEOPLE, len(answered) + 1)):
        message = _(
            "Finding factors takes more people than questions, and at least %(fewest)d. These"
            " questions need %(needed)s people who answered them all."
        ) % {"fewest": FEWEST_PEOPLE, "needed": number(needed)}
        raise UnavailableError(" ".join([message, *notes]))
    if unanswered := [question for question in chosen if question not in answered]:
        notes.append(_("Left out, as nobody answered: %(names)s.") % {"names": listed(unanswered)})
    summary = moments(np.array([values[question][complete] for question in answered]).T)
    questions, correlations = _informative(answered, summary, notes)
    return Answers(questions, correlations, people, left_out, notes)


def _informative(
    questions: list[Question], summary: Moments, notes: list[str]
) -> tuple[list[Question], Floats]:
    """Adds a note on each question that it drops."""
    if constant := [questions[place] for place in np.flatnonzero(summary.variances == 0)]:
        message = ngettext(
            "%(names)s is left out, because everybody gave it the same answer.",
            "%(names)s are left out, because everybody gave each the same answer.",
            len(constant),
        )
        notes.append(message % {"names": listed(constant)})
    varying = [question for question in questions if question not in constant]
    correlations = summary.standardised().covariance
    repeats = copies(correlations) if varying else {}
    for first in dict.fromkeys(repeats.values()):
        again = [varying[place] for place in repeats if repeats[place] == first]
        message = ngettext(
            "%(names)s is left out, because its answers repeat or mirror those to %(first)s.",
            "%(names)s are left out, because their answers repeat or mirror those to %(first)s.",
            len(again),
        )
        notes.append(message % {"names": listed(again), "first": listed([varying[first]])})
    kept = [place for place in range(len(varying)) if place not in repeats]
    if len(kept) < 2:
        raise UnavailableError(" ".join([_("Too few questions are left to compare."), *notes]))
    correlations = correlations[np.ix_(kept, kept)]
    if tied := redundant(correlations):
        message = _(
            "One of %(names)s can be worked out exactly from the others, as a total can from its"
            " parts. Leave that one out in this block’s options."
        )
        raise UnavailableError(message % {"names": listed([varying[kept[at]] for at in tied])})
    return [varying[place] for place in kept], correlations
