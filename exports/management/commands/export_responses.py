from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import CommandError, CommandParser

from analysis.samples.filters import Filter
from exports.exporting import CellValues, Export
from exports.formats import formats
from surveys.commands import SurveyCommand, survey_with_id
from surveys.jobs.kinds import JobError
from surveys.jobs.progress import terminal_progress


class Command(SurveyCommand):
    help = "Write a survey's responses to a file for SPSS, R or Excel, or as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("survey", help="the survey's id")
        parser.add_argument("--format", required=True, choices=[*formats])
        parser.add_argument("--values", choices=CellValues.values, help="the format has a default")
        parser.add_argument("--filter", action="append", default=[], metavar="QUESTION=ANSWER")
        parser.add_argument("--identifiers", action="store_true", help="include names and ids")
        parser.add_argument("--output", required=True, type=Path, metavar="FILE")

    def handle(self, *args: Any, **given: Any) -> None:
        survey, output = survey_with_id(given["survey"]), Path(given["output"])
        if output.is_symlink() or (output.exists() and not output.is_file()):
            raise CommandError(f"{output} is a folder, link or device. Name a file to write.")
        query = Filter.from_names(survey, given["filter"]).query
        export = Export(given["format"], given["values"], given["identifiers"], query)
        try:
            # Written aside and then moved, so that a failure leaves an earlier file as it was.
            with (
                TemporaryDirectory(dir=output.parent) as folder,
                terminal_progress("Exporting") as progress,
            ):
                warnings = export.write(survey, draft := Path(folder, "export"), progress)
                draft.replace(output)
        except JobError as error:
            raise CommandError(str(error)) from None
        except OSError as error:
            raise CommandError(f"Cannot write {output}: {error.strerror or error}.") from None
        for warning in warnings:
            self.stderr.write(warning)
