"""A shared link is a publication: a report that is drawn once, and stays until it is updated."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any
from zlib import crc32

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from analysis.models import Placement, Publication, View
from analysis.samples.filters import Filter
from analysis.samples.sample import SMALLEST_PUBLIC_GROUP, Sample
from analysis.workspace.cards import headlines, placed_card
from analysis.workspace.census import Census
from common.text import NUL_OR_SURROGATE
from common.tokens import new_token
from surveys.access import Reader


@dataclass(frozen=True)
class Edition:
    """What a link would show if it were published now."""

    view: View
    placements: list[Placement]
    sample: Sample
    responses_until: datetime

    @classmethod
    def of(cls, view: View, publisher: Reader = None) -> "Edition":
        """Raises `ValidationError` for a stale filter: dropping it would share more than meant."""
        sample = Sample(
            view.survey, Filter.from_query(view.survey, view.filter), public=True, reader=publisher
        )
        return cls(view, list(view.placements.all()), sample, timezone.now())

    def without_newer_responses(self, publication: Publication) -> "Edition":
        sample = replace(self.sample, last_number=publication.last_number)
        return replace(self, sample=sample, responses_until=publication.responses_until)

    @cached_property
    def census(self) -> Census:
        return Census(self.sample, self.placements)

    @property
    def design(self) -> int:
        view = self.view
        blocks = [(each.block, each.options, each.width) for each in self.placements]
        parts = [view.survey.revision, view.name, view.filter, view.shows_findings, blocks]
        parts += [(place, each.title) for place, each in enumerate(self.placements) if each.title]
        return crc32(json.dumps(parts, sort_keys=True).encode())

    def is_shown_by(self, publication: Publication) -> bool:
        return (self.design, self.census.stored) == (publication.design, publication.census)

    def drawn(self) -> dict[str, Any]:
        """The fields of its `Publication`.

        It is drawn without a request, so it shows no user's controls.
        """
        view, sample, now = self.view, self.sample, timezone.now()
        with timezone.override(view.survey.zone):
            cards = [placed_card(None, sample, each, wait=True) for each in self.placements]
            context = {
                "survey": view.survey,
                "view": view,
                "sample": sample,
                "filter": sample.shown_filter,
                "cards": cards,
                "headlines": headlines(cards, view),
                "responses_until": self.responses_until,
                "smallest": SMALLEST_PUBLIC_GROUP,
            }
            html = render_to_string("analysis/workspace/publication.html", context)
        return {
            "title": f"{view.name} · {view.survey.title}",
            "html": html,
            "static_url": settings.STATIC_URL,
            "published_at": now,
            "last_number": int(sample.stored.table.numbers.max(initial=0)),
            "responses_until": self.responses_until,
            "census": self.census.stored,
            "design": self.design,
        }


@dataclass(frozen=True)
class Update:
    """What updating a link would do. With no `edition` there is nothing that it may publish."""

    edition: Edition | None
    # How many responses, within the view's filter, came after those in the link.
    newer: int
    # Whether something has to wait, because too few people differ.
    holds_back: bool


def plan_update(publication: Publication, latest: Edition) -> Update:
    """Work out what an update may publish.

    If only a few responses are new they are held back, but a new block or a corrected key still
    goes out.
    """
    newer = int((latest.sample.counted.table.numbers > publication.last_number).sum())
    edition: Edition | None = latest
    if holds_back := latest.census.gives_away(publication.census):
        edition = latest.without_newer_responses(publication)
        if edition.census.gives_away(publication.census):
            edition = None
    is_news = edition and not edition.is_shown_by(publication)
    return Update(edition if is_news else None, newer, holds_back)


def share_view(view: View, user: User | None = None) -> Publication:
    """Publishes the view under a new link, or updates the link that it has as far as is safe."""
    latest = Edition.of(view, user)
    if (publication := publication_of(view)) is None:
        fields = latest.drawn() | {"made_by": user}
        return Publication.objects.get_or_create(view=view, defaults=fields)[0]
    if edition := plan_update(publication, latest).edition:
        # Replace only the edition that was checked: a colleague may have published another
        # meanwhile.
        checked = Publication.objects.filter(
            pk=publication.pk, published_at=publication.published_at
        )
        checked.update(**edition.drawn())
    return publication_of(view) or publication


def replace_link(view: View, token: str, user: User) -> None:
    """A new link with the latest figures, in place of the one with this token."""
    fields = Edition.of(view, user).drawn() | {"token": new_token(), "made_by": user}
    _link(view, token).update(**fields)


def revoke_share(view: View, token: str | None = None) -> None:
    """The link stops working for good. With a `token`, only if it is still that link."""
    _link(view, token).only("pk").delete()


def _link(view: View, token: str | None) -> QuerySet[Publication]:
    links = Publication.objects.filter(view=view)
    if token is None:
        return links
    return links.none() if NUL_OR_SURROGATE.search(token) else links.filter(token=token)


def publication_of(view: View) -> Publication | None:
    return Publication.objects.filter(view=view).defer("html").first()


def shared_at(view: View) -> datetime | None:
    return Publication.objects.filter(view=view).values_list("published_at", flat=True).first()


def publish_upgraded_links() -> None:
    """Publish a report for each link from release 0.1.0, which stored none."""
    for publication in Publication.objects.filter(html="").select_related("view__survey"):
        try:
            fields = Edition.of(publication.view).without_newer_responses(publication).drawn()
        except ValidationError:
            continue  # Its filter has gone stale, so it showed nothing before either.
        Publication.objects.filter(pk=publication.pk).update(**fields)
