"""All or nothing, with no long transaction: work stays hidden until one short step shows it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from surveys.bin import purge, restore
from surveys.models import Batch, Survey
from surveys.storing import batches

Hidden = dict[str, int]


@dataclass
class Stage:
    """`remember` is called with the hidden work, so that it can be removed if this process dies.

    `published` is called inside the transaction that shows the work.
    """

    remember: Callable[[Hidden], None] = lambda hidden: None
    published: Callable[[Survey], None] = lambda survey: None
    hidden: Hidden = field(default_factory=dict)

    @transaction.atomic
    def new_survey(self, survey: Survey, owner: User | None) -> None:
        """Until it is published it lies in the bin, where no list or link finds it."""
        survey.owner, survey.binned_at = owner, timezone.now()
        survey.save()
        self._hide(survey=survey.pk)

    @transaction.atomic
    def reserve(self, survey: Survey, count: int, digest: str = "", file_name: str = "") -> Batch:
        batch = batches.reserve(survey, count, digest=digest, file_name=file_name)
        self._hide(batch=batch.pk)
        return batch

    @transaction.atomic
    def publish(self, survey: Survey, batch: Batch | None) -> None:
        if batch:
            batches.publish(batch)
        if "survey" in self.hidden:
            restore(survey)
        self.published(survey)

    @contextmanager
    def undone_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            remove_hidden(self.hidden)
            raise

    def _hide(self, **ids: int) -> None:
        self.hidden |= ids
        self.remember(self.hidden)


def remove_hidden(hidden: Hidden) -> None:
    """Safe to call twice, and after publishing."""
    if "batch" in hidden:
        for batch in Batch.objects.filter(pk=hidden["batch"], published=False):
            batches.discard(batch)
    if "survey" in hidden:
        unpublished = Survey.objects.filter(pk=hidden["survey"], binned_at__isnull=False)
        for survey in unpublished.exclude(batches__published=True):
            purge(survey)
