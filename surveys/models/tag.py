from django.db import models
from django.utils.translation import gettext_lazy as _

from surveys.models.question import Question
from surveys.models.response import Response

LONGEST_NAME = 60


class Tag(models.Model):
    """A theme that an analyst found in the written answers to one question."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="tags")
    name = models.CharField(_("Name"), max_length=LONGEST_NAME)

    class Meta:
        # Oldest first, so that a new tag never changes the key that stands for another.
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["question", "name"], name="one_tag_a_name")]

    def __str__(self) -> str:
        return self.name


class Tagging(models.Model):
    """A tag on one response's comment."""

    tag = models.ForeignKey(Tag, models.CASCADE, related_name="taggings", db_index=False)
    response = models.ForeignKey(Response, models.CASCADE, related_name="taggings")
    # Shared by those that one "Tag all" added, so that it can be undone.
    sweep = models.UUIDField(null=True, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tag", "response"], name="tagged_once")]

    def __str__(self) -> str:
        return str(self.tag)
