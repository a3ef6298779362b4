"""What the Questions tab shows of an outline."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from common.direction import isolated
from surveys.building import readiness
from surveys.building.versions.sizes import size_of, span
from surveys.conditions import Flow, in_words
from surveys.editing.outline import Item, Outline
from surveys.editing.scales import could_have_scales
from surveys.models import Question, Survey, Treatment
from surveys.pools import Pool, pools_of
from surveys.types.authoring import Entry, Listing
from surveys.versions import as_built, versions_of
from tabular.numbers import plain

MOST_OPTIONS_SHOWN = 12


@dataclass(frozen=True)
class Card:
    """`condition` is what is in force of its own condition, in words."""

    item: Item
    problems: list[str]
    condition: str
    # For a section that draws.
    pool: Pool | None = None
    # The names of the versions that have it, unless all do.
    only_in: str = ""
    is_follow_up: bool = False

    @property
    def stamp(self) -> int:
        """Differs whenever the card does, so that a page can tell which to fetch again."""
        drawn = self.pool and (self.pool.size, len(self.pool.questions))
        shown = (self.item.version, self.problems, self.condition, drawn, self.only_in)
        return zlib.crc32(repr((shown, self.is_follow_up)).encode())

    @property
    def question(self) -> Question:
        return self.item.questions[0]

    @property
    def points(self) -> str:
        """Empty for a question that does not count."""
        counts = self.question.survey.is_graded and self.question.is_scored
        return plain(self.question.points) if counts else ""

    @cached_property
    def listing(self) -> Listing:
        question = self.question
        return question.kind.listing(question, question.key if self.points else None)

    @property
    def options(self) -> Sequence[Entry]:
        return self.listing.entries[:MOST_OPTIONS_SHOWN]

    @property
    def more_options(self) -> int:
        return max(len(self.listing.entries) - MOST_OPTIONS_SHOWN, 0)

    @property
    def key_in_words(self) -> str:
        """For a key that the list of options does not show."""
        question = self.question
        if not self.points or not question.key or (self.options and not self.more_options):
            return ""
        return question.kind.describe_key(question, question.key)

    @property
    def treatment(self) -> str:
        is_usual = self.question.treatment == Treatment.KEYED or not self.question.survey.is_graded
        return "" if is_usual else self.question.get_treatment_display()


def _answered(source: Question, answers: str) -> str:
    named = {"name": isolated(source.name), "answers": isolated(answers)}
    return _("%(name)s is: %(answers)s") % named


def context_of(outline: Outline, items: list[Item]) -> dict[str, Any]:
    """Cards for `items`, and the figures that sum up the whole outline."""
    problems = readiness.problems(outline.survey, outline.questions, outline.sections)
    flow = Flow(outline.survey, outline.questions, outline.sections)
    if outline.survey.status == Survey.Status.CLOSED:
        problems = [problem for problem in problems if problem.alters_figures]
    of_row = defaultdict(list)
    for problem in problems:
        of_row[problem.question or problem.section].append(problem.message)

    versions = versions_of(outline.survey, outline.questions, outline.sections)
    pools = {pool.section: pool for pool in pools_of(outline.questions, outline.sections)}
    lacks = [(isolated(version.name), set(version.left_out)) for version in versions]
    sizes = [size_of(v, [*pools.values()]) for v in versions or [as_built(outline.questions)]]

    def card(item: Item) -> Card:
        messages = (message for row in item.rows for message in of_row[row])
        condition = flow.own.get(item.rows[0])
        words = in_words(condition, flow.sources, _answered) if condition else ""
        having = [name for name, left_out in lacks if not left_out.issuperset(item.rows)]
        only_in = ", ".join(having) if len(having) < len(lacks) else ""
        pool = pools.get(item.section) if item.section else None
        is_follow_up = flow.is_follow_up(item.rows)
        return Card(item, list(dict.fromkeys(messages)), words, pool, only_in, is_follow_up)

    each_gets = span([size.questions for size in sizes])
    every = {item.key: card(item) for item in outline.items}
    return {
        "outline": outline,
        "cards": [every[item.key] for item in items],
        "stamps": " ".join(f"{key}:{each.stamp}" for key, each in every.items()),
        "could_have_scales": could_have_scales(outline.questions),
        "total_points": span([end for s in sizes for end in (s.fewest_points, s.most_points)]),
        "each_gets": "" if each_gets == str(len(outline.questions)) else each_gets,
        "version_count": len(versions),
        "problem_count": len(problems),
    }
