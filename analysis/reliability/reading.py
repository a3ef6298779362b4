"""Reading a test's reliability: its SEM, its two coefficients, and the purpose that it serves."""

from dataclasses import dataclass

from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from analysis.formatting import fixed, percent
from analysis.reliability.uneven_test import AnyTest
from analysis.reliability.wording import coefficient
from analysis.samples.privacy import hides_pass_rate
from analysis.samples.sample import Sample
from analysis.stats.reliability import BADGES, Reliability
from common.undefined import Undefined
from surveys.models import Survey

WANTED, POOR, HOMOGENEOUS = 0.5, 0.3, 0.9
NEARLY_EVERYONE = 0.85


@dataclass(frozen=True)
class Reading:
    purpose: str
    text: str
    low_is_expected: bool = False


def sem_meaning(headline: Reliability) -> str:
    if isinstance(headline.sem, Undefined):
        return _("There is no standard error of measurement (SEM). %(reason)s") % {
            "reason": headline.sem.reason
        }
    sentence = _(
        "A score is within one standard error of measurement (SEM), ±%(sem)s points, of the"
        " person’s true score about two times in three."
    ) % {"sem": fixed(headline.sem)}
    if isinstance(headline.alpha, Undefined):
        return sentence + " " + _("KR-20 stands in for alpha in the SEM.")
    return sentence


def why_coefficients_differ(test: AnyTest) -> str:
    """Empty when alpha and KR-20 show as the same figure."""
    alpha, kr20, items = test.headline.alpha, test.headline.kr20, test.items
    if isinstance(alpha, Undefined) or coefficient(alpha) == coefficient(kr20):
        return ""
    causes = {
        _("questions carry different weights"): len(set(items.maxima)) > 1,
        _("wrong answers draw penalties"): items.points.min() < 0,
        _("some answers earn partial credit, which KR-20 counts as right"): (
            test.items.has_partial_credit
        ),
    }
    found = [cause for cause, applies in causes.items() if applies]
    if not found:
        return ""
    return _(
        "Alpha and KR-20 differ because %(causes)s. KR-20 sees only right or wrong, while alpha"
        " uses the points awarded, so alpha is the safer figure."
    ) % {"causes": get_text_list(found, _("and"))}


def by_purpose(sample: Sample, test: AnyTest) -> Reading:
    purpose = sample.survey.purpose
    if purpose != Survey.Purpose.MASTERY:
        return Reading(purpose, _for_ranking(test))
    scores = sample.counted.graded.scores
    if scores.provisional.any():
        text = _(
            "On a mastery test that nearly everyone passes, a figure near 0 is expected and no"
            " alarm. Who passes is not known until every answer is marked."
        )
        return Reading(purpose, text)
    share = float(scores.passed.mean())
    alpha = test.headline.alpha
    is_low = isinstance(alpha, Undefined) or alpha < BADGES["Acceptable"]
    if share < NEARLY_EVERYONE:
        text = _(
            "A figure near 0 is no alarm on a mastery test that nearly everyone passes, but here"
            " %(share)s passed, so the figure does matter. Pass Decisions shows how dependable"
            " the passes and fails are."
        )
    elif is_low:
        text = _(
            "%(share)s passed. When nearly everyone has mastered the material, scores hardly"
            " differ, so a low figure, even one near 0, is expected and no alarm. The badge says"
            " only how well the test would rank people, which is not its job."
        )
    else:
        text = _(
            "%(share)s passed, so even a figure near 0 would have been no alarm. As the badge"
            " shows, this test also tells stronger from weaker."
        )
    shown = percent(share, 0, [NEARLY_EVERYONE])
    if hides_pass_rate(sample):
        over, under = _("At least 85%"), _("under 85%")
        shown = over if share >= NEARLY_EVERYONE else under
    return Reading(purpose, text % {"share": shown}, is_low and share >= NEARLY_EVERYONE)


def _for_ranking(test: AnyTest) -> str:
    alpha, value, name = test.headline.alpha, test.headline.kr20, _("KR-20")
    # KR-20 counts any credit as right, so it says little about a test with essays.
    if isinstance(value, Undefined) or test.items.has_partial_credit:
        value, name = alpha, _("alpha")
    if isinstance(value, Undefined):
        return _("Everybody has the same score, so this test has not separated anybody.")
    if value >= HOMOGENEOUS:
        verdict = _(
            "At %(value)s this one does so very well. So high a figure suggests homogeneous"
            " questions, without proving that they measure a single trait."
        )
    elif value >= WANTED:
        verdict = _("At %(value)s this one meets that.")
    elif value >= POOR:
        verdict = _("At %(value)s this one falls short, though it is not poor (under 0.30).")
    else:
        verdict = _("At %(value)s this one is poor (under 0.30).")
    sentences = [
        _("A test meant to separate people wants %(name)s to be 0.50 or more.") % {"name": name},
        verdict % {"value": coefficient(value)},
    ]
    if value >= WANTED and test.headline.label == "Questionable":
        sentences.append(
            _(
                "The badge is stricter: it asks for an alpha of 0.70, because a decision about one"
                " person needs more precision than a rough ranking."
            )
        )
    return " ".join(sentences)
