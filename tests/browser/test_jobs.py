import threading

import pytest
from django.db import connection
from playwright.sync_api import expect

from surveys.jobs import dispatch
from surveys.jobs.runner import execute
from tests.surveys.jobs.kinds import SCRIPTED


@pytest.fixture
def job(page, sign_in, owner, survey, monkeypatch):
    """Held at 40%, with its page open."""

    def work(job_id):
        execute(job_id)
        connection.close()

    monkeypatch.setattr(dispatch, "_spawn", lambda job: None)
    steps = {"steps": ["wait", "file"]}
    job = dispatch.start(SCRIPTED, user=owner, title="Export", survey=survey, arguments=steps)
    sign_in(owner)
    page.goto(job.get_absolute_url())
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    worker = threading.Thread(target=work, args=[job.pk], daemon=True)
    worker.start()
    expect(page.get_by_text("40%")).to_be_visible()
    yield job
    dispatch.cancel(job)
    worker.join()


def test_the_bar_gives_way_to_the_download(page, job):
    (job.folder / "go").touch()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_text() == "run 1"


def test_a_job_is_cancelled_from_its_page(page, job):
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled. Nothing was changed.")).to_be_visible()
