"""Who is shown a question or a section, and for whom the survey ends early.

A condition is a clause, `{"question": id, "options": [ids]}`, which is met when any of those is
chosen, or several conditions joined as `{"all": [...]}` or `{"any": [...]}`. An author joins only
clauses. A section's condition holds for its questions too. An ending is a section that hides
everything after it from those who meet its condition.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, attrgetter, or_
from typing import Any, Self, TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from common.markup import plain_text
from surveys.models import Question, Section, Survey

Condition = Mapping[str, Any]
Clause = Mapping[str, Any]
Row = Question | Section
# For one person, or an array for many.
Truth = TypeVar("Truth")

JOINS = {"all": and_, "any": or_}
MOST_CLAUSES = 10


def can_rest_on(source: Question) -> bool:
    return source.kind.condition_options(source) is not None


def join_of(condition: Condition) -> str | None:
    """None for a clause."""
    return "all" if "all" in condition else "any" if "any" in condition else None


def joined(join: str, conditions: Iterable[Condition | None]) -> Condition | None:
    given = [condition for condition in conditions if condition]
    return {join: given} if len(given) > 1 else next(iter(given), None)


def clauses(condition: Condition | None) -> list[Clause]:
    if condition and (join := join_of(condition)):
        return [clause for each in condition[join] for clause in clauses(each)]
    return [condition] if condition else []


def source_ids(*conditions: Condition | None) -> set[int]:
    return {clause["question"] for condition in conditions for clause in clauses(condition)}


def holds(condition: Condition, is_met: Callable[[Clause], Truth]) -> Truth:
    if join := join_of(condition):
        return reduce(JOINS[join], (holds(each, is_met) for each in condition[join]))
    return is_met(condition)


def rewritten(
    condition: Condition | None, rewrite: Callable[[Clause], Clause | None]
) -> Condition | None:
    """With each clause replaced, or left out where `rewrite` gives None."""
    if condition and (join := join_of(condition)):
        return joined(join, (rewritten(each, rewrite) for each in condition[join]))
    return rewrite(condition) if condition else None


@dataclass(frozen=True)
class Rule:
    """All that decides whether a row is shown. `unless` joins the endings above it."""

    show_if: Condition | None = None
    unless: Condition | None = None

    @property
    def source_ids(self) -> set[int]:
        return source_ids(self.show_if, self.unless)


class Flow:
    """The conditions that are in force.

    A clause counts only if it rests on an earlier question that is there. Nobody can skip some of
    the graded questions and be scored on the rest: only an ending above all of them hides any.
    """

    def __init__(
        self, survey: Survey, questions: Sequence[Question], sections: Sequence[Section]
    ) -> None:
        """`questions` may include removed ones, whose conditions may rest on other removed ones."""
        # What is in force of a row's own condition.
        self.own: dict[Row, Condition] = {}
        # In order, for each row that somebody may not be shown.
        self.rules: dict[Row, Rule] = {}
        # For each question under a section whose condition is in force, that section.
        self.section_of: dict[Question, Section] = {}
        # By id, the questions that they rest on.
        self.sources: dict[int, Question] = {}
        rows: list[Row] = [*sections, *(each for each in questions if not each.superseded)]
        if any(row.show_if for row in rows):
            graded = [q for q in questions if survey.is_graded and q.is_scored]
            self._follow(sorted(rows, key=attrgetter("position")), graded)
            needed = source_ids(*self.own.values())
            self.sources = {pk: source for pk, source in self.sources.items() if pk in needed}

    @classmethod
    def load(cls, survey: Survey, questions: Sequence[Question]) -> Self:
        return cls(survey, questions, list(survey.sections.all()))

    @property
    def endings(self) -> list[Section]:
        return [row for row in self.own if isinstance(row, Section) and row.ends_survey]

    def is_follow_up(self, rows: Iterable[Row]) -> bool:
        """Whether a question or a grid gets no number, since it would leave a hole when hidden."""
        return all(row in self.own or row in self.section_of for row in rows)

    def _follow(self, rows: Sequence[Row], graded: Sequence[Question]) -> None:
        present: set[int] = set()
        exempt = set(graded)
        section: Section | None = None
        ended: Condition | None = None
        for row in rows:
            rests_on = self.sources if isinstance(row, Question) and row.removed else present
            own = None if row in exempt else _resting_on(row.show_if, rests_on)
            show_if, unless = own, ended
            if isinstance(row, Question):
                if section:
                    self.section_of[row] = section
                    show_if = None if row in exempt else joined("all", [self.own[section], own])
                if can_rest_on(row):
                    self.sources[row.pk] = row
                    present.update(() if row.removed else [row.pk])
            elif not row.ends_survey:
                section = row if own else None
            elif own and not divides(row, graded):
                ended = joined("any", [ended, own])
            else:
                continue
            if own:
                self.own[row] = own
            if show_if or unless:
                self.rules[row] = Rule(show_if, unless)


def divides(ending: Section, questions: Iterable[Question]) -> bool:
    """Whether some of these come before it and some after."""
    return len({question.position < ending.position for question in questions}) > 1


def _resting_on(condition: Condition | None, ids: Container[int]) -> Condition | None:
    return rewritten(condition, lambda clause: clause if clause["question"] in ids else None)


def cleaned(row: Row, condition: object) -> Condition | None:
    """The checked condition.

    It may depend on a deleted question, and applies again if that returns.
    """
    given = condition if isinstance(condition, dict) else {}
    join = join_of(given)
    listed = given[join] if join else [given]
    if not isinstance(listed, list) or not listed or (join and len(given) > 1):
        raise ValidationError({"show_if": _("Join conditions in one list, “all” or “any”.")})
    if len(listed) > MOST_CLAUSES:
        raise ValidationError({"show_if": _("At most %d conditions can be joined.") % MOST_CLAUSES})
    every = row.survey.questions(manager="with_removed").all()
    others = {other.column: other for other in every if other != row}
    return joined(join or "all", (_cleaned_clause(each, others) for each in listed))


def _cleaned_clause(clause: object, others: Mapping[str, Question]) -> Clause:
    given = clause if isinstance(clause, dict) else {}
    source = others.get(str(given.get("question")))
    if source is None or not can_rest_on(source):
        raise ValidationError({"show_if": _("A condition needs another question with options.")})
    listed = given.get("options")
    wanted = set(map(str, listed)) if isinstance(listed, list) else set()
    options = source.kind.condition_options(source) or []
    chosen = [option.id for option in options if str(option.id) in wanted]
    if not chosen or len(chosen) < len(wanted):
        message = _("Choose the answers to %(name)s that meet the condition.")
        raise ValidationError({"show_if": message % {"name": source.name}})
    return {"question": source.pk, "options": sorted(chosen)}


def hand_over(old: Question, new: Question) -> None:
    """Make the conditions that rest on `old` rest on the question that takes its place."""

    def moved(clause: Clause) -> Clause:
        return {**clause, "question": new.pk} if clause["question"] == old.pk else clause

    questions = old.survey.questions(manager="with_removed").filter(superseded=False)
    if not can_rest_on(new):  # A removed one can still be restored, to be shown to everybody.
        questions = questions.filter(removed=False)
    rows: list[Row] = [*questions, *old.survey.sections.all()]
    for dependent in rows:
        if old.pk in source_ids(dependent.show_if):
            dependent.show_if = rewritten(dependent.show_if, moved)
            dependent.save()


def in_words(
    condition: Condition, sources: Mapping[int, Question], words: Callable[[Question, str], str]
) -> str:
    """An author's condition. `words` describes a clause, from its question and its answers."""
    described = []
    for clause in clauses(condition):
        source = sources[clause["question"]]
        labels = [plain_text(o.label) for o in source.options if o.id in clause["options"]]
        described.append(words(source, " / ".join(labels)))
    return (_(", and ") if join_of(condition) == "all" else _(", or ")).join(described)
