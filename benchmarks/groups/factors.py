"""Blocks for a synthetic questionnaire. Ours includes loading and HTTP."""

from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import tables
from benchmarks.bench import Bench
from benchmarks.survey import Survey

ITEMS, TRAITS = 60, 5
FEW, MANY = 500, 100_000


def run(bench: Bench) -> None:
    tables.comparisons()
    for people in (FEW, MANY):
        responses, sheet = _files(bench.scratch, people)
        owner = ("--owner", bench.site.user)
        output, _ = bench.site.run("import_responses", responses, "--questions", sheet, *owner)
        with bench.site.serving() as server:
            survey = Survey(server.owner, int(output.split()[-1]))
            factors, correlations, likert = (
                server.cost(partial(server.owner.api, f"{survey.path}/blocks/{key}/"), runs=7)
                for key in ("factors", "correlations", "likert")
            )
        size = f"{people:,} × {ITEMS}"
        if people == FEW:  # psych simulates whole data sets, which is slow for many people.
            psych = bench.peer("factors.R", responses)["factors"]
            tables.faster(f"Factors, {size}", factors, "psych", psych, times=20)
        else:
            tables.row(f"Factors, {size}", factors, "", "", "")
        tables.row(f"Correlations, {size}", correlations, "", "", "")
        tables.row(f"Likert Chart, {size}", likert, "", "", "")


def _files(folder: Path, people: int) -> tuple[Path, Path]:
    rng = np.random.default_rng(1)
    traits = rng.normal(size=(people, TRAITS)) + rng.normal(0, 0.5, (people, 1))
    ratings = 3 + 0.7 * traits[:, np.arange(ITEMS) % TRAITS] + rng.normal(0, 0.8, (people, ITEMS))
    names = [f"R{place + 1}" for place in range(ITEMS)]
    responses, sheet = folder / f"ratings-{people}.csv", folder / "ratings-questions.csv"
    np.savetxt(
        responses, ratings.round().clip(1, 5), "%d", ",", header=",".join(names), comments=""
    )
    sheet.write_text("question,type,options\n" + "".join(f"{n},rating,1|2|3|4|5\n" for n in names))
    return responses, sheet
