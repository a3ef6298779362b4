from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from surveys.models.question import Question
from surveys.models.survey import Survey

USUAL_LEAST_PERCENT = 80


@dataclass(frozen=True)
class Scale:
    """Questions that together measure one thing. Its `id` counts from 1 and is never reused.

    Scales are kept in their survey's row, as options are in their question's.
    """

    class Method(models.TextChoices):
        MEAN = "mean", _("Mean")
        SUM = "sum", _("Sum")

    id: int
    name: str
    questions: tuple[Question, ...]
    reverse: tuple[Question, ...] = ()
    method: str = Method.MEAN.value
    # The share of its questions that somebody must answer to get a score.
    least_percent: int = USUAL_LEAST_PERCENT

    def __str__(self) -> str:
        return self.name

    @property
    def least_answered(self) -> int:
        return max(1, -(-len(self.questions) * self.least_percent // 100))

    @property
    def stored(self) -> dict[str, Any]:
        ids = {name: [q.pk for q in getattr(self, name)] for name in ("questions", "reverse")}
        return vars(self) | ids


def scales_of(survey: Survey, questions: Iterable[Question] | None = None) -> list[Scale]:
    """Pass the survey's `questions` if they are loaded already.

    A question that is deleted, or no longer gives a number, is left out of its scales.
    """
    if not (present := [stored for stored in survey.stored_scales if not stored.get("removed")]):
        return []
    questions = survey.questions.all() if questions is None else questions
    measured = [q for q in questions if not q.removed and q.kind.as_measure(q)]

    def among(ids: list[int]) -> tuple[Question, ...]:
        wanted = set(ids)
        return tuple(question for question in measured if question.pk in wanted)

    return [
        Scale(**stored | {name: among(stored[name]) for name in ("questions", "reverse")})
        for stored in present
    ]
