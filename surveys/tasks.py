from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _

from common.repeats import forget_old_replies
from surveys import bin
from surveys.access import Action
from surveys.jobs.dispatch import swept
from surveys.jobs.kinds import JobKind, register
from surveys.jobs.progress import Progress
from surveys.models import Survey
from surveys.models.job import Job
from surveys.taking.sharing.emails import send_links


def _purge(job: Job, progress: Progress) -> None:
    # The survey is an argument, because a job that belonged to it would be deleted with it.
    for survey in Survey.objects.filter(pk=job.arguments["survey"]):
        bin.purge(survey, progress)
    job.succeed(url=reverse("survey-bin"), message=_("The survey has been deleted for good."))


@receiver(swept)
def expire_replies(**kwargs: object) -> None:
    forget_old_replies()


PURGE = register(JobKind("purge", _purge, Action.MANAGE, all_or_nothing=False))
SEND_LINKS = register(JobKind("send-links", send_links, Action.EDIT, all_or_nothing=False))
