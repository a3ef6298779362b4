"""What a saved survey holds, read without restoring it."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from imports.saved import MARKS, RESPONSES
from imports.saved.records import row_from
from imports.saved.restoring import read_design, refusing_damage
from surveys.models import Question, Survey
from tabular import limits
from tabular.archive import open_archive


@dataclass(frozen=True)
class Contents:
    survey: Survey
    questions: list[Question]
    responses: int
    marks: int
    people: int
    views: int

    @property
    def graded(self) -> int:
        return sum(question.is_scored for question in self.questions) * self.survey.is_graded


def contents_of(path: Path) -> Contents:
    with open_archive(path) as archive, refusing_damage():
        design = read_design(archive)
        questions = (row_from(Question, record) for record in design["questions"])
        return Contents(
            row_from(Survey, design["survey"]),
            [question for question in questions if not question.removed and question.kind],
            _count_lines(archive, RESPONSES),
            _count_lines(archive, MARKS),
            len(design["roster"]),
            len(design["views"]),
        )


def _count_lines(archive: ZipFile, name: str) -> int:
    with archive.open(name) as lines:
        return sum(block.count(b"\n") for block in iter(lambda: lines.read(limits.MEGABYTE), b""))
