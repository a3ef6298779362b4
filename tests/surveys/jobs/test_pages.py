import pytest
from django.urls import reverse
from django.utils import timezone

from surveys.jobs import dispatch
from surveys.jobs.access import recent_jobs
from surveys.models import Member
from surveys.models.job import LIFETIME, Job
from tests.factories import make_user
from tests.surveys.jobs.kinds import SCRIPTED


def download(client, job):
    return client.get(reverse("job-download", args=[job.pk]))


def test_the_file_downloads_under_a_harmless_name(signed_in, start):
    response = download(signed_in, start("file", name='../a"b\r\n.csv'))
    assert response.getvalue() == b"run 1"
    assert response["Content-Disposition"] == 'attachment; filename=".. a b  .csv"'
    assert "no-store" in response["Cache-Control"]


@pytest.mark.parametrize("role", ["editor", None])
def test_a_job_is_hidden_from_teammates_and_outsiders(client, start, survey, role):
    job = start("file")
    client.force_login(make_user("other", role and survey, role))
    assert download(client, job).status_code == 404
    assert client.get(job.get_absolute_url()).status_code == 404
    assert client.post(reverse("job-cancel", args=[job.pk])).status_code == 404


def test_a_removed_member_loses_their_files(client, start, survey):
    analyst = make_user("analyst", survey, "analyst")
    job = start("file", user=analyst)
    client.force_login(analyst)
    assert download(client, job).getvalue() == b"run 1"
    Member.objects.all().delete()
    assert download(client, job).status_code == 404


def test_a_file_expires_and_is_then_deleted(
    signed_in, start, owner, survey, django_capture_on_commit_callbacks
):
    old, new = start("file"), start("file")
    Job.objects.filter(pk=old.pk).update(finished_at=timezone.now() - LIFETIME)
    assert download(signed_in, old).status_code == 404
    assert list(recent_jobs(owner, survey, SCRIPTED)) == [new]
    with django_capture_on_commit_callbacks(execute=True):
        dispatch.sweep()
    assert (old.folder.exists(), new.folder.exists()) == (False, True)


def test_a_finished_import_leads_to_its_page(signed_in, start):
    url = start("page").get_absolute_url()
    assert signed_in.get(url).url == "/account/"
    assert signed_in.get(url, headers={"HX-Request": "true"})["HX-Redirect"] == "/account/"


def test_a_failure_is_explained(signed_in, start):
    assert "Row 3 has no answer." in signed_in.get(start("refuse").get_absolute_url()).text
