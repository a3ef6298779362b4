"""Runs a job, in whichever process it has reached.

That process holds a lock on a file in the job's folder. The system releases it when the process
dies, so a free lock on a running job proves death, however long a live one may stay silent.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from common import disk
from surveys.jobs.access import may_use
from surveys.jobs.kinds import JobError, kind_of
from surveys.jobs.progress import JobCancelled, Progress, RowProgress
from surveys.models.job import Job

logger = logging.getLogger(__name__)

MAX_RUNS = 2


@contextmanager
def locked(job: Job, wait: float = 0) -> Iterator[bool]:
    """Yields False if another process is at work on the job."""
    job.folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(job.folder / "lock")
    try:
        lock.acquire(timeout=wait)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def execute(job_id: UUID, progress: Progress | None = None) -> None:
    """Harmless for a job that is finished or running elsewhere, so one may be sent twice."""
    row = Job.objects.active().filter(pk=job_id)
    if (job := row.first()) is None:
        return
    # Wait briefly, since a page may be holding the lock only to test it.
    with locked(job, wait=2) as ours:
        if ours and (job := row.first()):
            job.attempts += 1
            afresh = {"progress": 0, "step": "", "outdated": False}
            row.update(state=Job.State.RUNNING, attempts=job.attempts, **afresh)
            _attempt(job, progress or RowProgress(job))


def died_message() -> str:
    return _("The process doing this work stopped unexpectedly. It may have run out of memory.")


def _attempt(job: Job, progress: Progress) -> None:
    try:
        _run(job, progress)
    except JobCancelled:
        _abandon(job, Job.State.CANCELLED)
    except KeyboardInterrupt:
        _abandon(job, Job.State.CANCELLED)
        raise
    except JobError as error:
        _abandon(job, Job.State.FAILED, str(error))
    except Exception as error:
        _abandon(job, Job.State.FAILED, _reported(job, "failed", error))


def _reported(job: Job, what: str, error: Exception) -> str:
    """Logs the error, and returns what to tell the job's owner."""
    is_full = disk.is_full_error(error)
    why = ": the disk is full" if is_full else ""
    logger.error("The %s job %s %s%s", job.kind, job.pk, what, why, exc_info=not is_full)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if is_full:
        return _("The server’s disk is full.")
    return _("Something went wrong. The server log has more.")


def _run(job: Job, progress: Progress) -> None:
    kind = kind_of(job)
    if job.cancel_requested:
        raise JobCancelled
    # Whoever saw a command die will run it again, so a rerun here would do the work twice.
    if job.attempts > (MAX_RUNS if job.user_id else 1):
        raise JobError(died_message())
    if job.user and not may_use(job.user, job):
        raise JobError(_("Your role on this survey does not allow that."))
    if job.attempts > 1:
        kind.clean_up(job)
        job.output.unlink(missing_ok=True)
    kind.run(job, progress)
    job.finish(Job.State.DONE)


def _abandon(job: Job, state: Job.State, message: str = "") -> None:
    if Job.objects.filter(pk=job.pk, state=Job.State.DONE).exists():
        return  # The work had been published before the error, and stands.
    try:
        job.output.unlink(missing_ok=True)
        kind_of(job).clean_up(job)
    except Exception as error:
        _reported(job, "could not clean up", error)
    job.finish(state, message)
