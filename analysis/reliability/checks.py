"""Looking for the things that mislead a coefficient from a single sitting."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from analysis.formatting import percent
from analysis.naming import listed
from analysis.reliability.scored_test import ScoredTest
from analysis.reliability.uneven_test import AnyTest
from analysis.reliability.wording import coefficient
from analysis.samples.sample import Sample
from analysis.stats import assumptions
from analysis.stats.factorability import Dimensions
from analysis.stats.items import Verdict
from common.undefined import Undefined
from surveys.orders import orders_shown
from surveys.table.storage import Mask

# Rebuilding a shuffled order is slow, and this many people give a share to within a point or two.
MOST_ORDERS = 5000
# Below this, a clean result says little: only blatant dependence can be told from chance.
FEW_FOR_PAIRS = 100


@dataclass(frozen=True)
class Check:
    """`found` is None when the check could not be made."""

    key: str
    title: str
    found: bool | None
    text: str


def reversed_keys(test: AnyTest) -> Check:
    judged = zip(test.items.questions, test.verdicts, strict=True)
    suspects = [question for question, verdict in judged if verdict == Verdict.REVERSED]
    text = ngettext(
        "People who did well on the other questions did worse on %(names)s. Check its key: it is"
        " scored as it stands, and pulls alpha down.",
        "People who did well on the other questions did worse on %(names)s. Check their keys: they"
        " are scored as they stand, and pull alpha down.",
        len(suspects),
    )
    return Check("keys", _("Keys"), bool(suspects), text % {"names": listed(suspects)})


def lone_score(sample: Sample, test: ScoredTest) -> Check:
    """Alpha rises with the spread of scores, and one person who gave up can supply most of it."""
    title, alpha = _("One unusual score"), test.headline.alpha
    lone = assumptions.lone_total(test.totals)
    # A response with no answer at all has a warning of its own.
    if (
        lone is None
        or isinstance(alpha, Undefined)
        or sample.public
        or sample.first.graded.blank[lone]
    ):
        return Check("lone-score", title, False, "")
    without = test.alpha_among(np.arange(len(test.totals)) != lone)
    text = _(
        "Over half of the spread in scores comes from one response, #%(number)d. Without it alpha"
        " would be %(without)s, not %(alpha)s."
    ) % {
        "number": sample.first.graded.table.numbers[lone],
        "without": coefficient(without),
        "alpha": coefficient(alpha),
    }
    return Check("lone-score", title, isinstance(without, float) and alpha - without > 0.1, text)


def speed(sample: Sample) -> Check:
    title = _("Time pressure")
    if not sample.survey.time_limit_minutes:
        return Check("speed", title, None, _("The test has no time limit here."))
    result = assumptions.speededness(_answered_as_shown(sample))
    if not result.speeded:
        text = _("No sign that the time limit left many questions unreached.")
        return Check("speed", title, False, text)
    text = _(
        "%(share)s did not reach the last question within the time limit. Unreached questions are"
        " all wrong together, which inflates alpha: part of what it reflects is speed."
    )
    return Check(
        "speed", title, True, text % {"share": percent(result.unfinished / result.started)}
    )


def _answered_as_shown(sample: Sample) -> Mask:
    """Of the scored questions that everybody was given."""
    scores, table = sample.first.graded.scores, sample.first.graded.table
    given = np.flatnonzero(scores.asked_counts == len(table))
    answered = scores.answered if len(given) == len(scores.questions) else scores.answered[:, given]
    if table.is_in_present_order:
        return answered
    rows = np.arange(len(table)) % -(-len(table) // MOST_ORDERS) == 0
    questions = [scores.questions[place] for place in given]
    orders = orders_shown(sample.survey, questions, table.take(rows))
    return np.take_along_axis(answered[rows], orders, axis=1)


def dependence(test: ScoredTest) -> Check:
    title = _("Questions that depend on each other")
    pairs = assumptions.dependent_pairs(test.summary, test.credit.difficulty)
    if isinstance(pairs, Undefined):
        return Check("dependence", title, None, pairs.reason)
    if not pairs:
        text = _("No two questions go together much more than the rest of the test explains.")
        if test.summary.respondents < FEW_FOR_PAIRS:
            text += " " + _("With so few respondents, only near-duplicates would show.")
        return Check("dependence", title, False, text)
    questions = test.items.questions
    clusters = [listed([questions[at] for at in sorted(each)]) for each in _clusters(pairs)]
    text = _(
        "Some questions go together more than the rest of the test explains: %(names)s. If they"
        " share a passage or a method, or one gives another away, they inflate alpha."
    )
    names = "; ".join(clusters[:4] + ["…"] * (len(clusters) > 4))
    return Check("dependence", title, True, text % {"names": names})


def _clusters(pairs: list[assumptions.DependentPair]) -> list[set[int]]:
    """Pairs that share a question, merged: four questions on one passage make six pairs."""
    clusters: list[set[int]] = []
    for pair in reversed(pairs):
        members = {pair.first, pair.second}
        merged = members.union(*(each for each in clusters if each & members))
        clusters = [merged, *(each for each in clusters if not each & members)]
    return clusters


def dimensions(test: ScoredTest) -> Dimensions | Undefined:
    return assumptions.dimensions(test.summary, test.credit.difficulty)


def dimensionality(result: Dimensions | Undefined) -> Check:
    title = _("More than one dimension")
    if isinstance(result, Undefined):
        return Check("dimensions", title, None, result.reason)
    if result.count < 2:
        text = _("No sign that the questions measure more than one thing.")
        return Check("dimensions", title, False, text)
    text = _(
        "The questions seem to measure %(count)d different things. Alpha can then understate how"
        " repeatable the total is, and the total blends them: consider a score for each topic."
    )
    return Check("dimensions", title, True, text % {"count": result.count})
