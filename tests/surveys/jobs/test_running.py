from django.db import transaction

from surveys.jobs import dispatch
from surveys.jobs.runner import execute
from surveys.models import Member
from tests.factories import make_user


def test_a_small_job_is_done_at_once(start, sent):
    job = start("file")
    assert (job.state, job.percent, job.file_size, sent) == ("done", 100, 5, [])


def test_a_large_job_is_sent_only_after_commit(transactional_db, start, sent):
    with transaction.atomic():
        job = start("file", small=False)
        assert sent == []
    assert sent == [job.pk]


def test_a_double_click_starts_one_job(start):
    assert start("file", small=False) == start("file", small=False)
    assert start("file", small=False) != start("page", small=False)


def test_a_job_delivered_twice_runs_once(start):
    job = start("file", small=False)
    execute(job.pk)
    execute(job.pk)
    assert job.output.read_text() == "run 1"


def test_a_refusal_reaches_the_user_and_leaves_nothing(start):
    job = start("refuse")
    assert (job.state, job.message) == ("failed", "Row 3 has no answer.")
    assert not job.output.exists()
    assert not (job.folder / "scratch").exists()


def test_a_crash_fails_the_job_without_quoting_it(start):
    job = start("crash")
    assert job.state == "failed"
    assert "private" not in job.message


def test_published_work_survives_a_later_error(start):
    job = start("file", "crash")
    assert job.state == "done"
    assert job.output.exists()


def test_a_waiting_job_is_cancelled_without_running(start):
    job = start("file", small=False)
    dispatch.cancel(job)
    job.refresh_from_db()
    assert (job.state, job.output.exists()) == ("cancelled", False)


def test_a_job_does_not_run_once_its_user_has_lost_the_role(start, survey):
    job = start("file", user=make_user("analyst", survey, "analyst"), small=False)
    Member.objects.update(role="marker")
    execute(job.pk)
    job.refresh_from_db()
    assert (job.state, job.output.exists()) == ("failed", False)
