"""What somebody should know before an import: who answered nothing, and whose totals differ."""

from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.core.exceptions import ValidationError
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from numpy.typing import ArrayLike

from grading.given import RoundMarks
from grading.scoring import grade
from imports import digests
from imports.converting import Converted
from imports.layout import Problem
from imports.people import Whose
from imports.planning import Plan
from surveys.matching.matcher import Finding
from surveys.models import Course, Survey
from surveys.table.answer_table import AnswerTable
from surveys.table.encoding import FACTS, split
from surveys.table.loading import load_table
from surveys.table.storage import Floats
from surveys.types.naming import naming_questions
from surveys.types.reading.draft import Role
from surveys.versions import NO_VERSION
from tabular.column import Column, Mask
from tabular.errors import shorten
from tabular.numbers import numbers_in, plain

ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Difference:
    row: int
    theirs: str
    ours: str


@dataclass
class Review:
    converted: Converted
    survey: Survey  # Not yet saved, if it is new.
    file_name: str
    digest: str
    blank: Mask
    known: Mask  # Whose name or id the survey already has.
    whose: Whose
    maximum: float = 0
    mean: float = 0
    compared: int = 0
    differing: int = 0
    differences: list[Difference] = field(default_factory=list)  # The first few.

    @property
    def plan(self) -> Plan:
        return self.converted.plan

    @property
    def problems(self) -> list[Problem]:
        return self.converted.problems

    @property
    def kept(self) -> Mask:
        return ~self.known if self.plan.choices.skip_known else np.ones_like(self.known)

    @cached_property
    def findings(self) -> dict[int, Finding]:
        return self.whose.findings(self.kept)

    @cached_property  # It is needed again while the write lock is held.
    def known_as(self) -> list[str]:
        """Every digest that this or an earlier release would have stored for these responses."""
        cells = _imported_cells(self.plan)
        return [self.digest, digests.in_any_order(cells), digests.in_row_order(cells)]


def review(converted: Converted, file_name: str) -> Review:
    plan = converted.plan
    nobody = np.zeros(plan.size, bool)
    survey = plan.survey or _new_survey(converted, file_name)
    # Two students who answered alike are not one file imported twice.
    apart = [entry.cells for entry in plan.entries if entry.is_apart]
    digest = digests.in_any_order([*apart, *_imported_cells(plan)])
    whose = Whose(plan, survey)
    known = _known(converted) | whose.known
    result = Review(converted, survey, file_name, digest, nobody, known, whose)
    if survey.is_graded and any(question.is_scored for question in converted.questions):
        totals, maxima = _grade(result)
        if plan.layout.total and not converted.problems:
            _compare_totals(result, totals, maxima)
    if plan.survey and not plan.choices.again and (repeat := earlier_import(result)):
        converted.problems.insert(0, Problem(repeat, setting="again"))
    elif not result.kept.any():
        converted.problems.append(Problem(_("Everybody in this file is already in the survey.")))
    return result


def earlier_import(review: Review) -> str:
    """A sentence if the survey already has these very responses."""
    survey = review.survey
    for batch in survey.batches.filter(published=True, digest__in=review.known_as):
        if survey.responses.filter(number__range=(batch.first, batch.last)).exists():
            return _(
                "These responses were already imported on %(date)s, from “%(name)s”. "
                "Importing them again would count everybody twice."
            ) % {"date": date_format(batch.created_at), "name": batch.file_name}
    return ""


def _new_survey(converted: Converted, file_name: str) -> Survey:
    choices, layout = converted.plan.choices, converted.plan.layout
    survey = Survey(
        title=choices.title or layout.title[:200] or PurePath(file_name).stem[:200],
        status=Survey.Status.CLOSED,
        is_graded=any(question.is_scored for question in converted.questions),
    )
    if course := Course.objects.filter(pk=choices.course).first() if choices.course else None:
        survey.course, survey.access = course, Survey.Access.ROSTER
    if layout.counted_attempt in Survey.CountedAttempt.values:
        survey.counted_attempt = layout.counted_attempt
    default = survey.pass_percent
    survey.pass_percent = choices.pass_percent or layout.pass_percent or default
    try:
        survey.clean_fields(exclude=["time_zone"])
    except ValidationError as error:
        labels = {"title": _("Title"), "pass_percent": _("Pass mark")}
        for name, messages in error.message_dict.items():
            converted.problems.append(Problem(f"{labels.get(name, name)}: {messages[0]}"))
        survey.pass_percent = default
    return survey


def _imported_cells(plan: Plan) -> list[Column]:
    return [entry.cells for entry in plan.entries if entry.draft.role is not Role.SKIP]


def identities(converted: Converted) -> tuple[AnswerTable, pa.Array, pa.Array] | None:
    """The survey's responses; and all the names and ids of each, and of each row, as one text."""
    survey = converted.plan.survey
    pairs = zip(converted.questions, converted.answers, strict=True)
    names = [(question, answers) for question, answers in pairs if naming_questions([question])]
    if survey is None or not names:
        return None
    table = load_table(survey)
    earlier, added = (
        _folded(pc.binary_join_element_wise(*columns, "\0", null_handling="replace"))
        for columns in ([table[question] for question, _a in names], [a for _q, a in names])
    )
    return table, earlier, added


def _folded(names: pa.Array) -> pa.Array:
    """AMY LEE is Amy  Lee."""
    spaced = pc.replace_substring_regex(pc.utf8_normalize(names, "NFKC"), r"\s+", " ")
    return pc.utf8_rtrim(pc.utf8_lower(pc.utf8_upper(spaced)), "\0")


def _known(converted: Converted) -> Mask:
    """Rows with the identifiers of an earlier response; and its time, if rows are attempts."""
    if not (found := identities(converted)):
        return np.zeros(converted.plan.size, bool)
    table, earlier, added = found
    named = np.asarray(pc.not_equal(added, ""))
    if converted.plan.layout.people and converted.submitted_at is not None:
        earlier, added = _timed(earlier, table.submitted_at), _timed(added, converted.submitted_at)
    return np.asarray(np.asarray(pc.is_in(added, earlier)) & named)


def _timed(names: pa.Array, moments: ArrayLike) -> pa.Array:
    seconds = pa.array(np.asarray(moments).astype("datetime64[s]")).cast(pa.string())
    return pc.binary_join_element_wise(names, seconds, "\0", null_handling="replace")


def _grade(result: Review) -> tuple[Floats, Floats]:
    """Everybody's total and maximum, by the function that will grade them once they are stored."""
    converted = result.converted
    questions = [copy(question) for question in converted.questions]
    for place, question in enumerate(questions, 1):
        question.pk = place
    columns = converted.columns(questions)
    columns["number"] = pa.arange(0, result.plan.size)
    columns["version"] = pa.repeat(NO_VERSION, result.plan.size)  # So no total is adjusted.
    rows = pa.table({name: pa.nulls(result.plan.size) for name in FACTS.names} | columns)
    marks = {}
    for (place, marking_round), credits in converted.marks.items():
        marked = np.flatnonzero(~np.isnan(credits))
        marks[questions[place].pk, marking_round] = RoundMarks(marked, credits[marked])
    totals, maxima, blank = [], [], []
    anybody_right = np.zeros(sum(question.is_scored for question in questions), bool)
    for start in range(0, len(rows), ROWS_AT_ONCE):
        table = AnswerTable(split(rows.slice(start, ROWS_AT_ONCE), questions)[0])
        scores = grade(result.survey, questions, table, marks)
        totals.append(scores.totals)
        maxima.append(scores.maxima)
        blank.append(~scores.answered.any(axis=1))
        anybody_right |= (scores.points > 0).any(axis=0) | scores.waiting
    everyone, own_maxima = np.concatenate(totals), np.concatenate(maxima)
    result.blank, result.maximum = np.concatenate(blank) & result.kept, float(own_maxima.max())
    counted = result.kept & ~(result.blank & result.plan.choices.blank_did_not_sit)
    result.mean = float(everyone[counted].mean()) if len(everyone[counted]) else 0
    pairs = zip(scores.questions, anybody_right, strict=True)
    if missed := [q.name for q, right in pairs if not right and q.points and not result.problems]:
        result.plan.doubts.append(
            Problem(
                ngettext(
                    "Nobody earned a point on %(names)s. Check its key.",
                    "Nobody earned a point on %(names)s. Check their keys.",
                    len(missed),
                )
                % {"names": shorten(", ".join(missed))}
            )
        )
    return everyone, own_maxima


def _compare_totals(result: Review, ours: Floats, maxima: Floats) -> None:
    layout = result.plan.layout
    assert layout.total
    theirs = np.where(result.kept, numbers_in(layout.total.cells), np.nan)
    if layout.adjustments is not None:
        ours = ours + layout.adjustments
    if layout.total.out_of and result.maximum:  # Moodle scales a test to its own maximum.
        ours = ours * layout.total.out_of / np.where(maxima, maxima, 1)
    rows = np.flatnonzero(abs(theirs - ours) > layout.total.tolerance)
    result.compared, result.differing = int(np.isfinite(theirs).sum()), len(rows)
    result.differences = [
        Difference(int(layout.row_numbers[row]), plain(theirs[row]), plain(round(ours[row], 2)))
        for row in rows[:20]
    ]
    is_settled = result.plan.choices.rescore or any(entry.listed for entry in layout.entries)
    if result.differing and layout.total.is_binding and not is_settled:
        advice = _("The file was scored with other right answers or points. Check them first.")
        result.problems.append(Problem(f"{differing_totals(result)} {advice}", setting="rescore"))


def differing_totals(review: Review) -> str:
    assert review.plan.layout.total
    counts = {"count": f"{review.differing:,}", "all": f"{review.compared:,}"}
    return _(
        "Our totals differ from the file’s “%(name)s” in %(count)s of %(all)s rows, "
        "first in row %(row)s: the file has %(theirs)s and we have %(ours)s."
    ) % (counts | vars(review.differences[0]) | {"name": shorten(review.plan.layout.total.header)})
