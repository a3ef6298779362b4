from django.db import models

from surveys.models.survey import Survey


class Lineup(models.Model):
    """The questions that a run of responses was given, kept when an edit changed them.

    The run starts after the lineup before it and ends at the number `last`. Later responses were
    given the survey as it stands. See `surveys.table.lineups`.
    """

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="lineups", db_index=False)
    last = models.PositiveIntegerField()
    # Null for responses from release 0.1.0, until the next edit: they count as given everything.
    places = models.JSONField(null=True)

    class Meta:
        ordering = ["last"]
        constraints = [
            models.UniqueConstraint(fields=["survey", "last"], name="one_lineup_per_run")
        ]

    def __str__(self) -> str:
        return f"Questions up to #{self.last}"
