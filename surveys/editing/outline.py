"""A survey as its author arranges it: sections, questions and grids, in order."""

from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from django.contrib.auth.models import User

from surveys.conditions import Row as Row
from surveys.editing import questions
from surveys.editing.context import editing
from surveys.editing.design import Design
from surveys.models import Question, ScoreChange, Section, Survey


@dataclass
class Item:
    """A section, one question, or the questions that are the rows of a grid.

    `span` also has a grid's deleted rows, which move and change with it so that they can return.
    """

    span: list[Row]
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
    design: Design | None = None


def key_of(row: Row) -> str:
    return f"{'s' if isinstance(row, Section) else 'q'}{row.pk}"


class Outline:
    def __init__(self, survey: Survey, design: Design | None = None) -> None:
        self.survey = survey
        design = design or Design.load(survey.pk)
        stored = [q for q in design.questions.values() if not (q.removed and q.superseded)]
        # Removed questions too: they keep their places.
        self.rows: list[Row] = sorted(
            [*design.sections.values(), *stored], key=attrgetter("position")
        )
        self.questions = [question for question in stored if not question.removed]
        self.sections = list(design.sections.values())
        self.deleted = [question for question in stored if question.removed]
        self.items: list[Item] = []
        for _shape, run in groupby(self.rows, _shape_of):
            self._add(list(run))

    def find(self, key: str) -> Item | None:
        """The item that holds the row with this key."""
        return next((item for item in self.items if key in map(key_of, item.rows)), None)

    def _add(self, run: list[Row]) -> None:
        if isinstance(run[0], Section):
            self.items.append(Item(run, section=run[0]))
        elif asked := [row for row in run if isinstance(row, Question) and not row.removed]:
            last = self.items[-1] if self.items else None
            # Only deleted questions lie between, and respondents see one grid.
            if last and _shape_of(last.rows[0]) == _shape_of(asked[0]):
                last.span += run
                last.questions += asked
            else:
                self.items.append(Item(run, questions=asked))


def place(survey: Survey, rows: list[Row], after: str) -> None:
    """Put `rows`, in this order, after the item that holds the key `after`. Part of an edit.

    An empty key stands for the top, and one that is no longer there for the end.
    """
    outline = Outline(survey)
    staying = _without(outline.rows, rows)
    at = len(staying) if after else 0
    if anchor := outline.find(after):
        if not (ends := _without(anchor.span, rows)):
            return
        at = staying.index(ends[-1]) + 1
    _insert(outline, rows, at)


def gather(survey: Survey, rows: list[Row]) -> None:
    """Put `rows` together, in this order, where the earliest of them stands. Part of an edit."""
    outline = Outline(survey)
    _insert(outline, rows, min(map(outline.rows.index, rows)))


def duplicated(survey: Survey, item: Item, user: User) -> Stored:
    """Put a copy right after `item`."""
    rows: list[Row] = []
    with editing(survey, user) as edit:
        if item.section:
            rows.append(Section.objects.create(**item.section.field_values()))
        grid_number = next_grid_number(survey) if item.kind == "grid" else 0
        rows += [questions.add_copy(each, grid_number=grid_number) for each in item.questions]
        place(survey, rows, after=item.key)
    return Stored(rows, edit.proposal, edit.design)


def next_grid_number(survey: Survey) -> int:
    numbers = Question.with_removed.filter(survey=survey).values_list("grid_number", flat=True)
    return max(numbers, default=0) + 1


def _shape_of(row: Row) -> object:
    """Equal for the rows of one grid, and for no others."""
    return (isinstance(row, Question) and row.grid_shape) or key_of(row)


def _without(rows: list[Row], left_out: list[Row]) -> list[Row]:
    leaving = set(left_out)
    return [row for row in rows if row not in leaving]


def _insert(outline: Outline, rows: list[Row], at: int) -> None:
    """Removed questions are numbered too, so that each comes back where it stood."""
    staying, stored = _without(outline.rows, rows), {row: row for row in outline.rows}
    ordered = [*staying[:at], *(stored[row] for row in rows), *staying[at:]]
    changed = [row for position, row in enumerate(ordered, 1) if row.position != position]
    for position, row in enumerate(ordered, 1):
        row.position = position
    moved = [row for row in changed if isinstance(row, Question)]
    Question.with_removed.bulk_update(moved, ["position"])
    Section.objects.bulk_update([row for row in changed if isinstance(row, Section)], ["position"])
