"""Whatever gives each person a number: the total score, a named scale or a question."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from analysis.naming import listed
from analysis.samples.groups import can_measure, measured
from analysis.samples.sample import Sample, UnavailableError
from common.undefined import Undefined
from grading.cohort import Cohort
from grading.scales import measurement_of, scale_ends, scale_scores
from surveys.models import Question, Scale
from surveys.table.storage import Floats

TOTAL = "@score"


@dataclass(frozen=True)
class Measure:
    source: Question | Scale | str

    @property
    def name(self) -> str:
        return _("Total score") if isinstance(self.source, str) else self.source.name

    def __str__(self) -> str:
        return self.name

    @property
    def is_total(self) -> bool:
        return self.source == TOTAL

    @property
    def questions(self) -> tuple[Question, ...]:
        """Those that it is made of. The total lists none."""
        if isinstance(self.source, Scale):
            return self.source.questions
        return (self.source,) if isinstance(self.source, Question) else ()

    @property
    def ends(self) -> tuple[float, float] | None:
        """The lowest and highest that are possible, for a scale or a question that states them."""
        if isinstance(self.source, Scale):
            return scale_ends(self.source)
        return measurement_of(self.source).ends if isinstance(self.source, Question) else None

    def values(self, cohort: Cohort) -> Floats:
        """One for each of the cohort's rows, NaN for somebody who has none."""
        require_confirmed_order(self.questions)
        if isinstance(self.source, Scale):
            return scale_scores(self.source, cohort.table)
        if isinstance(self.source, Question):
            return measured(self.source, cohort.table)
        totals = np.full(len(cohort), np.nan)
        totals[cohort.scores.has_grade] = cohort.graded.scores.comparable.totals
        return totals


def has_total(sample: Sample) -> bool:
    return sample.survey.is_graded and any(question.is_scored for question in sample.questions)


def measures_of(sample: Sample) -> list[Measure]:
    """The total if there is one, then the scales, then the questions."""
    total = [TOTAL] if has_total(sample) else []
    questions = filter(can_measure, sample.questions)
    return [*map(Measure, total), *map(Measure, sample.scales), *map(Measure, questions)]


def why_not_compared(sample: Sample, measure: Measure, by: object) -> Undefined | None:
    """Why a test of a scale's or a question's means between groups would prove nothing."""
    if by in measure.questions:
        return Undefined(_("The groups come from a question in this score, so no test is made."))
    if sample.filter.scale_questions & set(measure.questions):
        return Undefined(_("Groups are not tested under a filter on these scores."))
    return None


def require_confirmed_order(questions: Iterable[Question]) -> None:
    if guessed := [question for question in questions if question.order_is_guessed]:
        message = _(
            "The import guessed the order of the options in %(names)s. Confirm it on the Questions"
            " tab first."
        )
        raise UnavailableError(message % {"names": listed(guessed)})
