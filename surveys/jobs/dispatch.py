"""Starts, cancels and revives jobs."""

import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext as _

from surveys.jobs.kinds import JobKind
from surveys.jobs.progress import Progress, no_progress
from surveys.jobs.runner import MAX_RUNS, died_message, execute, locked
from surveys.models import Survey
from surveys.models.job import Job

logger = logging.getLogger(__name__)

RESEND_AFTER = timedelta(seconds=30)
GIVE_UP_AFTER = timedelta(hours=1)

# Sent about once a minute, for an app's `tasks` module to expire things of its own.
swept = Signal()


def start(
    kind: JobKind,
    *,
    user: User | None,
    title: str,
    survey: Survey | None = None,
    arguments: dict[str, Any] | None = None,
    small: bool = False,
    back_url: str = "",
    progress: Progress = no_progress,
) -> Job:
    """A small job runs here and now, reporting to `progress`. Any other is sent after commit."""
    identity = {"kind": kind.key, "user": user, "survey": survey, "arguments": arguments or {}}
    with transaction.atomic():
        under_way = Job.objects.active().filter(**identity, cancel_requested=False)
        if user and (twin := under_way.first()):
            return twin  # A double click.
        job = Job.objects.create(**identity, title=title, back_url=back_url)
    if small:
        execute(job.pk, progress)
        job.refresh_from_db()
    else:
        transaction.on_commit(lambda: _send(job))
    return job


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress."""
    Job.objects.active().filter(pk=job.pk).update(cancel_requested=True)
    if not job.attempts:
        execute(job.pk)


def revive(job: Job) -> None:
    """Sends a job again if its process has died or its message seems to have been lost."""
    now = timezone.now()
    if not job.active or (job.state == Job.State.QUEUED and now - job.sent_at < RESEND_AFTER):
        return
    with locked(job) as idle:
        unchanged = Job.objects.active().filter(pk=job.pk, sent_at=job.sent_at)
        if not idle or not unchanged.update(state=Job.State.QUEUED, sent_at=now):
            return
        if job.attempts > MAX_RUNS:  # Even the run that was only to clean up has died.
            job.finish(Job.State.FAILED, died_message())
            return
        if not job.attempts and now - job.created_at > GIVE_UP_AFTER:
            job.finish(Job.State.FAILED, _("No worker took this job. Tell your administrator."))
            return
    _send(job)


def sweep() -> None:
    """Revives the jobs that nobody is watching, and deletes expired ones with their files."""
    for job in Job.objects.active():
        revive(job)
    for job in Job.objects.expired():
        job.delete()
    autodiscover_modules("tasks")
    swept.send(None)


def _send(job: Job) -> None:
    if not (settings.CELERY_BROKER_URL and _send_to_broker(job)):
        _spawn(job)


def _send_to_broker(job: Job) -> bool:
    from kombu.exceptions import OperationalError

    from surveys.jobs.tasks import run_job

    try:
        run_job.delay(str(job.pk))
    except OperationalError as error:
        logger.warning("The broker is down, so job %s runs in a child process: %s", job.pk, error)
        return False
    return True


def _spawn(job: Job) -> None:
    child = subprocess.Popen(
        [sys.executable, "-m", "scorelens", "run_job", str(job.pk)],
        env=os.environ | settings.CHILD_ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        # Restarting the server does not interrupt it. A new session would do that too, but Linux
        # shares the processor equally between sessions, however nice they are.
        process_group=0,
    )
    if hasattr(os, "setpriority"):  # People sitting a test come first.
        # The process may have ended, or its priority may be lower than this already.
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, 10)
    threading.Thread(target=child.wait, daemon=True).start()
