"""The survey behind a link. It is loaded once for each revision, and a request gets a copy."""

from copy import copy
from functools import lru_cache
from typing import Literal

from django.db import connection

from surveys.models import Survey


def live_survey(column: Literal["id", "token"], value: int | str) -> Survey | None:
    """None if there is no such survey, or it is in the bin."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT token, revision, issued, unlisted, edits FROM {Survey._meta.db_table}"
            f" WHERE {column} = %s AND binned_at IS NULL",
            [value],
        )
        if (found := cursor.fetchone()) is None:
            return None
    token, revision, *counters = found
    if survey := copy(_load(token, revision)):
        survey.last_number, survey.hidden_count, survey.edits = counters
    return survey


@lru_cache(maxsize=32)
def _load(token: str, revision: int) -> Survey | None:
    return Survey.objects.filter(token=token).first()
