from django.db import models

from surveys.models.guards import DesignRow, GuardedQuerySet
from surveys.models.survey import Survey


class Section(DesignRow):
    """A heading over the questions that follow it. Both draw positions from one sequence."""

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="sections")
    position = models.PositiveIntegerField(default=0)
    title = models.CharField(max_length=200, blank=True)
    text = models.TextField(blank=True, max_length=20_000)
    starts_page = models.BooleanField(default=False)
    # As `surveys.conditions` describes it.
    show_if = models.JSONField(null=True, blank=True)
    # It is no heading, but the end of the survey for those who meet its condition.
    ends_survey = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1, editable=False)

    objects = GuardedQuerySet["Section"].as_manager()

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.title
