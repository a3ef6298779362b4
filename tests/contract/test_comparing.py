"""Every question type goes through the Change block."""

from analysis.blocks import blocks
from analysis.results import run
from analysis.samples.sample import Sample
from imports.saved.restoring import restore_survey
from imports.saved.writing import save_survey
from surveys.jobs.progress import no_progress


def test_nothing_has_changed_between_a_survey_and_its_restored_copy(exam, owner, tmp_path):
    exam.refresh_from_db()
    save_survey(exam, tmp_path / "saved", no_progress)
    copy = restore_survey(tmp_path / "saved", owner)
    copy.refresh_from_db()
    data = run(blocks["change"], Sample(copy, reader=owner), {"earlier": exam.pk})
    assert {(row.difference, row.note) for row in data["questions"]} == {(0, "")}
    assert data["total"].difference == 0
    assert not [group for group in data["left_out"] if "differ" in group["reason"]]
