"""What the cards about total scores share."""

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from analysis.samples.privacy import hidden_groups, withheld
from analysis.samples.sample import Sample, UnavailableError
from analysis.stats.estimate import Interval
from common.undefined import Figure, Undefined
from grading.scoring import Scores
from surveys.models import Treatment

PASS_DECISIONS_WAIT = gettext_lazy("Pass decisions wait until every answer is marked.")


def require_respondents(sample: Sample) -> None:
    if not sample.size:
        raise UnavailableError(
            _("Nobody matches the filter.")
            if sample.unfiltered_size
            else _("There are no responses yet.")
        )


def counted_scores(sample: Sample) -> Scores:
    """Of those who have a grade; or `UnavailableError`, saying what is missing."""
    scores = sample.counted.graded.scores
    if not scores.maximum:
        raise UnavailableError(_("No question has both a right answer and points yet."))
    require_respondents(sample)
    if len(scores.points) < sample.size and sample.hides(len(scores.points)):
        raise UnavailableError(withheld().reason)
    return scores


def pass_rate(sample: Sample, passed: int, failed: int, waiting: int) -> Figure:
    if waiting:
        return Undefined(str(PASS_DECISIONS_WAIT))
    if not passed + failed:
        return Undefined(_("Nobody is in this group."))
    return withheld() if hidden_groups(sample, [passed, failed]) else passed / (passed + failed)


def limit_figures(interval: Interval | Undefined) -> tuple[Figure, Figure]:
    """Its lower and upper limit, or twice the reason why it has none."""
    if isinstance(interval, Undefined):
        return interval, interval
    return interval.lower, interval.upper


def why_untested(sample: Sample) -> Undefined | None:
    """Why a difference in scores between groups would mean nothing."""
    if sample.filter.is_on_score:
        return Undefined(_("Groups are not tested under a filter on scores."))
    if sample.counted.scores.provisional.any():
        return Undefined(_("Groups are not tested until every answer is marked."))
    return None


def share_correct(sample: Sample, scores: Scores, place: int) -> Figure:
    """Of those who were given it, the share with full credit on the scored question at `place`."""
    if scores.questions[place].treatment == Treatment.CREDITED:
        return Undefined(_("Everyone is credited for this question."))
    if scores.waiting[place]:
        return Undefined(_("Some answers are still to be marked."))
    asked = int(scores.asked_counts[place])
    if len(scores.points) and not asked:
        return Undefined(_("Nobody here was given this question."))
    if not asked or sample.hides(asked):
        is_everybody = asked == len(scores.points)
        return Undefined(_("Too few people match the filter.")) if is_everybody else withheld()
    return int(np.count_nonzero(scores.correct[:, place])) / asked


def score_notes(sample: Sample) -> list[str]:
    """What a reader of the totals has to know."""
    notes = [sample.attempts_note(first=False)]
    if sample.counted.graded.scores.maxima_differ:
        notes.append(
            _(
                "People were given different numbers of points to earn, so each score is a"
                " percentage of that person’s own maximum."
            )
        )
    if sample.counted.graded.scores.adjustments.any():
        notes.append(_("Totals include the points that were added for a harder version."))
    ungraded = sample.size - len(sample.counted.graded)
    if ungraded and not sample.hides(ungraded):
        message = ngettext(
            "Leaves out %(count)d respondent who was given no graded question.",
            "Leaves out %(count)d respondents who were given no graded question.",
            ungraded,
        )
        notes.append(message % {"count": ungraded})
    if waiting := int(sample.counted.scores.provisional.sum()):
        message = ngettext(
            "Scores are provisional: %(count)d respondent has answers still to be marked.",
            "Scores are provisional: %(count)d respondents have answers still to be marked.",
            waiting,
        )
        notes.append(message % {"count": waiting})
    blank = int(sample.counted.blank.sum())
    if blank and not sample.hides(blank):
        message = ngettext(
            "Includes %(count)d respondent who answered no graded question.",
            "Includes %(count)d respondents who answered no graded question.",
            blank,
        )
        notes.append(message % {"count": blank})
    return [note for note in notes if note]
