from uuid import UUID

from celery import shared_task

from common.garbage import free_large_tables
from surveys.jobs.runner import execute


@shared_task(name="scorelens.run_job")
def run_job(job_id: str) -> None:
    execute(UUID(job_id))
    free_large_tables()
