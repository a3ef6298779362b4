from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options, Urgency
from analysis.blocks.irt import charts
from analysis.blocks.options import OptionsForm
from analysis.formatting import percent
from analysis.naming import listed
from analysis.reliability.scored_test import scope_notes, shared_items, why_withheld
from analysis.samples.sample import Sample
from analysis.stats.irt import IrtFit, Model, fit_irt
from common.undefined import Undefined
from surveys.models import Question
from surveys.table.storage import Mask

# Below this slope a question does little to tell weaker people from stronger.
WEAK_SLOPE = 0.5
# How far, in standard deviations, the best-measured ability may lie from the average person.
WELL_AIMED = 0.75


@dataclass(frozen=True)
class Needs:
    """Respondents for any fit, and for a steady one."""

    fewest: int
    steady: int


NEEDS = {"rasch": Needs(30, 100), "2pl": Needs(100, 500)}


class ModelForm(OptionsForm):
    model = forms.ChoiceField(
        label=gettext_lazy("Model"),
        required=False,
        initial="rasch",
        widget=forms.RadioSelect,
        choices=[
            ("rasch", gettext_lazy("Rasch: questions differ in difficulty")),
            ("2pl", gettext_lazy("2PL: they also differ in how sharply they separate people")),
        ],
        help_text=gettext_lazy("Rasch needs at least 30 respondents, and 2PL at least 100."),
    )


@blocks.register
class ItemResponseTheory(Block):
    key = "irt"
    position = 90
    category = Category.QUIZ
    title = gettext_lazy("Item Response Theory")
    description = gettext_lazy(
        "People and questions on one scale, and where the test measures best: Rasch or 2PL."
    )
    options_form = ModelForm
    is_slow = True

    def compute(self, sample: Sample, options: Options) -> Data:
        items = shared_items(sample)
        model: Model = "2pl" if options["model"] == "2pl" else "rasch"
        varies = np.asarray(items.correct.any(axis=0) & ~items.correct.all(axis=0))
        fitted = list(compress(items.questions, varies))
        fit = _fit(items.correct[:, varies], model)
        data = {
            "model": model,
            "respondents": len(sample.first.graded),
            "converged": isinstance(fit, IrtFit),
            "small_sample": len(sample.first.graded) < NEEDS[model].steady,
            "constant": list(compress(items.questions, ~varies)),
            "filtered": sample.filtered_questions,
            "notes": scope_notes(sample, items),
            "withheld": why_withheld(sample),
        }
        if isinstance(fit, Undefined):
            return data | {"questions": fit}
        return data | _describe(fit, fitted)

    def present(self, data: Data) -> dict[str, Any]:
        shown = {"constant": listed(data["constant"]), "steady": NEEDS[data["model"]].steady}
        if not data["converged"]:
            return shown
        headline, advice = _aim(data)
        return shown | {
            "headline": headline,
            "advice": advice,
            "weak": _weak(data),
            "map": charts.person_item_map(data),
            "information": charts.information(data),
            "curves": charts.question_curves(data),
        }

    def findings(self, data: Data) -> list[Finding]:
        if not data["converged"] or data["withheld"] or data["small_sample"]:
            return []
        weak = [Finding(text, Urgency.REVIEW)] if (text := _weak(data)) else []
        return [*weak, Finding(" ".join(_aim(data)))]


def _fit(correct: Mask, model: Model) -> IrtFit | Undefined:
    if len(correct) >= NEEDS[model].fewest:
        return fit_irt(correct.astype(np.float64), model)
    text = _("This model needs at least %(need)d respondents, and there are %(have)d.")
    if len(correct) >= NEEDS["rasch"].fewest:
        text += " " + _("The Rasch model needs fewer.")
    return Undefined(text % {"need": NEEDS[model].fewest, "have": len(correct)})


def _describe(fit: IrtFit, questions: list[Question]) -> Data:
    sd = fit.ability_variance**0.5
    reach = max(4, int(np.ceil(3 * sd)))
    abilities, fine = np.linspace(-reach, reach, 33), np.linspace(-reach, reach, 801)
    best = fine[[fit.information(fine).argmax()]]
    edges, curves = abilities[::2], fit.curves(abilities)
    return {
        "questions": [
            {"question": question, **vars(item), "curve": curve}
            for question, item, curve in zip(questions, fit.items, curves, strict=True)
        ],
        "ability_variance": fit.ability_variance,
        "reliability": fit.reliability,
        "log_likelihood": fit.log_likelihood,
        "cycles": fit.cycles,
        "abilities": abilities,
        "information": fit.information(abilities),
        "best_ability": float(best[0]),
        "share_right_at_best": float(fit.curves(best).mean()),
        "map_edges": edges,
        "map_people": fit.people_between(edges),
    }


def _aim(data: Data) -> tuple[str, str]:
    offset = data["best_ability"] / data["ability_variance"] ** 0.5
    if offset < -WELL_AIMED:
        headline = _("The test measures weaker respondents best.")
        advice = _("Harder questions would help to tell the stronger ones apart.")
    elif offset > WELL_AIMED:
        headline = _("The test measures stronger respondents best.")
        advice = _("Easier questions would help to tell the weaker ones apart.")
    else:
        headline = _("The test measures the middle of this group best.")
        advice = _("Its difficulty suits these respondents.")
    where = _("It is most precise for people who get about %(share)s of the questions right.")
    return headline, f"{where % {'share': percent(data['share_right_at_best'])}} {advice}"


def _weak(data: Data) -> str:
    """Only questions that would still be weak with one standard error added."""
    estimated = (row for row in data["questions"] if not isinstance(row["slope_se"], Undefined))
    weak = [row["question"] for row in estimated if row["slope"] + row["slope_se"] < WEAK_SLOPE]
    weak = [question for question in weak if question not in data["filtered"]]
    if not weak:
        return ""
    return ngettext(
        "Review %(names)s: the chance of getting it right hardly rises with ability, or falls.",
        "Review %(names)s: the chance of getting them right hardly rises with ability, or falls.",
        len(weak),
    ) % {"names": listed(weak)}
