"""Blocks as cards on a page. Whatever goes wrong with one stays inside its card."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from analysis.blocks import blocks
from analysis.blocks.base import GRADING_HINT, Block, Data, Finding, Urgency
from analysis.models import Placement, View
from analysis.results import run
from analysis.samples.sample import Sample, UnavailableError

# A wrong key spoils every other figure, so what this block finds is read first.
LEADING_BLOCK = "key-check"
MOST_FINDINGS = 8

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Card:
    """With neither a body nor a problem, it is still to be fetched."""

    title: str
    block: Block | None = None
    placement: Placement | None = None
    body: str = ""
    problem: str = ""
    findings: Sequence[Finding] = ()

    @property
    def needs_grading(self) -> bool:
        return self.problem == str(GRADING_HINT)

    @property
    def has_options(self) -> bool:
        return bool(self.block and self.block.options_form.base_fields)


def draw(
    request: HttpRequest | None,
    sample: Sample,
    block: Block,
    compute: Callable[[], Data],
    placement: Placement | None = None,
) -> Card:
    """A block's `present` may return a `heading`, which stands in unless it was given a title."""
    given_title = placement.title if placement else ""
    card = Card(given_title or str(block.title), block, placement)
    try:
        data = compute()
        context = {
            "data": data,
            "placement": placement,
            "survey": sample.survey,
            "public": sample.public,
            "filter": sample.filter,
            **block.present(data),
        }
        if given_title:
            context["heading"] = ""
        return replace(
            card,
            title=str(context.get("heading") or card.title),
            body=render_to_string(block.template, context, request),
            findings=block.findings(data),
        )
    except UnavailableError as refusal:
        return replace(card, problem=str(refusal))
    except ValidationError as refusal:
        return replace(card, problem=" ".join(refusal.messages))
    except Exception:
        logger.exception("Block %s failed on survey %s", block.key, sample.survey.pk)
        return replace(card, problem=_("This block failed. The server’s log has the details."))


def deferred_card(placement: Placement) -> Card:
    if block := blocks.get(placement.block):
        return Card(placement.title or str(block.title), block, placement)
    return Card(placement.block, None, placement, problem=_("This kind of block no longer exists."))


def placed_card(
    request: HttpRequest | None, sample: Sample, placement: Placement, *, wait: bool = False
) -> Card:
    """A slow block is left to be fetched, unless the caller will `wait` for it."""
    card = deferred_card(placement)
    block = card.block
    if not block or (block.is_slow and not wait and not block.why_unavailable(sample)):
        return card
    return draw(request, sample, block, partial(run, block, sample, placement.options), placement)


@dataclass(frozen=True)
class Headline:
    finding: Finding
    card: Card

    @property
    def tone(self) -> str:
        return {Urgency.ACT: "bad", Urgency.REVIEW: "warn"}.get(self.finding.urgency, "")


def headlines(cards: Iterable[Card], view: View) -> list[Headline]:
    """The cards' findings, each once: by urgency, Key Check's first, then in the view's order.

    A view that shows no main findings still says that a key is suspect.
    """
    found = {
        finding.text: Headline(finding, card)
        for card in cards
        for finding in card.findings
        if view.shows_findings
        or (card.block is blocks[LEADING_BLOCK] and finding.urgency == Urgency.ACT)
    }
    return sorted(
        found.values(),
        key=lambda each: (each.finding.urgency, each.card.block is not blocks[LEADING_BLOCK]),
    )[:MOST_FINDINGS]
