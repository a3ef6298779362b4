"""A column of scores for each named scale, with what a script needs to work it out again."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from exports.columns import Column, narrowed
from grading.scales import measurement_of, scale_scores
from surveys.editing.keys import free_name
from surveys.models import Scale
from surveys.table.answer_table import AnswerTable
from surveys.types.base import Measure
from tabular import codebook


@dataclass(frozen=True)
class Item:
    column: Column
    # For a reversed item, its lowest plus its highest value, from which an answer is subtracted.
    mirror: float | None


@dataclass(frozen=True)
class ScaleColumn:
    scale: Scale
    column: Column
    items: list[Item]


def has_guessed_order(scale: Scale) -> bool:
    return any(question.order_is_guessed for question in scale.questions)


def scale_columns(
    scales: list[Scale], table: AnswerTable, answers: list[Column], taken: set[str]
) -> Iterator[ScaleColumn]:
    """`taken` holds the headers of all other columns."""
    column_of = {column.question: column for column in reversed(answers)}
    for scale in scales:
        items = []
        for question in scale.questions:
            ends = measurement_of(question).ends if question in scale.reverse else None
            items.append(Item(column_of[question], sum(ends) if ends else None))
        taken.add(header := free_name(scale.name, taken))
        rule = codebook.ScaleRule(
            scale.method,
            scale.least_percent,
            {item.column.header: item.mirror is not None for item in items},
        )
        scores = narrowed(scale_scores(scale, table))
        column = Column(header, _label(scale), scores, Measure.SCALE, scale_rule=rule)
        yield ScaleColumn(scale, column, items)


def _label(scale: Scale) -> str:
    message = (
        _("%(name)s: sum of %(all)d items, if at least %(least)d are answered")
        if scale.method == Scale.Method.SUM
        else _("%(name)s: mean of %(all)d items, if at least %(least)d are answered")
    )
    return message % {
        "name": scale.name,
        "all": len(scale.questions),
        "least": scale.least_answered,
    }
