from dataclasses import dataclass
from typing import Any

import numpy as np
from django import forms
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options, Urgency
from analysis.blocks.options import ItemsField, OptionsForm, QuestionsField
from analysis.formatting import number
from analysis.naming import listed
from analysis.reliability import wording
from analysis.reliability.available_pairs import PAIRS_CONFLICT
from analysis.reliability.citing import cite_scale
from analysis.reliability.item_verdicts import SCALE_WORDS, alpha_gain
from analysis.reliability.ratings import ratings_of, why_unjudged
from analysis.reliability.scored_test import filter_note
from analysis.reliability.wording import coefficient
from analysis.samples.groups import can_measure
from analysis.samples.items import Items
from analysis.samples.sample import Sample
from analysis.stats import coefficients
from analysis.stats.items import Verdict, item_statistics, looking_reversed, verdict
from analysis.stats.moments import NEGLIGIBLE, Moments
from analysis.stats.reliability import badge, cronbach_alpha, score_sd, standard_error
from common.direction import isolated
from common.undefined import Figure
from surveys.models import Question, Scale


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


class Missing(models.TextChoices):
    COMPLETE = "complete", gettext_lazy("Only people who answered every question")
    PAIRWISE = "pairwise", gettext_lazy("All available pairs")


class ScaleOptions(OptionsForm):
    items = ItemsField(label=gettext_lazy("A scale, a grid or some questions"))
    reverse = QuestionsField(
        can_measure,
        required=False,
        label=gettext_lazy("Reverse-keyed questions"),
        help_text=gettext_lazy("Those worded the other way round, where a high rating means less."),
    )

    missing = forms.ChoiceField(
        label=gettext_lazy("Whose answers to use"),
        choices=Missing.choices,
        required=False,
        help_text=gettext_lazy(
            "With all available pairs, each pair of questions uses everybody who answered both."
        ),
    )

    def clean_items(self) -> Items:
        items: Items = self.cleaned_data["items"]
        if len(items) < 2:
            raise ValidationError(_("Choose at least two questions."))
        return items

    def clean_reverse(self) -> list[Question]:
        reverse: list[Question] = self.cleaned_data["reverse"]
        items = self.cleaned_data.get("items")
        if items and (strays := [q for q in reverse if q not in items.questions]):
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
        items, pairwise = options["items"], options.get("missing") == Missing.PAIRWISE
        questions = items.questions
        reverse = [q for q in questions if q in items.reverse or q in options["reverse"]]
        ratings = ratings_of(sample, questions, reverse, pairwise=pairwise)
        summary = ratings.summary
        asked = [sample.first.table.asked(question) for question in questions]
        left_out = int(np.any(asked, axis=0).sum()) - ratings.used
        alpha, interval = cronbach_alpha(summary), coefficients.feldt_interval(summary)
        withheld = why_unjudged(sample, questions)
        judged = [] if withheld else [q for q in questions if q not in sample.filtered_questions]
        suspects = [place for place in looking_reversed(summary) if questions[place] in judged]
        notes = [
            sample.attempts_note(first=True),
            "" if withheld else filter_note(sample, questions),
        ]
        if summary.respondents < ratings.used:
            message = _("Alpha’s interval rests on %(n)s people, the fewest who answered any pair.")
            notes.append(message % {"n": number(summary.respondents)})
        data = {
            "name": items.name,
            "scale": items.scale,
            "missing": (Missing.PAIRWISE if pairwise else Missing.COMPLETE).value,
            "loses_many": ratings.loses_many,
            "alpha": alpha,
            "label": None if withheld else badge(alpha),
            "alpha_interval": interval,
            "alpha_standardised": coefficients.standardised_alpha(summary),
            "omega": _omega(summary),
            "score_mean": float(summary.means.sum()),
            "score_sd": score_sd(summary),
            "sem": standard_error(score_sd(summary), alpha),
            "respondents": ratings.used,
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
            "hint": _hint(summary, questions, reverse, suspects, items.scale),
            "citation": cite_scale(summary, reverse, left_out, ratings.used if pairwise else None),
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
        heading = _("Reliability of %(name)s") % {"name": isolated(data["name"])}
        return headline | {"rows": rows, "heading": heading if data["name"] else ""}

    def findings(self, data: Data) -> list[Finding]:
        if data.get("hint"):
            return [Finding(data["hint"], Urgency.ACT)]
        if not data["label"]:
            return []
        message = (
            _("%(names)s has %(badge)s reliability (alpha %(alpha)s).")
            if data["scale"]
            else _("As a scale, %(names)s have %(badge)s reliability (alpha %(alpha)s).")
        )
        questions = [item.question for item in data["items"]]
        text = message % {
            "names": isolated(data["name"]) if data["scale"] else listed(questions),
            "badge": wording.BADGE_LOOKS[data["label"]][0],
            "alpha": coefficient(data["alpha"]),
        }
        return [
            Finding(text, Urgency.REVIEW if data["label"] == "Questionable" else Urgency.INFORM)
        ]


def _omega(summary: Moments) -> Figure:
    if np.linalg.eigvalsh(summary.covariance)[0] < -NEGLIGIBLE * summary.variances.sum():
        return PAIRS_CONFLICT  # No people could have all of these covariances at once.
    return coefficients.omega(summary)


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
    summary: Moments,
    questions: list[Question],
    reverse: list[Question],
    suspects: list[int],
    scale: Scale | None,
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
    if scale:
        step = _("If the wording bears that out, one click on the Scales page corrects it.")
        return f"{opening} {step}"
    step = _(
        "If the wording bears that out, set “Reverse-keyed questions” in this block’s options."
    )
    return f"{opening} {step}"
