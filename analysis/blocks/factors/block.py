from typing import Any
from urllib.parse import urlencode

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options, Urgency
from analysis.blocks.factors import charts, sentences
from analysis.blocks.factors.answers import usable_answers
from analysis.blocks.factors.solution import MOST_FACTORS, Factor, Solution, solve
from analysis.blocks.options import ItemsField, OptionsForm
from analysis.formatting import fixed, p_clause
from analysis.reliability.scored_test import why_withheld
from analysis.samples.groups import can_group, can_measure
from analysis.samples.sample import Sample, UnavailableError
from analysis.stats.factor_fit import most_factors
from analysis.stats.factorability import bartlett, kmo, parallel_analysis
from common.undefined import Undefined
from surveys.models import Question

MOST_QUESTIONS = 300


class FactorOptions(OptionsForm):
    items = ItemsField(
        required=False,
        label=gettext_lazy("Questions"),
        help_text=gettext_lazy("Tick none to use every Rating scale question."),
    )
    count = forms.IntegerField(
        min_value=1,
        max_value=MOST_FACTORS,
        required=False,
        label=gettext_lazy("Number of factors"),
        help_text=gettext_lazy("Leave it empty to take the number that the answers suggest."),
    )


@blocks.register
class Factors(Block):
    key = "factors"
    position = 140
    category = Category.AGREEMENT
    title = gettext_lazy("Factors")
    description = gettext_lazy(
        "How many things a set of rating questions measures, and which questions belong together."
    )
    options_form = FactorOptions

    def why_unavailable(self, sample: Sample) -> str | None:
        if sum(map(can_measure, sample.questions)) < 2:
            return _("This needs several Rating scale or Number questions.")
        return None

    def compute(self, sample: Sample, options: Options) -> Data:
        chosen = _chosen(sample, options)
        answers = usable_answers(sample, chosen)
        correlations, people = answers.correlations, answers.respondents
        questions = answers.questions
        dimensions = parallel_analysis(correlations, people)
        adequacy, sphericity = kmo(correlations), bartlett(correlations, people)
        most = min(most_factors(len(questions)), MOST_FACTORS)
        count = options["count"] or min(dimensions.count, most)
        solution = solve(answers, count)
        withheld = _why_withheld(sample, chosen)
        data = {
            "respondents": people,
            "left_out": answers.left_out,
            "questions": questions,
            "notes": list(filter(None, [sample.attempts_note(first=True), *answers.notes])),
            "withheld": withheld,
            "kmo": adequacy.overall,
            "kmo_by_question": dict(zip(questions, adequacy.items, strict=True)),
            "bartlett": sphericity,
            "eigenvalues": dimensions.eigenvalues,
            "chance": dimensions.chance,
            "suggested": dimensions.count,
            "count": count,
        }
        if isinstance(solution, Undefined):
            return data | dict.fromkeys(Solution.__annotations__, solution)
        data |= vars(solution)
        data["cautions"] = sentences.cautions(answers, adequacy.overall, sphericity, solution)
        if withheld:
            return data
        return data | {
            "summary": sentences.headline(len(questions), count, dimensions.count),
            "meaning": sentences.meaning(solution),
            "misfits": sentences.misfits(solution),
        }

    def present(self, data: Data) -> dict[str, Any]:
        context = {
            "scree": charts.scree(data),
            "kmo": fixed(data["kmo"], 2, sentences.KMO_LIMITS),
            "bartlett_p": p_clause(data["bartlett"].p),
            "adequacy": sentences.adequacy(data["kmo"]),
        }
        if isinstance(data["factors"], Undefined):
            return context
        return context | {
            "loadings": charts.loadings(data),
            "between": charts.factor_correlations(data),
            "item_rows": [
                (item.question.name, fixed(item.communality), fixed(own_kmo))
                for item, own_kmo in zip(
                    data["items"], data["kmo_by_question"].values(), strict=True
                )
            ],
            "scales_query": "" if data["withheld"] else _scales_query(data["factors"]),
        }

    def findings(self, data: Data) -> list[Finding]:
        if "summary" not in data or data["cautions"]:
            return []
        misfits = [Finding(text, Urgency.REVIEW) for text in data["misfits"][:2]]
        return [Finding(data["summary"]), *misfits]


def _chosen(sample: Sample, options: Options) -> list[Question]:
    ratings = [q for q in sample.questions if can_measure(q) and can_group(q)]
    chosen: list[Question] = options["items"].questions or ratings
    if not 2 <= len(chosen) <= MOST_QUESTIONS:
        message = _("Choose from 3 to %(most)d questions in this block’s options.")
        raise UnavailableError(message % {"most": MOST_QUESTIONS})
    return chosen


def _why_withheld(sample: Sample, questions: list[Question]) -> str | None:
    if any(question in sample.filtered_questions for question in questions):
        return _(
            "This filter picks people by their answers to these questions, which distorts the"
            " correlations. Advice is withheld until it is removed."
        )
    return why_withheld(sample) if any(question.is_scored for question in questions) else None


def _scales_query(factors: list[Factor]) -> str:
    """Each factor as `factor3=11,-12`: its questions' ids, negative where reversed."""
    return urlencode(
        {
            f"factor{factor.number}": ",".join(
                f"{'-' * (question in factor.reverse)}{question.pk}"
                for question in factor.questions
            )
            for factor in factors
            if len(factor.questions) > 1
        },
        safe=",",
    )
