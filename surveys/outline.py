"""A survey as its author arranges it: sections, questions and grids, in order."""

from dataclasses import dataclass, field
from operator import attrgetter

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from surveys import questions
from surveys.models import Question, ScoreChange, Section, Survey

Row = Question | Section


@dataclass
class Item:
    """A section, one question, or the questions that are the rows of a grid."""

    section: Section | None = None
    questions: list[Question] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        return [self.section] if self.section else [*self.questions]

    @property
    def key(self) -> str:
        return key_of(self.rows[0])

    @property
    def kind(self) -> str:
        return "section" if self.section else "grid" if self.questions[0].grid else "question"

    @property
    def version(self) -> str:
        """Differs after any edit to it."""
        return " ".join(f"{row.pk}.{row.version}" for row in self.rows)


@dataclass(frozen=True)
class Stored:
    """An item's rows, and the proposal that holds them if they wait for a preview."""

    rows: list[Row]
    proposal: ScoreChange | None = None


def key_of(row: Row) -> str:
    return f"{'s' if isinstance(row, Section) else 'q'}{row.pk}"


class Outline:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        stored = list(
            survey.questions(manager="with_removed").exclude(removed=True, superseded=True)
        )
        # Removed questions too: they keep their places.
        self.rows: list[Row] = sorted([*survey.sections.all(), *stored], key=attrgetter("position"))
        self.questions = [question for question in stored if not question.removed]
        self.deleted = [q for q in stored if q.removed]
        self.items: list[Item] = []
        for row in self.rows:
            if isinstance(row, Section):
                self.items.append(Item(section=row))
            elif row.removed:
                continue
            elif self.items and _continues_grid(self.items[-1], row):
                self.items[-1].questions.append(row)
            else:
                self.items.append(Item(questions=[row]))

    def find(self, key: str) -> Item | None:
        """The item that holds the row with this key."""
        return next((item for item in self.items if key in map(key_of, item.rows)), None)

    def before(self, item: Item) -> Item | None:
        place = self.items.index(item)
        return self.items[place - 1] if place else None


def place(survey: Survey, rows: list[Row], after: str) -> None:
    """Put `rows`, in this order, after the item that holds the key `after`. Part of an edit.

    An empty key stands for the top, and one that is no longer there for the end.
    """
    outline = Outline(survey)
    moving = {key_of(row): order for order, row in enumerate(rows)}
    moved = [row for row in outline.rows if key_of(row) in moving]
    moved.sort(key=lambda row: moving[key_of(row)])
    staying = [row for row in outline.rows if key_of(row) not in moving]
    at = len(staying) if after else 0
    if anchor := outline.find(after):
        ends = [row for row in anchor.rows if key_of(row) not in moving]
        if not ends:
            return
        at = staying.index(ends[-1]) + 1
    _renumber([*staying[:at], *moved, *staying[at:]])


def duplicated(survey: Survey, item: Item, user: User) -> Stored:
    """Put a copy right after `item`."""
    rows: list[Row] = []
    with survey.editing(user) as edit:
        if item.section:
            rows.append(section := Section(**item.section.field_values()))
            section.save()
        for question in item.questions:
            fields = questions.as_fields(question)
            if question.grid:  # Under the same heading, the copy would merge with the original.
                fields["grid"] = _("%(heading)s (copy)") % {"heading": question.grid[:450]}
            rows.append(questions.add(survey, user, **fields).question)
        place(survey, rows, after=item.key)
    return Stored(rows, edit.proposal)


def _continues_grid(item: Item, question: Question) -> bool:
    shapes = [row.grid_shape for row in item.questions[:1]]
    return bool(question.grid) and shapes == [question.grid_shape]


def _renumber(rows: list[Row]) -> None:
    """Removed questions are numbered too, so that each comes back where it stood."""
    changed = [row for position, row in enumerate(rows, 1) if row.position != position]
    for position, row in enumerate(rows, 1):
        row.position = position
    moved = [row for row in changed if isinstance(row, Question)]
    Question.with_removed.bulk_update(moved, ["position"])
    Section.objects.bulk_update([row for row in changed if isinstance(row, Section)], ["position"])
