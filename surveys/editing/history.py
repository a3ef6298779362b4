"""Entries in a survey's history that are no change of scoring."""

from django.contrib.auth.models import User
from django.utils import timezone

from surveys.models import Response, ScoreChange, Survey


def add_entry(
    survey: Survey, user: User | None, text: str, response: Response | None = None
) -> None:
    """Record something else that moves scores, such as an edited answer or an override."""
    ScoreChange.objects.create(
        survey=survey, author=user, note=text, response=response, applied_at=timezone.now()
    )
