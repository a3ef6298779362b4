from typing import Any

from django.utils.translation import gettext_lazy as _

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options
from analysis.blocks.options import Extra, OptionsForm, QuestionField
from analysis.blocks.question_summary.answers import Summary, Tally, summarise
from analysis.charts import Axis, Bar, Bars, Chart, Histogram
from analysis.formatting import DASH, number, percent
from analysis.histograms import bin_labels
from analysis.naming import gist, short_title
from analysis.samples.groups import can_group, is_graded, measure_of
from analysis.samples.sample import Sample, UnavailableError
from analysis.totals import require_respondents
from common.direction import isolated
from common.undefined import Undefined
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
        require_respondents(sample)
        return {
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
                "hides_some": any(isinstance(each.count, Undefined) for each in summary.tallies),
            }
            for summary in data["questions"]
        ]
        return {"rows": rows, "heading": rows[0]["title"] if len(rows) == 1 else ""}

    def findings(self, data: Data) -> list[Finding]:
        """The ungraded questions on which people agree most."""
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


def _chart(summary: Summary) -> Chart | None:
    title = str(_("Answers to %(name)s") % {"name": isolated(summary.question.name)})
    if summary.tallies:
        keyed = any(tally.is_right for tally in summary.tallies)
        return Bars(title, [_bar(tally, keyed) for tally in summary.tallies], high=1)
    measure = measure_of(summary.question)
    if measure and summary.numbers and (bins := summary.numbers.bins):
        axis = Axis(measure.unit, format=lambda value: number(value, 4), whole=bins.whole)
        return Histogram(
            title, bins.edges, bins.counts, axis, labels=bin_labels(bins), size="small"
        )
    return None


def _bar(tally: Tally, keyed: bool) -> Bar:
    label = gist(tally.answer, LONGEST_ANSWER)
    hidden = isinstance(tally.count, Undefined)
    text = DASH if hidden else f"{percent(tally.share)} ({number(tally.count)})"
    if tally.is_right:
        return Bar(label, tally.share, text, "good", str(_("✓ Right answer")))
    if tally.is_missing:
        return Bar(label, tally.share, text, "muted", str(_("Not in means")))
    return Bar(label, tally.share, text, "muted" if keyed else "")
