"""A factor analysis in plain words."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from analysis.blocks.factors.answers import Answers
from analysis.blocks.factors.solution import Solution
from analysis.formatting import fixed, number, percent
from analysis.naming import listed
from analysis.stats.factorability import Sphericity
from analysis.stats.significance import SIGNIFICANCE

KMO_LIMITS = (0.5, 0.6, 0.8)
STEADY_PEOPLE = 200
STEADY_PEOPLE_A_QUESTION = 5


def factor_name(place: int) -> str:
    return _("Factor %(number)d") % {"number": place}


def headline(questions: int, count: int, suggested: int) -> str:
    if count == suggested:
        message = ngettext(
            "These %(questions)d questions appear to measure one thing.",
            "These %(questions)d questions appear to measure %(count)d different things.",
            count,
        )
    else:
        message = ngettext(
            "The %(questions)d questions are fitted to %(count)d factor, although the answers"
            " suggest %(suggested)d.",
            "The %(questions)d questions are fitted to %(count)d factors, although the answers"
            " suggest %(suggested)d.",
            count,
        )
    return message % {"questions": questions, "count": count, "suggested": suggested}


def meaning(solution: Solution) -> str:
    share = sum(factor.variance_share for factor in solution.factors)
    return ngettext(
        "A factor is a group of questions that people answer alike. This one accounts for"
        " %(share)s of the variation in the answers.",
        "A factor is a group of questions that people answer alike. Together these account for"
        " %(share)s of the variation in the answers. Read each one’s questions to see what it is"
        " about.",
        len(solution.factors),
    ) % {"share": percent(share)}


def adequacy(kmo: float) -> str:
    words = (_("too low"), _("low"), _("adequate"), _("good"))
    return words[sum(kmo >= limit for limit in KMO_LIMITS)]


def cautions(answers: Answers, kmo: float, sphericity: Sphericity, solution: Solution) -> list[str]:
    """Reasons not to rely on the factors."""
    found = []
    steady = max(STEADY_PEOPLE, STEADY_PEOPLE_A_QUESTION * len(answers.questions))
    if answers.respondents < steady:
        message = _(
            "With %(people)s people, take this as a first look: another group could give other"
            " factors. Aim for at least %(steady)s."
        )
        found.append(message % {"people": number(answers.respondents), "steady": number(steady)})
    if sphericity.p >= SIGNIFICANCE:
        found.append(_("The correlations between these questions could all be chance."))
    elif kmo < KMO_LIMITS[1]:
        message = _("The questions have too little in common for clear factors (KMO %(kmo)s).")
        found.append(message % {"kmo": fixed(kmo, 2, KMO_LIMITS)})
    if solution.heywood:
        message = _(
            "The factors claim to explain %(names)s perfectly, which no real answers allow (a"
            " Heywood case), so do not rely on the loadings. The usual causes are too many factors,"
            " too few people, or two questions that are nearly the same."
        )
        found.append(message % {"names": listed(solution.heywood)})
    return found


def misfits(solution: Solution) -> list[str]:
    found = []
    if nowhere := [item.question for item in solution.items if not item.factor]:
        message = ngettext(
            "%(names)s belongs to no factor. Reword it, or report it on its own.",
            "%(names)s belong to no factor. Reword them, or report them on their own.",
            len(nowhere),
        )
        found.append(message % {"names": listed(nowhere)})
    if twice := [item.question for item in solution.items if item.loads_twice]:
        message = ngettext(
            "%(names)s belongs to more than one factor. Check whether it asks two things at once.",
            "%(names)s belong to more than one factor. Check whether they ask two things at once.",
            len(twice),
        )
        found.append(message % {"names": listed(twice)})
    for factor in solution.factors:
        if len(factor.questions) < 3:
            message = _("%(factor)s has fewer than three questions, too few to rely on.")
            found.append(message % {"factor": factor_name(factor.number)})
    return found
