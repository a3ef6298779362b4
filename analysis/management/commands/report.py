from collections.abc import Iterator
from typing import Any

import orjson
from django.core.management import CommandError, CommandParser

from analysis.results import as_json, block_named, run
from analysis.samples.filters import Filter
from analysis.samples.sample import Sample, UnavailableError
from surveys.access import OPERATOR
from surveys.commands import SurveyCommand, survey_with_id


class Command(SurveyCommand):
    help = "Print one block's figures for a survey."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("survey", help="the survey's id")
        parser.add_argument("block", help="such as reliability or item-analysis")
        parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
        parser.add_argument("--filter", action="append", default=[], metavar="QUESTION=ANSWER")
        parser.add_argument("--json", action="store_true", help="print JSON, at full precision")

    def handle(self, *args: Any, **given: Any) -> None:
        survey = survey_with_id(given["survey"])
        block = block_named(given["block"])
        if not all("=" in option for option in given["option"]):
            raise CommandError("Write an option as NAME=VALUE.")
        options = dict(option.split("=", 1) for option in given["option"])
        sample = Sample(survey, Filter.from_names(survey, given["filter"]), reader=OPERATOR)
        try:
            data = run(block, sample, options)
        except UnavailableError as reason:
            raise CommandError(str(reason)) from None
        if given["json"]:
            self.stdout.write(orjson.dumps(as_json(data), option=orjson.OPT_INDENT_2).decode())
            return
        self.stdout.write(f"{block.title}: {survey.title}")
        if sample.filter:
            self.stdout.write(f"{sample.filter} ({sample.size} of {sample.unfiltered_size})")
        for finding in block.findings(data):
            self.stdout.write(finding.text)
        self.stdout.write("\n".join(["", *_outline(as_json(data))]))


def _outline(data: dict[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in data.items():
        if name == "reasons" or value in ("", [], {}):
            continue
        if isinstance(value, list) and isinstance(value[0], dict | list):
            value = {str(place): each for place, each in enumerate(value, start=1)}
        if isinstance(value, dict):
            yield f"{indent}{name}:"
            yield from _outline(value, indent + "  ")
        else:
            reason = data.get("reasons", {}).get(name, "")
            yield f"{indent}{name}: {_shown(value)} {reason}".rstrip()


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    if isinstance(value, float):
        return f"{value:.6g}"
    return "–" if value is None else str(value)
