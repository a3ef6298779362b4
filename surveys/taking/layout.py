"""Draws one page of a questionnaire for one respondent, from pieces rendered once per revision."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from surveys import shuffling
from surveys.conditions import Clause, Row, holds
from surveys.models import Question, Section
from surveys.taking.entries import Values
from surveys.taking.fields import Field, Filling
from surveys.taking.questionnaire import Questionnaire
from surveys.taking.showing import showing
from surveys.taking.stencil import Stencil
from surveys.types.aliases import as_ids
from surveys.types.form import Choice, Choices, field_name

MOST_GRID_COLUMNS = 11


class Item:
    """A question, or the rows of a grid: what gets one number."""

    def __init__(self, questionnaire: Questionnaire, questions: Sequence[Question]) -> None:
        flow = questionnaire.flow
        self.fields = [
            Field(question, graded=questionnaire.is_graded, condition=showing(flow, question))
            for question in questions
        ]
        # Follow-up questions come and go, and would leave holes in the numbering.
        self.is_numbered = any(q not in flow.own and q not in flow.section_of for q in questions)
        self.grid = None
        if heading := questions[0].grid:
            context = {"heading": heading, "id": questions[0].pk, **_columns(self.fields)}
            context["settings"] = questions[0].settings
            self.grid = Stencil("surveys/taking/fields/grid.html", context, "number", "rows")


class Layout:
    def __init__(self, questionnaire: Questionnaire) -> None:
        self.questionnaire = questionnaire
        self.pages = [self._parts(page) for page in questionnaire.pages]
        items = [item for page in self.pages for _section, under in page for item in under]
        self.headings = {
            section: self._heading(section, stands_alone=not under)
            for page in self.pages
            for section, under in page
            if section
        }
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
        questionnaire, hidden = self.questionnaire, self.questionnaire.hidden(filling.values)
        if ending := self._ending_before(page, filling.values):
            return self.headings[ending].fill(hidden="")
        settled = self._settled(page, hidden, filling.values)
        instead = self._shuffled(question_seed) if question_seed else {}

        def draw(field: Field, number: str = "") -> str:
            error = errors.get(field.question.column, "")
            return field.render(filling, error, number=number, hidden=field.question in hidden)

        def draw_heading(section: Section | None, *, stands_alone: bool) -> str:
            if not section or (stands_alone and section in settled):
                return ""
            is_hidden = stands_alone and section in hidden
            return self.headings[section].fill(hidden=" data-skipped" if is_hidden else "")

        def draw_item(item: Item) -> str:
            number = self.numbers.get(item, "") if len(questionnaire.questions) > 1 else ""
            shown = instead.get(item, item)
            fields = [field for field in shown.fields if field.question not in settled]
            if fields and item.grid:
                return item.grid.fill(number=number, rows=mark_safe("".join(map(draw, fields))))
            return draw(fields[0], number) if fields else ""

        html = []
        for section, items in self.pages[page - 1]:
            heading = draw_heading(section, stands_alone=not items)
            questions = "".join(map(draw_item, items))
            if heading and questions:  # One element, which hides when all of its questions do.
                html.append(f'<div class="form-part stack">{heading}{questions}</div>')
            else:
                html.append(questions if items else heading)
        return mark_safe("".join(html))

    def left_out(self, page: int, values: Values) -> set[Row]:
        """The rows that this page does not even hold out of sight."""
        hidden = self.questionnaire.hidden(values)
        return hidden if self._ending_before(page, values) else self._settled(page, hidden, values)

    def _ending_before(self, page: int, values: Values) -> Section | None:
        ending, rows = self.questionnaire.ending(values), self.questionnaire.pages[page - 1]
        return ending if ending and ending.position < rows[0].position else None

    def _settled(self, page: int, hidden: set[Row], values: Values) -> set[Row]:
        """The hidden rows that no answer on this page could make visible again."""
        flow, page_of = self.questionnaire.flow, self.questionnaire.page_of
        settled: set[Row] = set()

        def could_be_met(clause: Clause) -> bool:
            source = flow.sources[clause["question"]]
            if page_of.get(source.column, 0) >= page:
                return source not in settled
            chosen = as_ids(source, values.get(field_name(source), []))
            return source not in hidden and any(str(id) in chosen for id in clause["options"])

        for row, rule in flow.rules.items():
            if row in hidden and rule.show_if and not holds(rule.show_if, could_be_met):
                settled.add(row)
        return settled

    def _heading(self, section: Section, *, stands_alone: bool) -> Stencil:
        name = "ending" if section.ends_survey else "section"
        condition = showing(self.questionnaire.flow, section)
        context = {"section": section, "condition": condition, "stands_alone": stands_alone}
        context["is_graded"] = self.questionnaire.is_graded
        return Stencil(f"surveys/taking/fields/{name}.html", context, "hidden")

    def _shuffled(self, seed: int) -> dict[Item, Item]:
        """Which item this respondent sees in the place of each."""
        questions = self.questionnaire.questions
        order = shuffling.question_orders(seed, questions, self.questionnaire.sections)[0].tolist()
        items = [self.item_of[question.pk] for question in questions]
        return {item: items[index] for item, index in zip(items, order, strict=True)}

    def _parts(self, page: Sequence[Row]) -> list[tuple[Section | None, list[Item]]]:
        """Each section, with the items under it. An ending has none."""
        parts: list[tuple[Section | None, list[Item]]] = [(None, [])]
        for _grid, run in groupby(page, lambda part: getattr(part, "grid_shape", ()) or id(part)):
            first, *others = run
            if isinstance(first, Question):
                questions = [first, *(part for part in others if isinstance(part, Question))]
                parts[-1][1].append(Item(self.questionnaire, questions))
            elif not first.ends_survey:
                parts.append((first, []))
            elif first in self.questionnaire.endings:
                parts += [(first, []), (None, [])]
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
