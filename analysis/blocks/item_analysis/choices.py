"""Who gave which answer to one question, from the weakest respondents to the strongest."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from analysis.charts import Axis, Lines, Series
from analysis.formatting import percent
from analysis.naming import shortened
from analysis.reliability.scored_test import Takers
from analysis.samples.privacy import withheld
from analysis.samples.sample import Sample
from analysis.stats.score_groups import Shares
from common.markup import plain_text
from common.undefined import Figure, Undefined
from grading.scoring import Items
from surveys.models import Question, Treatment
from surveys.types.figures import Decision

# The palette has eight colours, one of which is too like the key's.
DISTRACTOR_TONES = "1345786"
LONGEST_LABEL = 72

# An answer's label, whether it is right, and who gave it.
Row = tuple[str, bool, Shares]


@dataclass(frozen=True)
class Choice:
    label: str
    is_key: bool
    count: int
    overall: float
    lower: Figure
    upper: Figure
    bands: list[float]


@dataclass(frozen=True)
class Part:
    """One pair, blank or item of a question. `right` is None where no key is in force."""

    label: str
    right: Choice | None
    options: list[Choice]

    @property
    def commonest_mistake(self) -> Choice | None:
        wrong = [each for each in self.options if each.count and not each.is_key]
        return max(wrong, key=lambda each: each.count, default=None) if self.right else None

    @property
    def key(self) -> list[str]:
        return [each.label for each in self.options if each.is_key]


def why_hidden(sample: Sample, takers: Takers) -> Undefined | None:
    """The message shown in place of score groups that are too small for a shared link."""
    return withheld() if sample.hides(takers.groups.size) else None


def choices(
    sample: Sample, items: Items, place: int, takers: Takers, decisions: list[Decision]
) -> list[Choice]:
    """A row per option, or per outcome for a question that is not answered by choosing."""
    is_keyed = items.questions[place].treatment == Treatment.KEYED
    whole = [decision for decision in decisions if not decision.part]
    rows = [row for decision in whole for row in _answers(takers, decision, is_keyed)]
    return [_choice(sample, takers, *row) for row in rows or _outcomes(items, place, takers)]


def parts(
    sample: Sample, question: Question, takers: Takers, decisions: list[Decision]
) -> list[Part]:
    is_keyed = question.treatment == Treatment.KEYED
    return [_part(sample, takers, each, is_keyed) for each in decisions if each.part]


def _part(sample: Sample, takers: Takers, decision: Decision, is_keyed: bool) -> Part:
    right = None
    if is_keyed and decision.is_keyed:
        (shares,) = takers.shares(np.isin(decision.picks, list(decision.right)), [1])
        right = _choice(sample, takers, _("Right"), True, shares)
    rows = [] if sample.public and decision.is_typed else _answers(takers, decision, is_keyed)
    if not decision.is_typed:
        rows = [(plain_text(label), is_key, shares) for label, is_key, shares in rows]
    return Part(decision.part, right, [_choice(sample, takers, *row) for row in rows])


def _choice(sample: Sample, takers: Takers, label: str, is_key: bool, shares: Shares) -> Choice:
    hidden = why_hidden(sample, takers)
    lower, upper = hidden or shares.lower, hidden or shares.upper
    bands = [] if hidden else shares.bands
    return Choice(label, is_key, shares.count, shares.overall, lower, upper, bands)


def _answers(takers: Takers, decision: Decision, is_keyed: bool) -> list[Row]:
    options = decision.reported
    shares = takers.shares(decision.picks, list(options)) if options else []
    return [
        (option.label, is_keyed and pick in decision.right, each)
        for (pick, option), each in zip(options.items(), shares, strict=True)
    ]


def _outcomes(items: Items, place: int, takers: Takers) -> list[Row]:
    earned = items.points[:, place] > 0
    # Each of these implies the one before it.
    stages = [items.answered[:, place] | earned, earned, items.correct[:, place]]
    outcomes = np.asarray(np.sum(stages, axis=0, dtype=np.int8))
    full, part, none = takers.shares(outcomes, [3, 2, 1])
    partial = [(_("Partial credit"), False, part)] if part.count else []
    return [(_("Full credit"), True, full), *partial, (_("No credit"), False, none)]


def choices_chart(name: str, rows: list[Choice]) -> Lines | None:
    """The key and the most popular other answers, across the score bands."""
    if not rows or not (bands := len(rows[0].bands)):
        return None
    leading = sorted(rows, key=lambda row: (not row.is_key, -row.count))[: len(DISTRACTOR_TONES)]
    drawn = [row for row in rows if row in leading]
    labels = shortened([plain_text(row.label) for row in drawn], LONGEST_LABEL)
    series = [
        Series(
            labels[place] + " ✓" * row.is_key,
            row.bands,
            tone="good" if row.is_key else DISTRACTOR_TONES[place],
            strong=row.is_key,
            dashed=not row.is_key and place % 2 == 1,
        )
        for place, row in enumerate(drawn)
    ]
    between = {3: [_("Middle")], 4: [_("Low"), _("High")], 5: [_("Low"), _("Middle"), _("High")]}
    return Lines(
        _("Answers to %(name)s by total score") % {"name": name},
        [_("Lowest"), *between.get(bands, []), _("Highest")],
        series,
        Axis(_("Total score, in groups of equal size")),
        Axis(_("Share of the group"), 0, 1, percent),
    )
