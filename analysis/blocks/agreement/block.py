from dataclasses import fields, replace
from typing import Any

import numpy as np
from django import forms
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from analysis.blocks import blocks
from analysis.blocks.agreement import coefficients, sentences
from analysis.blocks.agreement.card import card
from analysis.blocks.agreement.figures import Agreement, Dispute, assess, for_sharing
from analysis.blocks.agreement.sources import (
    Rater,
    can_rate,
    likely_raters,
    marks_on_offer,
    missing_ratings,
    panel_of,
)
from analysis.blocks.base import Block, Category, Data, Finding, Options, Urgency
from analysis.blocks.options import OptionsForm, QuestionsField
from analysis.naming import listed
from analysis.samples.groups import can_group
from analysis.samples.rare_labels import shown_labels
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP, Sample, UnavailableError
from common.undefined import Undefined
from surveys.models import Question

MOST_RATERS = 50


class AgreementOptions(OptionsForm):
    raters = QuestionsField(
        can_rate,
        marks_on_offer,
        label=_("Raters"),
        help_text=_("One question for each rater. A Multiple choice question cannot be a rater."),
        required=False,
    )
    level = forms.ChoiceField(
        label=_("The ratings are"),
        required=False,
        choices=[
            ("", _("As the question type implies")),
            ("nominal", _("Categories (nominal)")),
            ("ordinal", _("Ordered categories (ordinal)")),
            ("interval", _("Amounts (interval)")),
        ],
    )
    best = forms.ChoiceField(
        label=_("The best rating is"),
        required=False,
        choices=[
            ("", _("As the labels imply")),
            ("first", _("The first option, or lowest number")),
            ("last", _("The last option, or highest number")),
        ],
    )

    def clean_raters(self) -> list[Rater]:
        raters: list[Rater] = self.cleaned_data["raters"] or list(
            likely_raters(self.sample.questions)
        )
        if not 2 <= len(raters) <= MOST_RATERS:
            raise forms.ValidationError(_("Choose from 2 to %d raters.") % MOST_RATERS)
        return raters


@blocks.register
class RaterAgreement(Block):
    key = "agreement"
    position = 120
    category = Category.AGREEMENT
    title = _("Rater Agreement")
    description = _("How well raters agree: Cohen’s and Fleiss’ kappa, Krippendorff’s alpha, ICC.")
    options_form = AgreementOptions

    def why_unavailable(self, sample: Sample) -> str | None:
        if sum(map(can_rate, sample.questions)) < 2 and not marks_on_offer(sample):
            return str(_("Add a Single choice, Rating scale or Number question for each rater"))
        return None

    def compute(self, sample: Sample, options: Options) -> Data:
        raters = options["raters"]
        # Raters' options are matched by label, so stand-ins for rare ones would move the figures.
        unmasked = {question: question for question in sample.private.questions}
        matched = [unmasked[rater] if isinstance(rater, Question) else rater for rater in raters]
        panel = panel_of(sample.private, matched, options["level"] or None)
        found = assess(panel, options["best"] or None)
        if not found.entries:
            raise UnavailableError(_("No entry has been rated by two of these raters yet."))
        if sample.hides(found.entries):
            raise UnavailableError(
                _("Figures for fewer than %(few)d entries are not shared.")
                % {"few": SMALLEST_PUBLIC_GROUP}
            )
        questions = [rater for rater in raters if isinstance(rater, Question)]
        if sample.public:
            found = for_sharing(found)
            if sum(map(can_group, questions)) == len(raters):
                found = replace(found, categories=shown_labels(found.categories, questions))
        else:
            found = replace(found, disputes=_named(found.disputes, sample))
        return vars(found) | {
            "questions": questions,
            "missing_ratings": missing_ratings(sample, questions),
            "withheld": _why_withheld(sample, questions),
            "note": sample.attempts_note(first=False),
        }

    def present(self, data: Data) -> dict[str, Any]:
        query = urlencode({"raters": [question.name for question in data["questions"]]}, True)
        return card(_agreement(data), judged=not data["withheld"]) | {"raters_query": query}

    def findings(self, data: Data) -> list[Finding]:
        found = _agreement(data)
        if data["withheld"] or isinstance(found.lead.value, Undefined):
            return []
        tone = coefficients.benchmark(found.lead.key).band(found.lead.value).tone
        urgency = Urgency.INFORM if tone == "good" else Urgency.REVIEW
        parts = [sentences.verdict(found), sentences.summary(found), *sentences.cautions(found)]
        findings = [Finding(" ".join(parts), urgency)]
        if sentences.someone_is_harsher(found):
            findings.append(Finding(sentences.harshness(found), Urgency.REVIEW))
        return findings


def _why_withheld(sample: Sample, raters: list[Question]) -> str | None:
    if not (filtered := [rater for rater in raters if rater in sample.filtered_questions]):
        return None
    message = _(
        "This filter picks entries by the rating of %(names)s, which makes even good raters seem to"
        " agree by chance alone. The verdict is withheld until it is removed."
    )
    return message % {"names": listed(filtered)}


def _agreement(data: Data) -> Agreement:
    return Agreement(**{field.name: data[field.name] for field in fields(Agreement)})


def _named(disputes: list[Dispute], sample: Sample) -> list[Dispute]:
    if not disputes:
        return disputes
    numbers = sample.counted.table.numbers
    listed = sample.counted.take(np.isin(numbers, [dispute.number for dispute in disputes]))
    names = dict(zip(listed.table.numbers.tolist(), listed.names.to_pylist(), strict=True))
    return [replace(dispute, name=names[dispute.number] or "") for dispute in disputes]
