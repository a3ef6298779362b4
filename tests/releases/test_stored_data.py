"""What each release stored still opens, whole. `record.py` says what is in these files."""

import json
import re
import shutil
from pathlib import Path

import pytest

from analysis.samples.sample import Sample
from imports.saved.restoring import restore_survey
from surveys.models import Survey
from tests.factories import PASSWORD, add_question
from tests.processes.conftest import install  # noqa: F401
from tests.processes.installation import Visitor

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/data-folder.zip"))
# 1 + 2 + 1 + 1 + 3, and −0.25 + 1.
TOTALS = [8, 0.75]
MAXIMA = [9, 9]

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def test_there_is_a_release_to_open():
    assert RELEASES


@each_release
def test_its_data_folder_is_served_whole(install, release):  # noqa: F811
    site = install()
    shutil.unpack_archive(release / "data-folder.zip", site.data)
    recorded = (site.data / "db.sqlite3").read_bytes()
    server = site.serve()
    teacher, student = Visitor(server), Visitor(server)
    teacher.get("/sign-in/")
    teacher.post("/sign-in/", {"username": "teacher", "password": PASSWORD})
    token = re.search(r"Bearer [\w-]+", teacher.post("/account/tokens/", {"name": "Test"}).text)[0]

    def api(path):
        return teacher.json(f"/api/v1/surveys/{path}", {"Authorization": token})

    first, second = api("1/responses/")["results"]
    assert [first["score"]["total"], second["score"]["total"]] == TOTALS
    assert [first["score"]["maximum"], second["score"]["maximum"]] == MAXIMA
    assert (first["name"], first["score"]["letter"], second["answers"]["Q1"]) == (
        "Student 1",
        "A",
        "D",
    )
    answers = ["B", ["A", "B"], 10.5, "zürich", "An essay", "4", "2026-03-01", "007"]
    assert list(first["answers"].values()) == answers
    assert api("1/key-changes/")["results"][0]["differences"][0]["after"] == "B"
    assert [block["block"] for block in api("1/views/")["results"][0]["blocks"]] == [
        "note",
        "question-summary",
    ]
    cohort = api("2/blocks/reliability/")
    assert (cohort["respondents"], cohort["alpha"]) == (2080, pytest.approx(0.75))
    assert "2,080" in teacher.get("/").text
    assert "marker" in teacher.get("/surveys/1/members/").text

    link = re.search(r"/shared/[\w-]+/", teacher.get("/surveys/1/members/").text)[0]
    assert link.split("/")[2].encode() in recorded
    assert "Minutes" in student.get(link).text

    assert "Well argued" in student.get("/s/exam/result/first/").text
    unfinished = student.get("/s/student3/").text
    assert "Half a thought" in unfinished
    assert student.get(re.search(r"/images/[\w.-]+", unfinished)[0]).status == 200


@each_release
def test_its_backup_is_restored(install, release):  # noqa: F811
    site = install()
    site.run("restore", release / "backup.zip")
    assert json.loads(site.run("report", 2, "reliability", "--json"))["respondents"] == 2080


@each_release
def test_its_saved_survey_is_restored(owner, release):
    exam = Survey.objects.get(pk=restore_survey(release / "exam.scorelens", owner).pk)
    assert Sample(exam).counted.scores.totals.tolist() == TOTALS
    add_question(exam, answer="A")
    assert Sample(exam).counted.scores.maxima.tolist() == MAXIMA
    assert (exam.participants.count(), exam.views.count(), exam.sections.count()) == (3, 1, 1)
