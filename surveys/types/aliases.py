"""What a respondent's form calls each option and part.

Ids count in the order typed, and many authors type the right answer first. With ids in the page's
source, shuffling would hide nothing.
"""

from functools import lru_cache
from operator import itemgetter

from django.utils.crypto import salted_hmac

from surveys.models import Question

# Far above any option id, so that the two are never confused.
LOWEST = 10**12


@lru_cache(maxsize=2**15)
def alias(question_id: int, option_id: int | str) -> int:
    digest = salted_hmac("option", f"{question_id}:{option_id}", algorithm="sha256").digest()
    return LOWEST + int.from_bytes(digest[:5])


def as_ids(question: Question, values: list[str]) -> list[str]:
    """Anything but an alias becomes 0, which no option has, so nobody can pick one by its id."""
    ids = _ids_by_alias(question.pk, *map(itemgetter("id"), question.stored_options))
    return [ids.get(value, value and "0") for value in values]


def is_alias(value: str) -> bool:
    return value.isdecimal() and len(value) == len(str(LOWEST))


@lru_cache(maxsize=2**13)
def _ids_by_alias(question_id: int, *option_ids: int) -> dict[str, str]:
    return {str(alias(question_id, option_id)): str(option_id) for option_id in option_ids}
