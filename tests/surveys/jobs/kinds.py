"""Kinds of job for the tests. Run as a script, this executes one job in a process of its own."""

import sys
import time

import django

if __name__ == "__main__":
    django.setup()

from surveys.access import Action
from surveys.jobs.kinds import JobError, JobKind, register
from surveys.jobs.runner import execute


def run(job, progress):
    """Follows the steps that the test lists."""
    (job.folder / "scratch").touch()
    job.output.write_text(f"run {job.attempts}")
    for step in job.arguments["steps"]:
        match step:
            case "file":
                job.succeed(file_name=job.arguments.get("name", "scores.csv"))
            case "page":
                job.succeed(url="/account/", message="Imported.")
            case "refuse":
                raise JobError("Row 3 has no answer.")
            case "crash":
                raise ValueError("a private answer")
            case "wait":
                while not (job.folder / "go").exists():
                    progress(0.4, "Writing rows")
                    time.sleep(0.02)


def clean_up(job):
    (job.folder / "scratch").unlink(missing_ok=True)


SCRIPTED = register(JobKind("scripted", run, Action.ANALYSE, clean_up))

if __name__ == "__main__":
    execute(sys.argv[1])
