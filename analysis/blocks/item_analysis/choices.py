"""Who gave which answer to one question, from the weakest respondents to the strongest."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from analysis.charts import Axis, Lines, Series
from analysis.formatting import percent
from analysis.naming import shortened
from analysis.reliability.scored_test import ScoredTest
from analysis.samples.privacy import withheld
from analysis.samples.sample import Sample
from analysis.stats.score_groups import Shares, option_shares
from common.markup import plain_text
from common.undefined import Figure, Undefined
from surveys.models import Treatment
from surveys.table.answer_table import AnswerTable

# The palette has eight colours, one of which is too like the key's.
DISTRACTOR_TONES = "1345786"
LONGEST_LABEL = 72


@dataclass(frozen=True)
class Choice:
    label: str
    is_key: bool
    count: int
    overall: float
    lower: Figure
    upper: Figure
    bands: list[float]


def why_hidden(sample: Sample, test: ScoredTest) -> Undefined | None:
    """What stands in for the figures of score groups that are too small for a shared link."""
    return withheld() if sample.hides(test.groups.size) else None


def choices(sample: Sample, test: ScoredTest, place: int) -> list[Choice]:
    """A row per option, or per outcome for a question that has no options."""
    hidden = why_hidden(sample, test)
    return [
        Choice(
            label,
            is_key,
            shares.count,
            shares.overall,
            hidden or shares.lower,
            hidden or shares.upper,
            [] if hidden else shares.bands,
        )
        for label, is_key, shares in _tally(test, sample.first.table, place)
    ]


def _tally(test: ScoredTest, table: AnswerTable, place: int) -> list[tuple[str, bool, Shares]]:
    question, groups = test.items.questions[place], test.groups
    if not question.kind.has_options:
        items = test.items
        earned = items.points[:, place] > 0
        # Each of these implies the one before it.
        stages = [items.answered[:, place] | earned, earned, items.correct[:, place]]
        outcomes = np.asarray(np.sum(stages, axis=0, dtype=np.int8))
        full, part, none = option_shares(outcomes, [3, 2, 1], groups)
        partial = [(_("Partial credit"), False, part)] if part.count else []
        return [(_("Full credit"), True, full), *partial, (_("No credit"), False, none)]
    options, column = table.options(question), table[question]
    if question.kind.takes_several:
        shares = [option_shares(question.kind.chose(column, o.id), [1], groups)[0] for o in options]
    else:
        shares = option_shares(column, [option.id for option in options], groups)
    key = question.key["options"] if question.treatment == Treatment.KEYED and question.key else []
    return [(o.label, o.id in key, each) for o, each in zip(options, shares, strict=True)]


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
