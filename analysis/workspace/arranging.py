"""Changing views and their blocks, for pages and the API. A refusal is a `ValidationError`."""

from collections.abc import Iterable
from itertools import count
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from analysis.blocks.base import Block, Options, Width
from analysis.models import Placement, View
from analysis.results import block_named, checked_options
from analysis.samples.filters import Filter
from analysis.samples.sample import Sample, UnavailableError
from common.text import clean_text
from surveys.access import Reader
from surveys.models import Survey

MOST_VIEWS = 50
MOST_BLOCKS = 60
LONGEST_NAME = 100
LONGEST_TITLE = 200

Row = TypeVar("Row", View, Placement)


@transaction.atomic
def create_view(
    survey: Survey,
    name: str,
    placements: Iterable[Placement] = (),
    *,
    filter: str = "",
    shows_findings: bool = False,
) -> View:
    """A last view, with copies of `placements`. A name that is taken gets a number."""
    taken = list(survey.views.values_list("name", flat=True))
    if len(taken) >= MOST_VIEWS:
        message = _("A survey can have %(most)d views. Delete one first.")
        raise ValidationError(message % {"most": MOST_VIEWS})
    name = _clean_name(name)
    names = (f"{name[: LONGEST_NAME - 4]} {n}" if n > 1 else name for n in count(1))
    view = survey.views.create(
        name=next(each for each in names if each not in taken),
        position=_next_position(survey.views.all()),
        filter=filter,
        shows_findings=shows_findings,
    )
    Placement.objects.bulk_create(
        Placement(view=view, position=position, **each.contents)
        for position, each in enumerate(placements)
    )
    return view


def rename_view(view: View, name: str) -> None:
    view.name = _clean_name(name)
    view.save(update_fields=["name"])


def duplicate_view(view: View) -> View:
    """The copy is not shared."""
    name = _("Copy of %(name)s") % {"name": view.name}
    return create_view(
        view.survey,
        name[:LONGEST_NAME],
        view.placements.all(),
        filter=view.filter,
        shows_findings=view.shows_findings,
    )


def move_view(view: View, position: int) -> None:
    """To this place among its survey's views, counted from 0."""
    _move(view, view.survey.views.all(), position)


def save_filter(view: View, filter: Filter) -> None:
    view.filter = filter.query
    view.save(update_fields=["filter"])


def show_findings(view: View, shown: bool) -> None:
    view.shows_findings = shown
    view.save(update_fields=["shows_findings"])


@transaction.atomic
def add_block(
    view: View,
    key: str,
    options: Options | None = None,
    width: str = "",
    title: str = "",
    *,
    reader: Reader = None,
) -> Placement:
    block = block_named(key)
    stored = stored_options(block, Sample(view.survey, reader=reader), options or {})
    check_room(view)
    return view.placements.create(
        block=block.key,
        title=_clean_title(title),
        options=stored,
        width=_clean_width(width or block.width),
        position=_next_position(view.placements.all()),
    )


def check_room(view: View) -> None:
    if view.placements.count() >= MOST_BLOCKS:
        message = _("A view can have %(most)d blocks. Remove one, or start another view.")
        raise ValidationError(message % {"most": MOST_BLOCKS})


def configure_block(placement: Placement, options: Options, *, reader: Reader = None) -> None:
    sample = Sample(placement.view.survey, reader=reader)
    placement.options = stored_options(block_named(placement.block), sample, options)
    placement.save(update_fields=["options"])


def title_block(placement: Placement, title: str) -> None:
    """A blank title brings back the block's own."""
    placement.title = _clean_title(title)
    placement.save(update_fields=["title"])


def resize_block(placement: Placement, width: str) -> None:
    placement.width = _clean_width(width)
    placement.save(update_fields=["width"])


def move_block(placement: Placement, position: int) -> None:
    """To this place on its view, counted from 0."""
    _move(placement, placement.view.placements.all(), position)


def stored_options(block: Block, sample: Sample, options: Options) -> Options:
    try:
        return checked_options(block, sample, options).stored
    except UnavailableError as refusal:
        raise ValidationError(str(refusal)) from None


def _clean_name(name: str) -> str:
    if not (name := clean_text(name, LONGEST_NAME)):
        raise ValidationError(_("Give the view a name."))
    return name


def _clean_title(title: str) -> str:
    return " ".join(clean_text(title, LONGEST_TITLE).split())


def _clean_width(width: str) -> str:
    if width not in Width.values:
        raise ValidationError(_("A block’s width is half or full."))
    return width


def _next_position(siblings: QuerySet[Row]) -> int:
    return int(siblings.aggregate(last=Max("position", default=-1))["last"]) + 1


@transaction.atomic
def _move(row: Row, siblings: QuerySet[Row], position: int) -> None:
    ordered = [other for other in siblings.select_for_update() if other != row]
    ordered.insert(min(max(position, 0), len(ordered)), row)
    for place, each in enumerate(ordered):
        each.position = place
    siblings.bulk_update(ordered, ["position"])
