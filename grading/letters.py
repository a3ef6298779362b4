"""Letter bands. A survey stores them as `[{"letter": "A", "from": "90"}, …]`, highest first."""

import re
from dataclasses import dataclass
from decimal import Decimal

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from surveys.editing import history
from surveys.editing.context import editing
from surveys.models import Survey
from tabular.numbers import plain

MOST_BANDS = 30
BAND = re.compile(r"(?P<letter>\S.{0,29}?)[\s:=≥]+(?P<start>\d{1,3}([.,]\d{1,2})?)\s*%?")


@dataclass(frozen=True)
class Band:
    letter: str
    start: Decimal


def bands_of(survey: Survey) -> list[Band]:
    return [Band(band["letter"], Decimal(band["from"])) for band in survey.letter_bands]


def as_text(bands: list[Band]) -> str:
    return "\n".join(f"{band.letter} {plain(band.start)}" for band in bands)


def parse_bands(text: str) -> list[dict[str, str]]:
    """From a line a band, such as `A 90`."""
    starts: dict[Decimal, str] = {}
    for line in filter(None, map(str.strip, text.splitlines())):
        band = BAND.fullmatch(line)
        if not band or (start := Decimal(band["start"].replace(",", "."))) > 100:
            message = _("“%(line)s” should be a letter, then a percentage from 0 to 100.")
            raise ValidationError(message % {"line": line[:60]})
        if start in starts:
            raise ValidationError(_("Two bands start at %(start)s%%.") % {"start": plain(start)})
        starts[start] = band["letter"]
    if len(starts) > MOST_BANDS:
        raise ValidationError(_("There can be at most %(most)d bands.") % {"most": MOST_BANDS})
    if starts and min(starts) > 0:
        raise ValidationError(_("The lowest band must start at 0, so that everybody has a letter."))
    return [{"letter": starts[start], "from": plain(start)} for start in sorted(starts)[::-1]]


def set_bands(survey: Survey, bands: list[dict[str, str]], user: User) -> None:
    with editing(survey, user):
        if bands != survey.letter_bands:
            survey.letter_bands = bands
            survey.save()
            listed = ", ".join(as_text(bands_of(survey)).splitlines()) or _("none")
            history.add_entry(survey, user, _("Letter grades: %(bands)s") % {"bands": listed})
