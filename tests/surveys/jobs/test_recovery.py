import socket
import subprocess
import sys

import pytest
from django.utils import timezone

from surveys.jobs import dispatch
from surveys.jobs.runner import execute
from surveys.models.job import Job
from tests.waiting import until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def working(start, sent):
    """A job that is 40% through, in a real process."""
    job = start("wait", "file", small=False)
    with subprocess.Popen(
        [sys.executable, "-m", "tests.surveys.jobs.kinds", str(job.pk)]
    ) as process:
        until(Job.objects.filter(progress=0.4, step="Writing rows").exists)
        sent.clear()
        job.refresh_from_db()
        yield job, process
        process.kill()


def test_a_live_job_is_left_alone_and_can_be_cancelled(working, sent):
    job, process = working
    dispatch.sweep()
    assert sent == []
    dispatch.cancel(job)
    assert process.wait(60) == 0
    job.refresh_from_db()
    assert job.state == "cancelled"
    assert not (job.folder / "scratch").exists()


def test_a_killed_job_is_rerun(working, sent):
    job, process = working
    process.kill()
    process.wait()
    dispatch.sweep()
    dispatch.sweep()
    assert sent == [job.pk]
    (job.folder / "go").touch()
    execute(job.pk)
    job.refresh_from_db()
    assert (job.state, job.output.read_text()) == ("done", "run 2")


@pytest.mark.parametrize(("deaths", "by_command"), [(2, False), (1, True)])
def test_a_job_out_of_runs_is_cleaned_up_and_failed(start, sent, deaths, by_command):
    job = start("file", small=False)
    job.folder.mkdir(parents=True)
    (job.folder / "scratch").touch()
    Job.objects.update(state="running", attempts=deaths, user=None if by_command else job.user)
    dispatch.sweep()
    execute(sent[-1])
    job.refresh_from_db()
    assert job.state == "failed"
    assert "stopped unexpectedly" in job.message
    assert not (job.folder / "scratch").exists()


def test_a_job_that_no_worker_takes_is_resent_and_at_last_failed(start, sent):
    job = start("file", small=False)
    Job.objects.update(sent_at=timezone.now() - dispatch.RESEND_AFTER)
    dispatch.sweep()
    assert sent == [job.pk, job.pk]
    long_ago = timezone.now() - dispatch.GIVE_UP_AFTER
    Job.objects.update(sent_at=long_ago, created_at=long_ago)
    dispatch.sweep()
    assert "No worker" in Job.objects.get(state="failed").message


def test_a_job_runs_in_a_child_process_while_the_broker_is_down(start, sent, settings):
    with socket.socket() as deaf:  # Bound, so the port is ours, but not listening.
        deaf.bind(("127.0.0.1", 0))
        settings.CELERY_BROKER_URL = f"redis://127.0.0.1:{deaf.getsockname()[1]}/0"
        import scorelens.celery  # noqa: F401

        job = start("file", small=False)
    assert sent == [job.pk]
