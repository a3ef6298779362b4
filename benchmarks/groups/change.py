"""The Change block, between two imports of one exam whose people are matched by name."""

from functools import partial

from benchmarks import tables
from benchmarks.bench import Bench
from benchmarks.exams import Exam
from benchmarks.survey import Survey


def run(bench: Bench) -> None:
    tables.heading("exam", "Change")
    for exam in (Exam(500, 60, extras=True), Exam(100_000, 60, extras=True)):
        earlier, later = (bench.imported(exam)[0] for _ in range(2))
        with bench.site.serving() as server:
            survey = Survey(server.owner, later)
            view = survey.view(blocks=[{"block": "change", "options": {"earlier": earlier}}])
            tables.row(str(exam), server.cost(partial(survey.read, view), runs=7))
