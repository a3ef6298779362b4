from django.conf import settings
from django.db import models
from django.urls import reverse

from surveys.models.question import Question
from surveys.models.response import Response
from surveys.models.survey import Survey

# People walk away from previews, so only a survey's latest proposals are kept.
MOST_PROPOSALS = 200


class ScoreChanges(models.Manager["ScoreChange"]):
    def applied(self) -> "models.QuerySet[ScoreChange]":
        return self.exclude(applied_at=None)

    def proposed(self) -> "models.QuerySet[ScoreChange]":
        return self.filter(applied_at=None)

    def undoable(self) -> "models.QuerySet[ScoreChange]":
        return self.applied().filter(after__has_key="survey")


class ScoreChange(models.Model):
    """An entry in a survey's history, or a proposal for one while `applied_at` is empty.

    `before` and `after` hold the fields that differ, as
    `{"survey": {field: value}, "questions": {id: {field: value}}}`.
    An entry holds the scoring alone; a proposal holds the whole edit, with `"sections"` too.
    An entry about one response has only a `note`, and goes when that response does.
    """

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="score_changes")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    note = models.TextField(blank=True, max_length=2000)
    response = models.ForeignKey(Response, models.CASCADE, null=True, related_name="history")
    undoes = models.ForeignKey("self", models.SET_NULL, null=True, related_name="undone_by")
    applied_at = models.DateTimeField(null=True)

    objects = ScoreChanges()

    class Meta:
        ordering = ["-applied_at", "-id"]

    def __str__(self) -> str:
        return self.note

    def get_absolute_url(self) -> str:
        return reverse("key-change", args=[self.survey_id, self.pk])

    def propose(self) -> None:
        self.save()
        for abandoned in self.survey.score_changes.proposed().order_by("-pk")[MOST_PROPOSALS:]:
            abandoned.withdraw()

    def withdraw(self) -> None:
        """Delete a proposal, with the questions that it would have added. Nobody has seen those."""
        added = [
            column for column, old in self.before["questions"].items() if old.get("superseded")
        ]
        Question._base_manager.filter(pk__in=added, superseded=True).delete()
        self.delete()
