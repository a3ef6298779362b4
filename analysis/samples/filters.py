"""The one filter, shared by blocks, Compare Responses, the Responses tab and exports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from analysis.samples.groups import can_group, members
from analysis.samples.scale_limits import HIGHEST, LOWEST, ScaleLimit, limit_named, limits_in
from analysis.samples.tag_filter import have_tags, tag_labels, tags_named, tags_with_ids
from common.direction import isolated
from common.markup import plain_text
from common.refusals import refusal
from grading.cohort import Cohort
from surveys.models import Question, Survey, Tag, scales_of
from surveys.table.storage import Mask
from surveys.traits.base import traits_of
from surveys.types.choices import option_named, options_listed
from tabular.numbers import plain

DAY = forms.DateInput({"type": "date"}, "%Y-%m-%d")


class LimitsForm(forms.Form):
    result = forms.ChoiceField(
        label=gettext_lazy("Result"),
        required=False,
        choices=[("pass", gettext_lazy("Passed")), ("fail", gettext_lazy("Failed"))],
    )
    score_min = forms.FloatField(label=gettext_lazy("Lowest score (%)"), required=False)
    score_max = forms.FloatField(label=gettext_lazy("Highest score (%)"), required=False)
    since = forms.DateField(label=gettext_lazy("Submitted from"), required=False, widget=DAY)
    until = forms.DateField(label=gettext_lazy("Submitted until"), required=False, widget=DAY)

    def clean(self) -> None:
        for first, last, message in (
            ("score_min", "score_max", _("The highest score is below the lowest.")),
            ("since", "until", _("The last day is before the first.")),
        ):
            low, high = self.cleaned_data.get(first), self.cleaned_data.get(last)
            if low is not None and high is not None and high < low:
                self.add_error(last, message)


LIMITS = tuple(LimitsForm.base_fields)
PARAMETERS = (LOWEST, HIGHEST, "answer", "tag", *LIMITS)


@dataclass(frozen=True)
class Chip:
    label: str
    without: Filter


@dataclass(frozen=True)
class Filter:
    """A response must meet every part. Of one question's options, any will do.

    In a URL: `answer=12:3` (question and option ids, repeatable; a trait's id is negative),
    `result=pass|fail`,
    `score_min` and `score_max` (percent), `since` and `until` (days in the survey's time zone),
    `tag=7` (a tag's id), and `scale_min=2:3.5` and `scale_max` (a scale's id and a score).
    The last three are repeatable.
    """

    answers: Mapping[Question, frozenset[int]] = field(default_factory=dict)
    result: str | None = None
    score_min: float | None = None
    score_max: float | None = None
    since: date | None = None
    until: date | None = None
    scales: tuple[ScaleLimit, ...] = ()
    tags: frozenset[Tag] = frozenset()

    @classmethod
    def from_query(cls, survey: Survey, query: QueryDict | str) -> Filter:
        """Raises `ValidationError` for a bad part: ignoring it would select the wrong people."""
        query = QueryDict(query) if isinstance(query, str) else query
        pairs = [pair.partition(":") for pair in query.getlist("answer") if pair]
        questions = {q.column: q for q in _with_traits(survey) if can_group(q)} if pairs else {}
        chosen = []
        for column, _colon, option in pairs:
            question = questions.get(column)
            if not question or option not in {str(o.id) for o in question.all_options}:
                raise ValidationError(_("The filter names a question or option that is gone."))
            chosen.append((question, int(option)))
        tags = tags_with_ids(survey, query.getlist("tag"))
        built = replace(cls._build(survey, chosen, query), tags=tags)
        return built.with_scales(limits_in(survey, query))

    @classmethod
    def from_names(cls, survey: Survey, conditions: Sequence[str]) -> Filter:
        """From `Department=Sales`, `Department=Sales,Billing`, `result=pass` and the like."""
        questions = _with_traits(survey) if conditions else []
        chosen, limits, on_scales = [], {}, []
        tags: frozenset[Tag] = frozenset()
        for condition in conditions:
            named = [q for q in questions if condition.startswith(f"{q.name}=")]
            name, equals, value = condition.partition("=")
            # An imported column "version" becomes the trait Version.
            named = named or [q for q in questions if q.pk < 0 and q.name.lower() == name]
            if named:
                question = max(named, key=lambda question: len(question.name))
                ids = _options_named(question, condition[len(question.name) + 1 :])
                chosen += [(question, option) for option in ids]
            elif found := tags_named(questions, condition):
                tags |= found
            elif name in LIMITS and value:
                limits[name] = value
            elif limit := limit_named(scales_of(survey, questions), condition):
                on_scales.append(limit)
            elif not equals:
                raise ValidationError(_("Write a filter as QUESTION=ANSWER."))
            else:
                raise ValidationError(_("No question is named “%(name)s”.") % {"name": name})
        return replace(cls._build(survey, chosen, limits), tags=tags).with_scales(on_scales)

    @classmethod
    def _build(
        cls, survey: Survey, chosen: Sequence[tuple[Question, int]], limits: Mapping[str, Any]
    ) -> Filter:
        form = LimitsForm(limits)
        if not form.is_valid():
            raise refusal(form)
        answers = {q: frozenset(o for other, o in chosen if other == q) for q, _o in chosen}
        built = cls(answers, **{n: v for n, v in form.cleaned_data.items() if v != ""})
        if built.is_on_score and not survey.is_graded:
            raise ValidationError(_("A filter on scores needs grading to be on."))
        return built

    def with_scales(self, limits: Iterable[ScaleLimit]) -> Filter:
        """With these limits on scales in place of its own. Of two on one side, the later holds."""
        by_side = {(limit.scale, limit.side): limit for limit in limits}
        for (scale, side), limit in by_side.items():
            if side == LOWEST and by_side.get((scale, HIGHEST), limit).score < limit.score:
                message = _("The highest score on %(name)s is below the lowest.")
                raise ValidationError(message % {"name": isolated(scale.name)})
        return replace(self, scales=tuple(sorted(by_side.values(), key=lambda e: e.parameter)))

    @property
    def scale_questions(self) -> set[Question]:
        """The items of the scales by which it chooses people."""
        return {question for limit in self.scales for question in limit.scale.questions}

    def __bool__(self) -> bool:
        return bool(self.answers or self.scales or self.tags or self._limits)

    @property
    def is_on_score(self) -> bool:
        """Choosing people by their score distorts reliability and item figures."""
        return bool(self._limits.keys() & {"result", "score_min", "score_max"})

    @property
    def query(self) -> str:
        pairs = [f"{q.pk}:{option}" for q, ids in self.answers.items() for option in sorted(ids)]
        limits = {n: plain(v) if isinstance(v, float) else v for n, v in self._limits.items()}
        tags = sorted(tag.pk for tag in self.tags)
        parts = {"answer": pairs, "tag": tags, **limits}.items()
        return urlencode([*parts, *(each.parameter for each in self.scales)], doseq=True, safe=":")

    def toggled(self, question: Question, option: int) -> Filter:
        """With this answer added, or taken out if it was there."""
        answers = {**self.answers, question: self.answers.get(question, frozenset()) ^ {option}}
        return replace(self, answers={q: ids for q, ids in answers.items() if ids})

    @property
    def chips(self) -> list[Chip]:
        chips = []
        for question, ids in self.answers.items():
            chosen = (option for option in question.all_options if option.id in ids)
            labels = _(" or ").join(isolated(plain_text(option.label)) for option in chosen)
            others = {q: kept for q, kept in self.answers.items() if q != question}
            chips.append(
                Chip(f"{isolated(question.name)}: {labels}", replace(self, answers=others))
            )
        for label, tags in tag_labels(self.tags):
            chips.append(Chip(label, replace(self, tags=self.tags - tags)))
        for limit in self.scales:
            rest = tuple(other for other in self.scales if other != limit)
            chips.append(Chip(str(limit), replace(self, scales=rest)))
        wording = {
            "result": lambda result: _("Passed") if result == "pass" else _("Failed"),
            "score_min": lambda low: _("Score ≥ %(low)s%%") % {"low": plain(low)},
            "score_max": lambda high: _("Score ≤ %(high)s%%") % {"high": plain(high)},
            "since": lambda day: _("From %(day)s") % {"day": date_format(day)},
            "until": lambda day: _("Until %(day)s") % {"day": date_format(day)},
        }
        for name, value in self._limits.items():
            cleared: dict[str, Any] = {name: None}
            chips.append(Chip(wording[name](value), replace(self, **cleared)))  # type: ignore[no-untyped-call]
        return chips

    def __str__(self) -> str:
        return "; ".join(chip.label for chip in self.chips)

    def mask(self, cohort: Cohort) -> Mask:
        table, keep = cohort.table, np.ones(len(cohort), bool)
        for question, ids in self.answers.items():
            keep &= np.any([members(question, table, option) for option in ids], axis=0)
        if self.tags:
            keep &= have_tags(table, self.tags)
        for limit in self.scales:
            keep &= limit.mask(table)
        if self.result:
            keep &= cohort.scores.passed if self.result == "pass" else cohort.scores.failed
        if self.score_min is not None:
            keep &= cohort.scores.percents >= self.score_min
        if self.score_max is not None:
            keep &= cohort.scores.percents <= self.score_max
        if self.since:
            keep &= table.submitted_at >= _midnight(self.since, cohort.survey)
        if self.until:
            keep &= table.submitted_at < _midnight(self.until, cohort.survey, days_later=1)
        return keep

    @property
    def _limits(self) -> dict[str, Any]:
        return {name: value for name in LIMITS if (value := getattr(self, name)) is not None}


def _with_traits(survey: Survey) -> list[Question]:
    questions = list(survey.questions.all())
    return [*questions, *traits_of(survey, questions)]


def _options_named(question: Question, labels: str) -> list[int]:
    if not can_group(question):
        message = _("%(name)s has no options to filter by.")
        raise ValidationError(message % {"name": question.name})
    return options_listed(question, labels) or [option_named(question, labels)]


def _midnight(day: date, survey: Survey, days_later: int = 0) -> np.datetime64:
    # Converting the calendar's first or last day to another time zone would overflow.
    day = min(max(day, date(2, 1, 1)), date(9998, 1, 1)) + timedelta(days_later)
    moment = datetime.combine(day, time.min, survey.zone).astimezone(UTC)
    return np.datetime64(moment.replace(tzinfo=None), "us")
