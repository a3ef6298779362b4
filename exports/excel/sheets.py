"""What the workbook holds. Its figures come from the blocks, so they are those on the page."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from analysis.blocks import blocks
from analysis.blocks.base import Data
from analysis.formatting import reason
from analysis.naming import listed
from analysis.reliability.item_verdicts import WORDS
from analysis.reliability.wording import BADGE_LOOKS
from analysis.results import run
from analysis.samples.sample import UnavailableError
from common.undefined import Undefined
from exports.dataset import Dataset
from exports.excel.writing import Sheet
from surveys.types.naming import naming_questions
from tabular import codebook
from tabular.workbook_writing import PERCENT, THREE_DECIMALS


def sheets_of(dataset: Dataset) -> Iterator[Sheet]:
    columns = dataset.spreadsheet_columns
    yield Sheet("Responses", dataset.table(columns))
    described = (column.description(dataset.labelled) for column in columns)
    yield Sheet.of_rows(codebook.SHEET, codebook.HEADINGS, list(codebook.to_rows(described)))
    yield _frequencies(dataset)
    if dataset.scales and dataset.sample.size:
        yield _scales(run(blocks["scale-scores"], dataset.sample, {}))
    if dataset.scores.results:
        yield _scores(dataset)
        for name, key, lay_out in (
            (_("Item Analysis"), "item-analysis", _item_analysis),
            (_("Reliability"), "reliability", _reliability),
        ):
            try:
                yield lay_out(name, run(blocks[key], dataset.sample, {}))
            except UnavailableError as why:
                yield _notes(name, [str(why)])
    yield _notes(_("About"), dataset.notes)


def _frequencies(dataset: Dataset) -> Sheet:
    table, rows = dataset.sample.counted.table, list[list[Any]]()
    coded = {column.question for column in dataset.answers if column.value_labels}
    for question in dataset.sample.questions:
        decisions = [each for each in question.kind.decisions(question, table) if not each.is_typed]
        if not decisions:
            continue
        answered = np.count_nonzero(table.answered(question))
        recoded = dataset.codings[question].codes if question in dataset.codings else {}
        for decision in decisions:
            name = f"{question.name}: {decision.part}" if decision.part else question.name
            for pick, option in decision.reported.items():
                count = np.count_nonzero(decision.picks == pick)
                code = recoded.get(option.code, option.code) if question in coded else None
                share = count / answered if answered else None
                rows.append([name, option.label, code, count, share, question.text])
        asked = np.count_nonzero(table.asked(question))
        rows.append([question.name, _("(no answer)"), None, asked - answered, None, None])
        if asked < len(table):
            rows.append([question.name, _("(not asked)"), None, len(table) - asked, None, None])
    share_heading = _("Share of those who answered")
    headings = [_("Question"), _("Option"), _("Code"), _("Count"), share_heading, _("Text")]
    formats = {share_heading: PERCENT}
    return Sheet.of_rows(_("Observed Frequencies"), headings, rows, number_formats=formats)


def _scales(data: Data) -> Sheet:
    figures = {_("Mean"): "mean", _("SD"): "sd", _("Cronbach’s alpha"): "alpha"}
    rows = []
    for row in data["scales"]:
        values = [row.respondents, *(getattr(row, name) for name in figures.values())]
        why = " ".join(filter(None, dict.fromkeys(map(reason, values))))
        rows.append([row.scale.name, row.items, *map(_number, values), why])
    headings = [_("Scale"), _("Items"), _("Respondents"), *figures, _("Note")]
    formats = dict.fromkeys(figures, THREE_DECIMALS)
    return Sheet.of_rows(_("Scales"), headings, rows, number_formats=formats)


def _scores(dataset: Dataset) -> Sheet:
    """The attempts that count, with the results first."""
    naming = naming_questions(dataset.sample.questions)
    names = [column for column in dataset.answers if column.question in naming]
    table = dataset.table(
        [*dataset.details, *names, *dataset.scores.results, *dataset.scores.points]
    )
    counted = np.isin(dataset.rows.table.numbers, dataset.sample.counted.table.numbers)
    return Sheet(_("Scores"), table if counted.all() else table.filter(counted))


def _item_analysis(name: str, data: Data) -> Sheet:
    figures = {
        _("Difficulty"): "difficulty",
        _("Corrected item-total correlation"): "item_total",
        _("Upper-lower index"): "upper_lower",
        _("Alpha if deleted"): "alpha_if_deleted",
    }
    rows = []
    for item in data["items"]:
        question, values = item.question, [getattr(item, name) for name in figures.values()]
        advice = [item.advice or data["withheld"], *map(reason, values)]
        rows.append(
            [
                question.name,
                question.kind.describe_key(question, question.key) if question.key else None,
                float(question.points),
                *map(_number, values),
                item.blanks,
                *[item.asked] * data["is_estimate"],
                str(WORDS[item.verdict].label) if item.verdict else None,
                " ".join(filter(None, dict.fromkeys(advice))),
            ]
        )
    headings = [
        _("Question"),
        _("Key"),
        _("Points"),
        *figures,
        _("Blanks"),
        *[_("Asked")] * data["is_estimate"],
        _("Verdict"),
        _("Advice"),
    ]
    formats = dict.fromkeys(figures, THREE_DECIMALS)
    return Sheet.of_rows(name, headings, rows, number_formats=formats)


def _reliability(name: str, data: Data) -> Sheet:
    figures = {
        _("Cronbach’s alpha"): (data["alpha"], data.get("meaning")),
        _("KR-20"): (data["kr20"], data["difference"]),
        _("Standard error of measurement"): (data["sem"], data.get("sem_meaning")),
        _("Standard deviation of scores"): (data["score_sd"], ""),
        _("Items"): (data["items"], ""),
        _("Respondents"): (data["respondents"], ""),
    }
    rows = [
        [figure, _number(value), reason(value) or words]
        for figure, (value, words) in figures.items()
    ]
    if data["label"]:
        rows.append([_("Verdict"), None, str(BADGE_LOOKS[data["label"]][0])])
    for each in data["sets"]:
        words = _("%(items)d questions, %(respondents)d respondents") % vars(each.figures)
        name_of_set = listed(each.own) or _("the shared questions")
        label = _("Alpha for the set with %(names)s") % {"names": name_of_set}
        rows.append([label, _number(each.figures.alpha), reason(each.figures.alpha) or words])
    found = [data["blank_responses"], *data["warnings"]]
    notes = [data["withheld"], *data["notes"], *(each.text for each in found if each)]
    rows += [[_("Note"), None, note] for note in notes if note]
    return Sheet.of_rows(name, [_("Figure"), _("Value"), _("Meaning")], rows, is_prose=True)


def _notes(name: str, notes: list[str]) -> Sheet:
    return Sheet.of_rows(name, [_("Notes")], [[note] for note in notes], is_prose=True)


def _number(figure: float | Undefined) -> float | None:
    """An undefined figure is an empty cell, with its reason beside it."""
    return None if isinstance(figure, Undefined) else float(figure)
