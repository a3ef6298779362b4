"""The answers to one question, summed up in the way that suits its type."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from analysis.samples.privacy import hidden_options, withheld
from analysis.samples.rare_labels import is_stand_in
from analysis.samples.sample import Sample
from analysis.stats.binning import Bins, bin_values
from analysis.totals import share_correct
from common.markup import plain_text
from common.undefined import Figure, Undefined
from surveys.models import Question, Treatment

MOST_WRITTEN = 8
MOST_PASSAGES = 4
LONGEST_PASSAGE = 280


@dataclass(frozen=True)
class Tally:
    answer: str
    count: int | Undefined
    # Of those who answered; on a graded question, where a blank is wrong, of everybody.
    share: Figure
    is_right: bool = False
    is_missing: bool = False


@dataclass(frozen=True)
class Numbers:
    count: int
    mean: float
    median: float
    sd: Figure
    lowest: Figure
    highest: Figure
    bins: Bins | None


@dataclass(frozen=True)
class Summary:
    question: Question
    answered: int
    blank: int
    not_asked: int
    correct: Figure | None = None
    tallies: list[Tally] = field(default_factory=list)
    numbers: Numbers | None = None
    # The latest long answers, or words typed beside "Other".
    passages: list[str] = field(default_factory=list)
    # Why the answers are not shown.
    withheld: str = ""


def summarise(sample: Sample, question: Question) -> Summary:
    kind, table = question.kind, sample.counted.table
    answered = int(np.count_nonzero(table.answered(question)))
    asked = int(np.count_nonzero(table.asked(question, sample.questions)))
    summary = partial(Summary, question, answered, asked - answered, sample.size - asked)
    if sample.hides(answered):
        return summary(withheld=withheld().reason)
    correct = None
    if sample.survey.is_graded and question.is_scored:
        scores = sample.counted.scores
        correct = share_correct(sample, scores, scores.questions.index(question))
    if not answered:
        return summary(correct)
    if sample.public and kind.is_free_text:
        reason = _("Written answers are not shown on a shared link.")
        return summary(correct, withheld=reason)
    base = answered if correct is None else sample.size
    tallies = (_options if kind.has_options else _most_common)(sample, question, base)
    numbers = _numbers(sample, question) if kind.is_numeric else None
    return summary(correct, tallies, numbers, _passages(sample, question))


def _options(sample: Sample, question: Question, base: int) -> list[Tally]:
    table = sample.counted.table
    options = table.options(question)
    counts = [int(np.count_nonzero(question.kind.chose(table[question], o.id))) for o in options]
    hidden = hidden_options(sample, question, counts)
    right = question.right_options if _is_keyed(sample, question) else []
    rare = {place for place in hidden if is_stand_in(options[place])}
    return [
        Tally(
            plain_text(option.label),
            withheld() if place in hidden else count,
            withheld() if place in hidden else count / base,
            option.id in right,
            option.missing,
        )
        for place, (option, count) in enumerate(zip(options, counts, strict=True))
        if place not in rare
    ] + [Tally(_("Rare answers"), withheld(), withheld())] * bool(rare)


def _most_common(sample: Sample, question: Question, base: int) -> list[Tally]:
    """A spelling is right if the key accepts it, or all who typed it were given full marks."""
    cohort = sample.counted
    if not (spellings := question.kind.spellings(question, cohort.table[question])):
        return []
    texts, counts = spellings.texts[:MOST_WRITTEN], spellings.counts()[:MOST_WRITTEN]
    right = np.zeros(len(texts), bool)
    if _is_keyed(sample, question):
        correct = cohort.scores.correct[:, cohort.scores.questions.index(question)]
        right |= np.equal(spellings.counts(correct)[:MOST_WRITTEN], counts)
        right |= question.kind.credit(pa.array(texts), question.key or {}) == 1
    return [
        Tally(text, count, count / base, is_right)
        for text, count, is_right in zip(texts, counts, right.tolist(), strict=True)
    ]


def _is_keyed(sample: Sample, question: Question) -> bool:
    return sample.survey.is_graded and question.is_scored and question.treatment == Treatment.KEYED


def _numbers(sample: Sample, question: Question) -> Numbers | None:
    """None if everybody chose a missing option."""
    values = question.kind.numbers(question, sample.counted.table[question])
    values = values[~np.isnan(values)]
    if not len(values):
        return None
    sd = float(values.std(ddof=1)) if len(values) > 1 else Undefined(_("One value has no spread."))
    mean, median = float(values.mean()), float(np.median(values))
    if sample.public:
        return Numbers(len(values), mean, median, sd, withheld(), withheld(), None)
    low, high = float(values.min()), float(values.max())
    bins = None if question.kind.has_options else bin_values(values, low, high, outwards=True)
    return Numbers(len(values), mean, median, sd, low, high, bins)


def _passages(sample: Sample, question: Question) -> list[str]:
    is_long = question.kind.storage.is_prose
    if sample.public or not (is_long or any(option.is_other for option in question.all_options)):
        return []
    column = question.column if is_long else question.other_column
    latest = sample.with_prose.counted.table.prose(column).drop_null()[-MOST_PASSAGES:]
    return [Truncator(text).chars(LONGEST_PASSAGE) for text in reversed(latest.to_pylist())]
