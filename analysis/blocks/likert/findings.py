"""The questions that were rated highest and lowest."""

from collections import defaultdict
from collections.abc import Sequence
from typing import cast

from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from analysis.blocks.base import Finding
from analysis.blocks.likert.answers import Answers
from analysis.blocks.likert.ratings import Item, ItemSet
from analysis.formatting import percent
from analysis.naming import gist
from common.direction import isolated
from common.markup import plain_text
from surveys.models import Question

FEWEST_RATINGS = 10
FEWEST_ITEMS = 3
MOST_NAMED = 3
LONGEST_STATEMENT = 80


def highest_and_lowest(sets: Sequence[ItemSet], filtered: Sequence[Question]) -> list[Finding]:
    """Among the largest family of questions with the same answers, since only they compare."""
    families: dict[Answers, list[Item]] = defaultdict(list)
    for each in sets:
        families[each.scale] += [
            item
            for item in each.items
            if sum(item.everybody.counts) >= FEWEST_RATINGS and item.question not in filtered
        ]
    answers, items = max(families.items(), key=lambda family: len(family[1]))
    if len(items) < FEWEST_ITEMS:
        return []
    ranked = sorted(items, key=_favourable)
    named = min(MOST_NAMED, len(items) // 3)
    highest, lowest = ranked[: -named - 1 : -1], ranked[:named]
    if _favourable(highest[-1]) == _favourable(lowest[-1]):
        return []
    low, high = _("Rated lowest: %(items)s."), _("Rated highest: %(items)s.")
    if answers.word == _("agree") and not any(item.reversed for item in items):
        # Nobody has said which statements are complaints, so little agreement may be good news.
        low, high = _("Least agreement: %(items)s."), _("Most agreement: %(items)s.")
    return [
        Finding(low % {"items": _listed(lowest, answers)}),
        Finding(high % {"items": _listed(highest, answers)}),
    ]


def _favourable(item: Item) -> float:
    """To disagree with a reversed statement is to speak well of the thing."""
    return cast(float, item.everybody.disagree if item.reversed else item.everybody.agree)


def _listed(items: list[Item], answers: Answers) -> str:
    return str(get_text_list([_described(item, answers) for item in items], _("and")))


def _described(item: Item, answers: Answers) -> str:
    if item.reversed:
        message = _("“%(text)s” (reversed: %(share)s on the low side)")
        if answers.word == _("agree"):
            message = _("“%(text)s” (reversed: %(share)s disagree)")
    elif answers.word:
        message = _("“%(text)s” (%(share)s %(agree)s)")
    else:
        message = _("“%(text)s” (%(share)s on the high side)")
    text = isolated(gist(plain_text(item.question.title), LONGEST_STATEMENT))
    return message % {"text": text, "share": percent(_favourable(item)), "agree": answers.word}
