"""Removing a block, and undoing that. Until then, only the page holds the block."""

from dataclasses import dataclass

from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from analysis.models import Placement, View
from analysis.workspace import arranging
from analysis.workspace.cards import deferred_card


@dataclass(frozen=True)
class Removed:
    title: str
    width: str
    place: int
    signed: str


def remove(placement: Placement) -> Removed:
    view = placement.view
    place = [*view.placements.values_list("pk", flat=True)].index(placement.pk)
    fields = {"id": placement.pk, **placement.contents}
    signed = signing.dumps([place, fields], salt=_salt(view), compress=True)
    placement.delete()
    return Removed(deferred_card(placement).title, placement.width, place, signed)


@transaction.atomic
def restore(view: View, signed: str) -> None:
    """Under its old id, so that a block cannot come back twice."""
    try:
        place, fields = signing.loads(signed, salt=_salt(view))
    except signing.BadSignature:
        raise ValidationError(_("That block cannot be brought back.")) from None
    if not view.placements.filter(pk=fields["id"]).exists():
        arranging.check_room(view)
        arranging.move_block(view.placements.create(**fields), place)


def _salt(view: View) -> str:
    return f"a block removed from view {view.pk}"
