from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from analysis.models import View
from analysis.samples.filters import Filter
from analysis.samples.sample import Sample
from exports.management.output import replacing
from exports.word.report import word_report
from surveys.access import OPERATOR
from surveys.commands import SurveyCommand, survey_with_id
from surveys.models import Survey


class Command(SurveyCommand):
    help = "Write one of a survey's views as a Word document."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("survey", help="the survey's id")
        parser.add_argument("view", help="the view's name or id")
        parser.add_argument(
            "--filter",
            action="append",
            default=[],
            metavar="QUESTION=ANSWER",
            help="in place of the view's saved filter",
        )
        parser.add_argument("--output", required=True, type=Path, metavar="FILE.docx")

    def handle(self, *args: Any, **given: Any) -> None:
        survey = survey_with_id(given["survey"])
        view = _view_called(survey, given["view"])
        chosen = Filter.from_names(survey, given["filter"]) or Filter.from_query(
            survey, view.filter
        )
        with replacing(Path(given["output"])) as draft:
            draft.write_bytes(word_report(view, Sample(survey, chosen, reader=OPERATOR)))


def _view_called(survey: Survey, text: str) -> View:
    views = list(survey.views.all())
    found = [v for v in views if v.name == text] or [v for v in views if str(v.pk) == text]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(f"{view.name} (id {view.pk})" for view in found or views)
    if found:
        raise CommandError(f"Several views have that name. Give the id of one: {listed}.")
    raise CommandError(f"There is no view “{text}”. This survey has {listed or 'no views'}.")
