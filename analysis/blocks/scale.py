from dataclasses import dataclass
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options, Urgency
from analysis.blocks.options import OptionsForm, QuestionsField
from analysis.naming import listed
from analysis.reliability import wording
from analysis.reliability.citing import cite_scale
from analysis.reliability.item_verdicts import SCALE_WORDS, alpha_gain
from analysis.reliability.scored_test import filter_note, why_withheld
from analysis.reliability.wording import coefficient
from analysis.samples.groups import can_measure, measured
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP, Sample, UnavailableError
from analysis.stats import coefficients
from analysis.stats.items import Verdict, item_statistics, looking_reversed, verdict
from analysis.stats.moments import Moments, moments
from analysis.stats.reliability import badge, cronbach_alpha, score_sd, standard_error
from common.undefined import Figure
from surveys.models import Question
from surveys.table.storage import Floats


@dataclass(frozen=True)
class Item:
    question: Question
    reversed: bool
    mean: float
    sd: Figure
    item_total: Figure
    alpha_if_deleted: Figure
    alpha_gain: float | None
    verdict: Verdict | None


class ScaleOptions(OptionsForm):
    items = QuestionsField(can_measure, label=gettext_lazy("Questions in the scale"))
    reverse = QuestionsField(
        can_measure,
        required=False,
        label=gettext_lazy("Reverse-keyed questions"),
        help_text=gettext_lazy("Those worded the other way round, where a high rating means less."),
    )

    def clean_items(self) -> list[Question]:
        items: list[Question] = self.cleaned_data["items"]
        if len(items) < 2:
            raise ValidationError(_("Choose at least two questions."))
        return items

    def clean_reverse(self) -> list[Question]:
        reverse: list[Question] = self.cleaned_data["reverse"]
        if strays := [q for q in reverse if q not in self.cleaned_data.get("items", reverse)]:
            message = _("Only questions in the scale can be reversed, not %(names)s.")
            raise ValidationError(message % {"names": listed(strays)})
        return reverse


@blocks.register
class ScaleReliability(Block):
    key = "scale"
    position = 130
    category = Category.AGREEMENT
    title = gettext_lazy("Scale Reliability")
    description = gettext_lazy(
        "Whether a set of rating questions measures one thing: alpha and figures for each question."
    )
    options_form = ScaleOptions

    def why_unavailable(self, sample: Sample) -> str | None:
        if sum(map(can_measure, sample.questions)) < 2:
            return _("This needs at least two Rating scale or Number questions.")
        return None

    def compute(self, sample: Sample, options: Options) -> Data:
        questions, reverse = options["items"], options["reverse"]
        summary = moments(_complete_ratings(sample, questions, reverse))
        asked = [sample.first.table.asked(question) for question in questions]
        left_out = int(np.any(asked, axis=0).sum()) - summary.respondents
        alpha, interval = cronbach_alpha(summary), coefficients.feldt_interval(summary)
        # Choosing people by a test score says nothing of how they rate other things.
        withheld = why_withheld(sample) if any(q.is_scored for q in questions) else None
        judged = [] if withheld else [q for q in questions if q not in sample.filtered_questions]
        suspects = [place for place in looking_reversed(summary) if questions[place] in judged]
        notes = [sample.attempts_note(first=True), filter_note(sample, questions)]
        data = {
            "alpha": alpha,
            "label": None if withheld else badge(alpha),
            "alpha_interval": interval,
            "alpha_standardised": coefficients.standardised_alpha(summary),
            "omega": coefficients.omega(summary),
            "score_mean": float(summary.means.sum()),
            "score_sd": score_sd(summary),
            "sem": standard_error(score_sd(summary), alpha),
            "respondents": summary.respondents,
            "left_out": left_out,
            "notes": list(filter(None, notes)),
            "withheld": withheld,
            "looks_reversed": [questions[place] for place in suspects],
            "items": _items(summary, questions, reverse, suspects, judged),
        }
        if withheld:
            return data
        return data | {
            "meaning": wording.meaning(alpha),
            "uncertainty": wording.uncertainty(interval, summary.respondents),
            "hint": _hint(summary, questions, reverse, suspects),
            "citation": cite_scale(summary, reverse, left_out),
        }

    def present(self, data: Data) -> dict[str, Any]:
        rows = [
            {
                "item": item,
                "words": SCALE_WORDS.get(item.verdict),
                "alpha_if_deleted": coefficient(item.alpha_if_deleted),
            }
            for item in data["items"]
        ]
        headline = wording.headline_context(data["alpha"], data["alpha_interval"], data["label"])
        return headline | {"rows": rows}

    def findings(self, data: Data) -> list[Finding]:
        if data.get("hint"):
            return [Finding(data["hint"], Urgency.ACT)]
        if not data["label"]:
            return []
        text = _("As a scale, %(names)s have %(badge)s reliability (alpha %(alpha)s).") % {
            "names": listed([item.question for item in data["items"]]),
            "badge": wording.BADGE_LOOKS[data["label"]][0],
            "alpha": coefficient(data["alpha"]),
        }
        return [
            Finding(text, Urgency.REVIEW if data["label"] == "Questionable" else Urgency.INFORM)
        ]


def _complete_ratings(sample: Sample, questions: list[Question], reverse: list[Question]) -> Floats:
    if guessed := [question for question in questions if question.order_is_guessed]:
        message = _(
            "The import guessed the order of the options in %(names)s. Confirm it on the Questions"
            " tab first."
        )
        raise UnavailableError(message % {"names": listed(guessed)})
    table = sample.first.table
    ratings = np.array([measured(question, table) for question in questions])
    complete = ~np.isnan(ratings).any(axis=0)
    people, least = int(complete.sum()), SMALLEST_PUBLIC_GROUP if sample.public else 2
    if people < least:
        message = _("This needs at least %(need)d people who answered every question in the scale.")
        raise UnavailableError(message % {"need": least})
    ratings = ratings.compress(complete, axis=1)
    for question, values in zip(questions, ratings, strict=True):
        if question in reverse:
            # A Number question has no stated ends, so its answers supply them.
            span = [option.code for option in table.points(question)] or values
            values[:] = np.min(span) + np.max(span) - values
    return ratings.T


def _items(
    summary: Moments,
    questions: list[Question],
    reverse: list[Question],
    suspects: list[int],
    judged: list[Question],
) -> list[Item]:
    alpha, items = cronbach_alpha(summary), []
    for place, (question, item) in enumerate(zip(questions, item_statistics(summary), strict=True)):
        judgement: Verdict | None = verdict(item.item_total, summary.respondents)
        if suspects:  # They spoil the total that the other questions would be judged against.
            judgement = Verdict.REVERSED if place in suspects else None
        gain = alpha_gain(alpha, item.alpha_if_deleted)
        if question not in judged:
            judgement = gain = None
        items.append(
            Item(question, question in reverse, **vars(item), alpha_gain=gain, verdict=judgement)
        )
    return items


def _hint(
    summary: Moments, questions: list[Question], reverse: list[Question], suspects: list[int]
) -> str:
    if not suspects:
        return ""
    named = [questions[place] for place in suspects]
    opening = ngettext(
        "%(names)s looks reversed: it runs against the other questions. Turned round, it would"
        " give an alpha of %(alpha)s.",
        "%(names)s look reversed: they run against the other questions. Turned round, they would"
        " give an alpha of %(alpha)s.",
        len(named),
    ) % {"names": listed(named), "alpha": coefficient(cronbach_alpha(summary.reversing(suspects)))}
    if wrongly := [question for question in named if question in reverse]:
        step = _("Check whether %(names)s should be reverse-keyed at all.")
        return f"{opening} {step % {'names': listed(wrongly)}}"
    step = _(
        "If the wording bears that out, set “Reverse-keyed questions” in this block’s options."
    )
    return f"{opening} {step}"
