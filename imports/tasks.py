"""The jobs of importing, and of saving a survey to a file and restoring it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from imports import uploads
from imports.choices import Choices
from imports.models import Upload
from imports.saved import SUFFIX
from imports.saved.restoring import restore_survey
from imports.saved.writing import save_survey
from imports.staging import Hidden, Stage, remove_hidden
from imports.storing import store
from imports.waves import change_view
from surveys.access import Action
from surveys.jobs.dispatch import swept
from surveys.jobs.kinds import JobError, JobKind, register
from surveys.jobs.progress import Progress
from surveys.jobs.runner import locked
from surveys.models import Survey
from surveys.models.job import Job
from tabular.errors import UnreadableError


def read_upload(job: Job, progress: Progress) -> None:
    upload = _upload(job)
    progress(0.1, _("Reading the file"))
    uploads.read(upload, Choices.from_json(job.arguments["choices"]).dialect)
    progress(1)
    job.succeed(url=upload.get_absolute_url())


def import_upload(job: Job, progress: Progress) -> None:
    upload = _upload(job)
    progress(0.05, _("Checking the answers"))
    with _failing_clearly():
        review = uploads.review_of(upload, Choices.from_json(job.arguments["choices"]))
        count, findings = int(review.kept.sum()), review.findings.values()
        message = ngettext("Imported %(count)s response.", "Imported %(count)s responses.", count)

        def published(survey: Survey) -> None:
            _consume(upload)
            is_unsure = any(person is None for person, _reason in findings)
            url = reverse("survey-matching", args=[survey.pk]) if is_unsure else _report_url(survey)
            job.succeed(url=url, message=message % {"count": f"{count:,}"})

        store(review, job.user, progress, _stage(job, published))


def save_to_file(job: Job, progress: Progress) -> None:
    assert job.survey
    save_survey(job.survey, job.output, progress)
    job.succeed(file_name=f"{job.survey.title}{SUFFIX}")


def restore_upload(job: Job, progress: Progress) -> None:
    upload = _upload(job)

    def published(survey: Survey) -> None:
        _consume(upload)
        job.succeed(url=survey.get_absolute_url(), message=_("The survey is restored."))

    with _failing_clearly():
        restore_survey(upload.path, job.user, progress, _stage(job, published))


@contextmanager
def stage_for_command(title: str) -> Iterator[Stage]:
    """If the command is killed, the next sweep of jobs removes what it had hidden."""
    job = Job.objects.create(kind=IMPORT.key, title=title, attempts=1)
    try:
        with locked(job):
            yield _stage(job, lambda survey: job.succeed())
    finally:
        job.delete()


def _stage(job: Job, published: Callable[[Survey], None]) -> Stage:
    def remember(hidden: Hidden) -> None:
        job.arguments["hidden"] = hidden
        job.save(update_fields=["arguments"])

    return Stage(remember, published)


def _report_url(survey: Survey) -> str:
    from analysis.workspace.presets import opening_report  # It loads SciPy, which is slow.

    try:
        return (change_view(survey) or opening_report(survey)).get_absolute_url()
    except ValidationError:  # The survey has no room for another view.
        return reverse("survey-analysis", args=[survey.pk])


def _clean_up(job: Job) -> None:
    remove_hidden(job.arguments.get("hidden", {}))


def _upload(job: Job) -> Upload:
    upload = Upload.objects.filter(pk=job.arguments["upload"]).first()
    if upload is None:
        raise _gone()
    return upload


def _consume(upload: Upload) -> None:
    """Of two jobs for one upload, only the first can publish."""
    if not Upload.objects.filter(pk=upload.pk).delete()[0]:
        raise _gone()


def _gone() -> JobError:
    return JobError(_("This file has been imported already, or has expired."))


@contextmanager
def _failing_clearly() -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise JobError(str(error)) from None


@receiver(swept)
def expire_uploads(**kwargs: object) -> None:
    uploads.delete_expired()


READ = register(JobKind("import-read", read_upload, Action.EDIT))
IMPORT = register(JobKind("import", import_upload, Action.EDIT, _clean_up))
SAVE = register(JobKind("save-survey", save_to_file, Action.EDIT))
RESTORE = register(JobKind("restore-survey", restore_upload, Action.EDIT, _clean_up))
