"""The cards of the Results tab: one for a whole grid or scale, and one for any other question."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import cast
from urllib.parse import urlencode

from django.http import HttpRequest

from analysis.blocks import blocks
from analysis.blocks.likert.block import Order
from analysis.blocks.options import ItemsField
from analysis.samples.items import Grid, Items, grids_of, opinion_ratings
from analysis.samples.sample import Sample
from analysis.workspace.cards import Card, draw
from surveys.models import Question, Scale
from surveys.types.naming import other_questions

Subject = Question | Grid | Scale


@dataclass(frozen=True)
class Summary:
    name: str
    card: Card
    # The block's options and width, as Save to View takes them.
    query: str
    # Each order's key and label, and whether it is in force.
    orders: Iterable[tuple[str, str, bool]] = ()


def subjects_of(sample: Sample) -> list[Subject]:
    """In the survey's order. A scale has a card only if none of its questions has another."""
    ratings = opinion_ratings(sample.questions)
    loose = set(ratings)
    wholes: dict[Question, Subject] = {}
    candidates: list[Grid | Scale] = [*grids_of(ratings), *sample.scales]
    for whole in candidates:
        if loose.issuperset(whole.questions):
            loose -= set(whole.questions)
            wholes |= dict.fromkeys(whole.questions, whole)
    return list(dict.fromkeys(wholes.get(q, q) for q in other_questions(sample.questions)))


def summaries(
    request: HttpRequest, sample: Sample, subjects: Iterable[Subject]
) -> Iterator[Summary]:
    single, likert = blocks["question-summary"], blocks["likert"]
    order = sort if (sort := request.GET.get("sort")) in Order.values else Order.ASKED.value
    orders = [(each.value, str(each.label), each == order) for each in Order]
    offered = cast(ItemsField, likert.options_form(sample).fields["items"]).named
    for subject in subjects:
        if isinstance(subject, Question):
            compute = partial(single.compute, sample, {"question": subject})
            query = urlencode({"width": "half", "question": subject.name})
            yield Summary(subject.name, draw(request, sample, single, compute), query)
        else:
            options = {"items": Items((subject,)), "sort": order, "by": None}
            card = draw(request, sample, likert, partial(likert.compute, sample, options))
            names = [name for name, each in offered.items() if each == subject]
            names = names or [question.name for question in subject.questions]
            query = urlencode({"items": names, "sort": order}, doseq=True)
            yield Summary(subject.name, card, query, orders)
