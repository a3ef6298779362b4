"""The Comments block and page, on synthetic comments of about 15 words."""

import random
from functools import partial

from benchmarks import tables
from benchmarks.bench import Bench
from benchmarks.survey import Survey

REMARKS = ["The pace was too fast.", "The slides were not clear.", "Lack of feedback on essays."]
SECONDS_ALLOWED = {500: 0.1, 100_000: 0.5}


def run(bench: Bench) -> None:
    survey_ids = {people: _imported(bench, people) for people in SECONDS_ALLOWED}
    tables.heading("work", "Scorelens", "target")
    with bench.site.serving() as server:
        for people, allowed in SECONDS_ALLOWED.items():
            survey = Survey(server.owner, survey_ids[people])
            tag = {"question": "Why", "name": "Pace", "responses": list(range(1, people, 3))}
            server.owner.api(f"{survey.path}/tags/", tag, "POST")
            for work, address in {
                "block": survey.view(
                    blocks=[{"block": "comments", "options": {"question": "Why"}}]
                ),
                "page": f"{survey.path}/comments/{survey.questions['Why']['id']}/",
            }.items():
                cost = server.cost(partial(survey.read, address), runs=7)
                target = tables.verdict(f"under {allowed:g} s", cost.seconds < allowed)
                tables.row(f"Comments {work}, {people:,} people", cost, target)


def _imported(bench: Bench, people: int) -> int:
    chance = random.Random(1)
    rare = ["".join(chance.choices("abcdefghijklmnop", k=7)) for _ in range(15_000)]
    rows = (" ".join(chance.sample(REMARKS, 2) + chance.choices(rare, k=5)) for _ in range(people))
    path = bench.scratch / f"comments-{people}.csv"
    path.write_text("Class,Why\n" + "".join(f"Day,{row}\n" for row in rows), encoding="utf-8")
    output, _cost = bench.site.run("import_responses", path, "--owner", bench.site.user)
    return int(output.split()[-1])
