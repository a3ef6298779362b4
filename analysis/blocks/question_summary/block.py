from dataclasses import replace
from itertools import chain
from math import inf
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options
from analysis.blocks.options import Extra, OptionsForm, QuestionField
from analysis.blocks.question_summary.answers import Part, Ranked, Summary, Tally, summarise
from analysis.charts import Axis, Bar, Bars, Chart, Histogram, rating_tones
from analysis.formatting import DASH, fixed, number, percent
from analysis.histograms import bin_labels
from analysis.naming import gist, short_title
from analysis.samples.groups import can_group, is_graded, is_rating, measure_of
from analysis.samples.items import opinion_ratings
from analysis.samples.sample import Sample, UnavailableError
from analysis.totals import require_respondents
from common.direction import isolated
from common.undefined import Figure, Undefined
from surveys.types.naming import other_questions

LONGEST_HEADING = 200
LONGEST_ANSWER = 120
# A finding needs this many answers behind it, and an option that this share of them chose.
FEWEST_FOR_A_FINDING = 10
CLEAR_MAJORITY = 0.6
MOST_MAJORITIES = 3


class AnyQuestionField(QuestionField):
    def empty_choice(self) -> list[Extra]:
        return [("", str(_("Every question")))]


class SummaryOptions(OptionsForm):
    question = AnyQuestionField(
        lambda question: bool(other_questions([question])), label=_("Question"), required=False
    )
    skip_ratings = forms.BooleanField(
        label=_("Leave out ungraded ratings"),
        help_text=_("For a view that shows them in a Likert Chart."),
        required=False,
    )


@blocks.register
class QuestionSummary(Block):
    key = "question-summary"
    position = 100
    category = Category.ANSWERS
    title = _("Question Summary")
    description = _("A chart of the answers to one question, or to every question.")
    options_form = SummaryOptions

    def compute(self, sample: Sample, options: Options) -> Data:
        chosen = options["question"]
        questions = [chosen] if chosen else other_questions(sample.questions)
        if not questions:
            raise UnavailableError(_("The survey has no questions yet."))
        ratings = opinion_ratings(questions) if options.get("skip_ratings") and not chosen else []
        if not (questions := [question for question in questions if question not in ratings]):
            raise UnavailableError(_("Every question is a rating."))
        require_respondents(sample)
        return {
            "skipped_ratings": len(ratings),
            "respondents": sample.size,
            "questions": [summarise(sample, question) for question in questions],
            "filtered": sample.filtered_questions,
            "notes": list(filter(None, [sample.attempts_note(first=False)])),
        }

    def present(self, data: Data) -> dict[str, Any]:
        rows = [
            {
                "summary": summary,
                "title": short_title(summary.question, LONGEST_HEADING),
                "chart": _chart(summary),
                "parts": [(part, _part_chart(summary, part)) for part in summary.parts],
                "takes_comments": summary.passages or _has_comments(summary),
                "hides_some": _hides_some(summary),
            }
            for summary in data["questions"]
        ]
        heading = str(_("Other questions")) if data["skipped_ratings"] else ""
        return {
            "rows": rows,
            "heading": rows[0]["title"] if len(rows) == 1 else heading,
            "is_alone": len(rows) == 1,
        }

    def findings(self, data: Data) -> list[Finding]:
        """The ungraded questions on which people agree most."""
        if data["skipped_ratings"]:
            return []  # What is left mostly says who answered, which nobody acts on.
        majorities = [
            (tally.share, summary.question, tally.answer)
            for summary in data["questions"]
            if can_group(summary.question) and not is_graded(summary.question)
            if summary.answered >= FEWEST_FOR_A_FINDING and summary.question not in data["filtered"]
            for tally in summary.tallies
            if not isinstance(tally.share, Undefined) and tally.share >= CLEAR_MAJORITY
        ]
        majorities.sort(key=lambda each: -each[0])
        message = _("%(share)s of those who answered chose “%(answer)s” for %(question)s")
        return [
            Finding(
                message
                % {"share": percent(share), "answer": answer, "question": short_title(q, 90)}
            )
            for share, q, answer in majorities[:MOST_MAJORITIES]
        ]


def _has_comments(summary: Summary) -> bool:
    question = summary.question
    return bool(summary.answered) and question.kind.comment_column(question) == question.column


def _hides_some(summary: Summary) -> bool:
    tallies = chain(summary.tallies, *(part.tallies for part in summary.parts))
    counts = [tally.count for tally in tallies] + [rank.first for rank in summary.ranks]
    return any(isinstance(count, Undefined) for count in counts)


def _chart(summary: Summary) -> Chart | None:
    title = _answers_to(summary.question.name)
    if summary.tallies:
        keyed = any(tally.is_right for tally in summary.tallies)
        bars = [_bar(tally, keyed) for tally in summary.tallies]
        if is_rating(summary.question) and not keyed:
            tones = rating_tones([count.answer for count in summary.overview.counts])
            bars = [replace(bar, tone=tone) for bar, tone in zip(bars, tones, strict=True)]
        return Bars(title, bars, high=1)
    if summary.ranks:
        return Bars(title, list(map(_rank_bar, sorted(summary.ranks, key=_standing))), high=1)
    measure = measure_of(summary.question)
    if measure and summary.numbers and (bins := summary.numbers.bins):
        axis = Axis(measure.unit, format=lambda value: number(value, 4), whole=bins.whole)
        return Histogram(
            title, bins.edges, bins.counts, axis, labels=bin_labels(bins), size="small"
        )
    return None


def _part_chart(summary: Summary, part: Part) -> Chart | None:
    """Every part may offer the same long list, so what nobody gave is left out."""
    keyed = part.correct is not None
    bars = [_bar(tally, keyed) for tally in part.tallies if tally.count != 0 or tally.is_right]
    title = _answers_to(f"{summary.question.name}: {part.label}")
    return Bars(title, bars, high=1) if bars else None


def _answers_to(name: str) -> str:
    return str(_("Answers to %(name)s") % {"name": isolated(name)})


def _standing(rank: Ranked) -> float:
    return inf if isinstance(rank.mean_rank, Undefined) else rank.mean_rank


def _rank_bar(rank: Ranked) -> Bar:
    label = gist(rank.item, LONGEST_ANSWER)
    if rank.right_place:
        label = _("%(item)s (right place: %(place)d)") % {"item": label, "place": rank.right_place}
    note = _("Mean rank %(rank)s") % {"rank": fixed(rank.mean_rank)}
    return Bar(label, rank.share_first, _share_and_count(rank.share_first, rank.first), note=note)


def _share_and_count(share: Figure, count: int | Undefined) -> str:
    return DASH if isinstance(count, Undefined) else f"{percent(share)} ({number(count)})"


def _bar(tally: Tally, keyed: bool) -> Bar:
    label = gist(tally.answer, LONGEST_ANSWER)
    text = _share_and_count(tally.share, tally.count)
    if tally.is_right:
        return Bar(label, tally.share, text, "good", str(_("✓ Right answer")))
    if tally.is_missing:
        return Bar(label, tally.share, text, "muted", str(_("Not in means")))
    return Bar(label, tally.share, text, "muted" if keyed else "")
