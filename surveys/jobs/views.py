from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from surveys.jobs import dispatch
from surveys.jobs.access import get_job
from surveys.jobs.kinds import kind_of
from surveys.models.job import Job


def respond(request: HttpRequest, job: Job) -> HttpResponse:
    """Sends the user to a job's result if it is ready, and otherwise to its progress."""
    url = job.get_absolute_url()
    if job.file_name:
        url = reverse("job-download", args=[job.pk])
    elif job.result_url:
        url = job.result_url
        if job.message:
            messages.success(request, job.message)
    return HttpResponseClientRedirect(url) if getattr(request, "htmx", False) else redirect(url)


def file_response(job: Job) -> FileResponse:
    if not job.file_name or not job.output.exists():
        raise Http404
    name = "".join(c if c.isprintable() and c not in '/\\"' else " " for c in job.file_name)
    response = FileResponse(job.output.open("rb"), as_attachment=True, filename=name)
    response.block_size = 2**20
    return response


@login_required
@require_safe
def show(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = get_job(request.user, job_id)
    dispatch.revive(job)
    if job.result_url:
        return respond(request, job)
    polling = getattr(request, "htmx", False)
    context = {"job": job, "changed_nothing": kind_of(job).all_or_nothing}
    return render(
        request, "surveys/jobs/update.html" if polling else "surveys/jobs/job.html", context
    )


@login_required
@require_POST
def cancel(request: HttpRequest, job_id: UUID) -> HttpResponse:
    job = get_job(request.user, job_id)
    dispatch.cancel(job)
    return redirect(job)


@login_required
@require_safe
def download(request: HttpRequest, job_id: UUID) -> FileResponse:
    return file_response(get_job(request.user, job_id))
