"""Finding the same questions in two surveys, and saying why some cannot be compared."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

from django.utils.translation import gettext as _

from analysis.samples.groups import measure_of
from common.markup import plain_text
from common.text import folded
from surveys.models import Option, Question
from surveys.table.answer_table import AnswerTable


@dataclass(frozen=True)
class Match:
    earlier: Question
    later: Question

    @cached_property
    def is_reworded(self) -> bool:
        """An import may know no wording, and that contradicts none."""
        if self.earlier.text == self.later.text:
            return False
        then, now = _wording(self.earlier), _wording(self.later)
        return bool(then and now) and then != now

    @property
    def has_other_options(self) -> bool:
        """An option may be absent only because nobody in an imported file chose it."""
        then, now = labelled(self.earlier.options), labelled(self.later.options)
        lacks = (now.keys() - then.keys(), self.earlier), (then.keys() - now.keys(), self.later)
        return bool(then and not then.keys() & now.keys()) or any(
            absent and not any(option.from_answers for option in question.options)
            for absent, question in lacks
        )

    @property
    def has_other_key(self) -> bool:
        then, now = (
            (q.key and folded(q.kind.describe_key(q, q.key)), q.penalty)
            for q in (self.earlier, self.later)
        )
        return then != now

    def why_not_measured(self, earlier: AnswerTable, later: AnswerTable) -> str:
        """Why the two questions' numbers do not mean the same. Empty if they do."""
        first, second = measure_of(self.earlier), measure_of(self.later)
        if not first or not second or self.earlier.type != self.later.type:
            return _("The type of question differs.")
        if first.is_guessed or second.is_guessed:
            return _("The import guessed the order of the options. Confirm it under Questions.")
        then, now = labelled(earlier.points(self.earlier)), labelled(later.points(self.later))
        recoded = any(then[label].code != now[label].code for label in then.keys() & now.keys())
        if recoded or self.has_other_options:
            return _("The options or their codes differ.")
        other_ends = not then and first.ends and second.ends and first.ends != second.ends
        if other_ends or (first.unit and second.unit and first.unit != second.unit):
            return _("The unit or the allowed range differs.")
        return ""

    def with_same_ends(self) -> "Match":
        """Copies with each other's options and limits, so that both are reversed alike."""
        return Match(_widened(self.earlier, self.later), _widened(self.later, self.earlier))


def match_questions(earlier: Sequence[Question], later: Sequence[Question]) -> list[Match]:
    """By origin, and the rest by name. They come in the later survey's order."""
    found: dict[Question, Question] = {}
    keys: list[Callable[[Question], str]] = [
        lambda question: question.origin,
        lambda question: question.name,
        lambda question: folded(question.name),
    ]
    for key in keys:
        taken = set(found.values())
        then = _unique([question for question in earlier if question not in taken], key)
        now = _unique([question for question in later if question not in found], key)
        found |= {now[each]: then[each] for each in then.keys() & now.keys()}
    return [Match(found[question], question) for question in later if question in found]


def labelled(options: Sequence[Option]) -> dict[str, Option]:
    """By label, without those such as "Not applicable"."""
    return {folded(option.label): option for option in options if not option.missing}


def _unique(questions: list[Question], key: Callable[[Question], str]) -> dict[str, Question]:
    counts = Counter(map(key, questions))
    return {key(question): question for question in questions if counts[key(question)] == 1}


def _wording(question: Question) -> str:
    words = folded(plain_text(question.text)).rstrip(".?!: ")
    return "" if words == folded(question.name) else words


def _widened(question: Question, other: Question) -> Question:
    own, widened = question.all_options, copy(question)
    known = labelled(question.options)
    absent = (option for label, option in labelled(other.options).items() if label not in known)
    widened.all_options = [*own, *(replace(o, id=id) for id, o in enumerate(absent, len(own) + 1))]
    widened.settings = other.settings | question.settings
    return widened
