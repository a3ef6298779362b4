"""Methods-and-results paragraphs in APA style."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from analysis.formatting import bounded, fixed, number
from analysis.reliability.wording import coefficient
from analysis.stats.coefficients import feldt_interval
from analysis.stats.moments import Moments
from analysis.stats.reliability import Reliability, cronbach_alpha, score_sd
from common.direction import isolated
from common.undefined import Figure, Undefined
from surveys.models import Question


def cite_test(summary: Moments, headline: Reliability, notes: Sequence[str]) -> str:
    """Empty when there is no alpha to report."""
    if not (result := _result(summary)):
        return ""
    method = _(
        "The internal consistency of the %(items)d-item test was estimated from the item scores of"
        " %(n)s respondents, with unanswered items scored 0."
    ) % {"items": summary.items, "n": number(summary.respondents)}
    sentences = [method, *notes, result]
    if not isinstance(headline.kr20, Undefined):
        kr20 = _("With items scored right or wrong, KR-20 was %(kr20)s (Kuder & Richardson, 1937).")
        sentences.append(kr20 % {"kr20": _apa(headline.kr20)})
    if not isinstance(headline.sem, Undefined):
        sem = _("The standard error of measurement was %(sem)s points.")
        sentences.append(sem % {"sem": fixed(headline.sem)})
    return " ".join(sentences)


def cite_scale(
    summary: Moments, reverse: Sequence[Question], left_out: int, in_pairs: int | None = None
) -> str:
    """Empty when there is no alpha. `in_pairs` counts the people, if all pairs were used."""
    if not (result := _result(summary)):
        return ""
    method = _(
        "The internal consistency of the %(items)d-item scale was estimated from the %(n)s"
        " respondents who answered every item."
    )
    if in_pairs:
        method = _(
            "The internal consistency of the %(items)d-item scale was estimated from the pairwise"
            " covariances of %(n)s respondents."
        )
    sentences = [method % {"items": summary.items, "n": number(in_pairs or summary.respondents)}]
    if left_out and not in_pairs:
        incomplete = _("Incomplete responses (n = %(n)s) were excluded.")
        sentences.append(incomplete % {"n": number(left_out)})
    if reverse:
        names = ", ".join(isolated(question.name) for question in reverse)
        sentences.append(_("Scoring was reversed for %(names)s.") % {"names": names})
    return " ".join([*sentences, result])


def _result(summary: Moments) -> str:
    interval = feldt_interval(summary)
    if isinstance(interval, Undefined):
        return ""
    return _(
        "For the total score (M = %(mean)s, SD = %(sd)s), Cronbach’s (1951) alpha was %(alpha)s,"
        " 95%% CI [%(low)s, %(high)s] (Feldt et al., 1987)."
    ) % {
        "mean": fixed(float(summary.means.sum())),
        "sd": fixed(score_sd(summary)),
        "alpha": _apa(cronbach_alpha(summary)),
        "low": _apa(interval.lower),
        "high": _apa(interval.upper),
    }


def _apa(value: Figure) -> str:
    return bounded(coefficient(value, 2))
