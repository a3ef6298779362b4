from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from analysis.samples.filters import Filter
from exports.exporting import CellValues, Export
from exports.formats import formats
from exports.management.output import replacing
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
        query = Filter.from_names(survey, given["filter"]).query
        export = Export(given["format"], given["values"], given["identifiers"], query)
        try:
            with replacing(output) as draft, terminal_progress("Exporting") as progress:
                warnings = export.write(survey, draft, progress)
        except JobError as error:
            raise CommandError(str(error)) from None
        for warning in warnings:
            self.stderr.write(warning)
