"""Draws one page of a questionnaire for one respondent, from pieces rendered once per revision."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from surveys import shuffling
from surveys.models import Question, Section
from surveys.taking.fields import Field, Filling
from surveys.taking.questionnaire import Questionnaire
from surveys.taking.stencil import Stencil
from surveys.types.form import Choice, Choices

MOST_GRID_COLUMNS = 11


class Item:
    """A question, or the rows of a grid: what gets one number."""

    def __init__(self, questionnaire: Questionnaire, questions: Sequence[Question]) -> None:
        self.fields = [
            Field(
                question,
                graded=questionnaire.is_graded,
                condition=questionnaire.conditions.get(question.column),
            )
            for question in questions
        ]
        # Follow-up questions come and go, and would leave holes in the numbering.
        self.is_numbered = any(
            question.column not in questionnaire.conditions for question in questions
        )
        self.grid = None
        if heading := questions[0].grid:
            context = {"heading": heading, "id": questions[0].pk, **_columns(self.fields)}
            context["settings"] = questions[0].settings
            self.grid = Stencil("surveys/taking/fields/grid.html", context, "number", "rows")


class Layout:
    def __init__(self, questionnaire: Questionnaire) -> None:
        self.questionnaire = questionnaire
        self.pages = [self._parts(page) for page in questionnaire.pages]
        items = [item for page in self.pages for _heading, under in page for item in under]
        self.item_of = {field.question.pk: item for item in items for field in item.fields}
        self.numbers = {
            item: f"{number}." for number, item in enumerate((b for b in items if b.is_numbered), 1)
        }

    def render(
        self,
        page: int,
        filling: Filling,
        errors: Mapping[str, str],
        *,
        question_seed: int = 0,
    ) -> SafeString:
        questionnaire, skipped = self.questionnaire, self.questionnaire.skipped(filling.values)
        settled = self._settled(page, skipped)
        instead = self._shuffled(question_seed) if question_seed else {}

        def draw(field: Field, number: str = "") -> str:
            column = field.question.column
            error, hidden = errors.get(column, ""), column in skipped
            return field.render(filling, error, number=number, hidden=hidden)

        def draw_item(item: Item) -> str:
            number = self.numbers.get(item, "") if len(questionnaire.questions) > 1 else ""
            shown = instead.get(item, item)
            fields = [field for field in shown.fields if field.question.column not in settled]
            if fields and item.grid:
                return item.grid.fill(number=number, rows=mark_safe("".join(map(draw, fields))))
            return draw(fields[0], number) if fields else ""

        html = []
        for heading, items in self.pages[page - 1]:
            questions = "".join(map(draw_item, items))
            if heading and questions:  # One element, which hides when all of its questions do.
                html.append(f'<div class="form-part stack">{heading}{questions}</div>')
            else:
                html.append(questions if items else heading)
        return mark_safe("".join(html))

    def _settled(self, page: int, skipped: set[str]) -> set[str]:
        """The skipped questions that no answer on this page could make visible again."""
        settled: set[str] = set()
        for column, condition in self.questionnaire.conditions.items():
            source = condition.question.column
            if column in skipped and (
                self.questionnaire.page_of[source] < page or source in settled
            ):
                settled.add(column)
        return settled

    def _shuffled(self, seed: int) -> dict[Item, Item]:
        """Which item this respondent sees in the place of each."""
        questions = self.questionnaire.questions
        order = shuffling.question_orders(seed, questions, self.questionnaire.sections)[0].tolist()
        items = [self.item_of[question.pk] for question in questions]
        return {item: items[index] for item, index in zip(items, order, strict=True)}

    def _parts(self, page: Sequence[Section | Question]) -> list[tuple[str, list[Item]]]:
        """Each section's heading, with the items under it."""
        parts: list[tuple[str, list[Item]]] = [("", [])]
        for _grid, run in groupby(page, lambda part: getattr(part, "grid_shape", ()) or id(part)):
            members = list(run)
            if questions := [part for part in members if isinstance(part, Question)]:
                parts[-1][1].append(Item(self.questionnaire, questions))
            else:
                heading = render_to_string(
                    "surveys/taking/fields/section.html", {"section": members[0]}
                )
                parts.append((heading.strip(), []))
        return parts


def layout_of(questionnaire: Questionnaire) -> Layout:
    return _layout(questionnaire, get_language())


@lru_cache(maxsize=32)
def _layout(questionnaire: Questionnaire, language: str) -> Layout:
    return Layout(questionnaire)


def _columns(rows: Sequence[Field]) -> dict[str, Sequence[Choice]]:
    """The labels to put over a grid. Without any, its rows are drawn as ordinary questions."""
    first = rows[0]
    has_other = any(option.is_other for row in rows for option in row.question.options)
    line_up = len({tuple(each.label for each in _choices(row, "off_scale")) for row in rows}) == 1
    if has_other or not line_up or len(first.question.options) > MOST_GRID_COLUMNS:
        return {}
    return {"columns": _choices(first, "options"), "off_scale": _choices(first, "off_scale")}


def _choices(field: Field, name: str) -> Sequence[Choice]:
    gap = field.piece.gaps.get(name)
    return gap.choices if isinstance(gap, Choices) else ()
