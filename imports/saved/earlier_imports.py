"""Which files a survey's responses came from, so that a restored one refuses them again too."""

from bisect import bisect_left, bisect_right

from imports.saved.records import Record, record_of, row_from
from surveys.models import Batch, Survey


def imports_of(survey: Survey) -> list[Record]:
    imported = survey.batches.filter(published=True).exclude(digest="")
    return [record_of(batch, created_at=batch.created_at) for batch in imported]


def restore_imports(survey: Survey, records: list[Record], former_numbers: list[int]) -> None:
    """The responses, which had `former_numbers`, are now numbered from 1."""
    for record in records:
        batch = row_from(Batch, record | {"published": True}, survey=survey)
        batch.first = bisect_left(former_numbers, batch.first) + 1
        batch.last = bisect_right(former_numbers, batch.last)
        batch.save()
        survey.batches.filter(pk=batch.pk).update(created_at=record["created_at"])
