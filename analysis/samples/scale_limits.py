"""The part of a filter that chooses people by their score on a named scale."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _

from common.direction import isolated
from grading.scales import scale_scores
from grading.scoring import DECIMALS
from surveys.models import Scale, Survey, scales_of
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Mask
from tabular.numbers import number_or_none, plain

LOWEST, HIGHEST = "scale_min", "scale_max"
OPERATORS = {LOWEST: ">=", HIGHEST: "<="}


@dataclass(frozen=True)
class ScaleLimit:
    scale: Scale
    side: str
    score: float

    def __str__(self) -> str:
        sign = "≥" if self.side == LOWEST else "≤"
        return f"{isolated(self.scale.name)} {sign} {plain(self.score)}"

    @property
    def parameter(self) -> tuple[str, str]:
        return self.side, f"{self.scale.id}:{plain(self.score)}"

    def mask(self, table: AnswerTable) -> Mask:
        """Somebody with no score meets no limit."""
        scores = scale_scores(self.scale, table).round(DECIMALS)
        return scores >= self.score if self.side == LOWEST else scores <= self.score


def limits_in(survey: Survey, query: QueryDict) -> Iterator[ScaleLimit]:
    given = [(side, each) for side in OPERATORS for each in query.getlist(side) if each]
    scales = {str(s.id): s for s in scales_of(survey) if s.questions} if given else {}
    for side, each in given:
        scale_id, _colon, score = each.partition(":")
        if scale_id not in scales:
            raise ValidationError(_("The filter names a scale that is gone."))
        yield _limit(scales[scale_id], side, score)


def limit_named(scales: list[Scale], condition: str) -> ScaleLimit | None:
    """From `Calm>=4` or `Calm<=2.5`."""
    for scale in scales:
        for side, operator in OPERATORS.items():
            if condition.startswith(opening := scale.name + operator):
                return _limit(scale, side, condition.removeprefix(opening))
        if condition.startswith(tuple(scale.name + sign for sign in "=<>")):
            message = _("Write a filter on a scale as %(name)s>=3 or %(name)s<=3.")
            raise ValidationError(message % {"name": scale.name})
    return None


def _limit(scale: Scale, side: str, typed: str) -> ScaleLimit:
    named = {"name": isolated(scale.name)}
    score = number_or_none(typed)
    if score is None or not math.isfinite(score):
        raise ValidationError(_("The limit on %(name)s must be a number.") % named)
    if any(question.order_is_guessed for question in scale.questions):
        message = _("To filter by %(name)s, first confirm the order of its questions’ options.")
        raise ValidationError(message % named)
    return ScaleLimit(scale, side, score)
