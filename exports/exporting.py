"""An export as somebody asks for it, whether on the page, by the command or through the API."""

from dataclasses import dataclass
from pathlib import Path

from django.db import models
from django.utils.translation import gettext_lazy as _

from analysis.samples.filters import Filter
from analysis.samples.sample import Sample
from exports.dataset import build
from exports.formats import formats
from exports.tables import part_of
from surveys.jobs.progress import Progress, no_progress
from surveys.models import Survey


class CellValues(models.TextChoices):
    LABELS = "labels", _("Labels")
    RECODED = "recoded", _("Recoded Values")


@dataclass
class Export:
    """Plain values, so that a job can store them."""

    format: str
    values: str = ""  # The format's own default, if empty.
    identifiers: bool = False
    filter: str = ""  # As in a URL.

    def __post_init__(self) -> None:
        self.values = self.values or formats[self.format].default_values

    def write(self, survey: Survey, path: Path, progress: Progress = no_progress) -> list[str]:
        """Returns any warnings. Raises `JobError` for data that the format cannot hold."""
        dataset = build(
            Sample(survey, Filter.from_query(survey, self.filter), prose=True),
            labelled=self.values == CellValues.LABELS,
            identifiers=self.identifiers,
            progress=part_of(progress, 0, 0.2),
        )
        return formats[self.format].write(dataset, path, part_of(progress, 0.2, 1))

    def file_name(self, survey: Survey) -> str:
        name = _("%(title)s (filtered)") if self.filter else "%(title)s"
        return name % {"title": survey.title[:100]} + formats[self.format].suffix
