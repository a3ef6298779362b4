"""A verdict on one question, in words, with what to do about it."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from analysis.reliability.wording import coefficient
from analysis.stats.items import Verdict
from common.undefined import Figure, Undefined
from surveys.models import Question, Treatment


@dataclass(frozen=True)
class Words:
    label: StrOrPromise
    tone: str
    advice: StrOrPromise
    needs_review: bool = False


WORDS = {
    Verdict.GOOD: Words(_("Good"), "good", _("It clearly tells stronger from weaker respondents.")),
    Verdict.FAIR: Words(
        _("Fair"), "info", _("It tells stronger from weaker respondents, though not sharply.")
    ),
    Verdict.EASY: Words(
        _("Very easy"),
        "",
        _("Nearly everyone has it right, so it separates few. Keep it if it checks an essential."),
    ),
    Verdict.UNCLEAR: Words(
        _("Unclear"),
        "",
        _("There are too few respondents to tell whether it separates stronger from weaker."),
    ),
    Verdict.WEAK: Words(
        _("Weak"),
        "warn",
        _(
            "Doing well on it has little to do with doing well on the rest. Look for unclear"
            " wording, a second defensible answer, or material that was not taught."
        ),
        needs_review=True,
    ),
    Verdict.REVERSED: Words(
        _("Check the key"),
        "bad",
        _(
            "People who do well on the rest do worse on it. Check its key, then its wording."
            " It is scored as it stands until you change it."
        ),
        needs_review=True,
    ),
    Verdict.CONSTANT: Words(
        _("Same for all"), "", _("Everybody has the same score on it, so it separates nobody.")
    ),
    "all-right": Words(
        _("Everyone right"),
        "",
        _("Everyone has it right, so it separates nobody. Keep it if it checks an essential."),
    ),
    "none-right": Words(
        _("Nobody right"),
        "bad",
        _("Nobody earned any credit on it. Check its key, and that the material was taught."),
        needs_review=True,
    ),
    "credited": Words(
        _("Credited"),
        "",
        _("Everyone was given full points, so its figures say nothing about the question."),
    ),
}

SCALE_WORDS = {
    Verdict.GOOD: Words(_("Good"), "good", ""),
    Verdict.FAIR: Words(_("Fair"), "info", ""),
    Verdict.UNCLEAR: Words(_("Unclear"), "", ""),
    Verdict.WEAK: Words(_("Weak"), "warn", ""),
    Verdict.REVERSED: Words(_("Looks reversed"), "bad", ""),
    Verdict.CONSTANT: Words(_("Same for all"), "", ""),
}


def graded_verdict(question: Question, verdict: Verdict, difficulty: float) -> str:
    """A key of `WORDS`."""
    if question.treatment == Treatment.CREDITED:
        return "credited"
    if verdict == Verdict.CONSTANT and difficulty in (0, 1):
        return "all-right" if difficulty else "none-right"
    return verdict.value


def alpha_gain(alpha: Figure, without: Figure) -> float | None:
    """How far alpha would rise without an item, if that shows in three decimals."""
    if isinstance(alpha, Undefined) or isinstance(without, Undefined):
        return None
    shows = without - alpha >= 0.0005 and coefficient(without) != coefficient(alpha)
    return without - alpha if shows else None
