"""What a job can be. An app declares its kinds in its `tasks` module."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.module_loading import autodiscover_modules

from surveys.access import Action
from surveys.jobs.progress import Progress
from surveys.models.job import Job


class JobError(Exception):
    """A failure whose message is written for the user."""


@dataclass(frozen=True)
class JobKind:
    """
    `run` does the work and ends with `job.succeed(...)`. `permission` is what the job's user must
    be allowed on its survey, both when it runs and when its result is fetched. `clean_up` removes
    whatever an unfinished run left behind, and must be safe to call twice. If that cannot undo
    the work, as with emails that have left, the kind is not `all_or_nothing`.
    """

    key: str
    run: Callable[[Job, Progress], None]
    permission: Action
    clean_up: Callable[[Job], None] = lambda job: None
    all_or_nothing: bool = True


_KINDS: dict[str, JobKind] = {}


def register(kind: JobKind) -> JobKind:
    _KINDS[kind.key] = kind
    return kind


def kind_of(job: Job) -> JobKind:
    if job.kind not in _KINDS:
        autodiscover_modules("tasks")
    return _KINDS[job.kind]
