"""The job that deletes a survey for good."""

from django.urls import reverse
from django.utils.translation import gettext as _

from surveys import bin
from surveys.access import Action
from surveys.jobs.kinds import JobKind, register
from surveys.jobs.progress import Progress
from surveys.models import Survey
from surveys.models.job import Job


def _purge(job: Job, progress: Progress) -> None:
    # The survey is an argument, because a job that belonged to it would be deleted with it.
    for survey in Survey.objects.filter(pk=job.arguments["survey"]):
        bin.purge(survey, progress)
    job.succeed(url=reverse("survey-bin"), message=_("The survey has been deleted for good."))


PURGE = register(JobKind("purge", _purge, Action.MANAGE, all_or_nothing=False))
