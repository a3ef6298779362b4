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
from surveys.taking.fields import Field, Filling, option_orders
from surveys.taking.questionnaire import Questionnaire
from surveys.taking.showing import showing
from surveys.taking.stencil import Stencil
from surveys.types.aliases import as_ids
from surveys.types.form import Choice, Choices, field_name
from surveys.types.naming import other_questions
from surveys.versions import Version

MOST_GRID_COLUMNS = 11


class Item:
    """A question, or the rows of a grid: what gets one number."""

    def __init__(self, questionnaire: Questionnaire, questions: Sequence[Question]) -> None:
        flow = questionnaire.flow
        self.fields = [
            Field(question, graded=questionnaire.is_graded, condition=showing(flow, question))
            for question in questions
        ]
        self.is_numbered = not flow.is_follow_up(questions)
        self.grid = None
        if heading := questions[0].grid:
            context = {"heading": heading, "id": questions[0].pk, **_columns(self.fields)}
            context["settings"] = questions[0].settings
            self.grid = Stencil("surveys/taking/fields/grid.html", context, "number", "rows")


# Each section of a page, with the items under it.
Parts = list[tuple[Section | None, list[Item]]]


class Layout:
    """Of a whole questionnaire. Its methods take that, or one that was `narrowed` from it."""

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
        self.numbers = _numbers(self.pages)
        self._option_orders: dict[int, dict[str, list[int]]] = {}

    def render(
        self,
        questionnaire: Questionnaire,
        page: int,
        filling: Filling,
        errors: Mapping[str, str],
        *,
        question_seed: int = 0,
    ) -> SafeString:
        hidden = questionnaire.hidden(filling.values)
        if ending := _ending_before(questionnaire, page, filling.values):
            return self.headings[ending].fill(hidden="")
        settled = _settled(questionnaire, page, hidden, filling.values)
        pages, numbers = self.pages, self.numbers
        if question_seed or questionnaire is not self.questionnaire:
            pages = self._pages_for(questionnaire, question_seed)
            numbers = _numbers(pages, questionnaire.version)

        def draw(field: Field, number: str = "") -> str:
            error = errors.get(field.question.column, "")
            return field.render(filling, error, number=number, hidden=field.question in hidden)

        def draw_heading(section: Section | None, *, stands_alone: bool) -> str:
            if not section or (stands_alone and section in settled):
                return ""
            is_hidden = stands_alone and section in hidden
            return self.headings[section].fill(hidden=" data-skipped" if is_hidden else "")

        def draw_item(item: Item) -> str:
            number = numbers.get(item, "") if len(questionnaire.questions) > 1 else ""
            given = (each for each in item.fields if each.question.column in questionnaire.page_of)
            fields = [field for field in given if field.question not in settled]
            if fields and item.grid:
                return item.grid.fill(number=number, rows=mark_safe("".join(map(draw, fields))))
            return draw(fields[0], number) if fields else ""

        html = []
        for section, items in pages[page - 1]:
            heading = draw_heading(section, stands_alone=not items)
            questions = "".join(map(draw_item, items))
            if heading and questions:  # One element, which hides when all of its questions do.
                html.append(f'<div class="form-part stack">{heading}{questions}</div>')
            else:
                html.append(questions if items else heading)
        return mark_safe("".join(html))

    def option_orders(self, version: Version | None) -> dict[str, list[int]]:
        """For a `Filling`."""
        if version is None:
            return {}
        if version.id not in self._option_orders:
            self._option_orders[version.id] = option_orders(version, self.questionnaire.questions)
        return self._option_orders[version.id]

    def _heading(self, section: Section, *, stands_alone: bool) -> Stencil:
        name = "ending" if section.ends_survey else "section"
        condition = showing(self.questionnaire.flow, section)
        context = {"section": section, "condition": condition, "stands_alone": stands_alone}
        context["is_graded"] = self.questionnaire.is_graded
        return Stencil(f"surveys/taking/fields/{name}.html", context, "hidden")

    def _pages_for(self, own: Questionnaire, seed: int) -> list[Parts]:
        """One respondent's: in their order, and without what they were not given."""
        instead = self._shuffled(seed) if seed else self._in_order_of(own.version)
        pages = []
        for place in own.places_in_whole:
            parts: Parts = []
            for section, items in self.pages[place]:
                moved = (instead.get(item, item) for item in items)
                given = [
                    i for i in moved if any(f.question.column in own.page_of for f in i.fields)
                ]
                if given or not items:
                    parts.append((section, given))
            pages.append(parts)
        return pages

    def _shuffled(self, seed: int) -> dict[Item, Item]:
        """Which item this respondent sees in the place of each."""
        questions = self.questionnaire.questions
        order = shuffling.question_orders(seed, questions, self.questionnaire.sections)[0].tolist()
        items = [self.item_of[question.pk] for question in questions]
        return {item: items[index] for item, index in zip(items, order, strict=True)}

    def _in_order_of(self, version: Version | None) -> dict[Item, Item]:
        """As `_shuffled`."""
        ids = [question.pk for question in version.questions] if version else []
        shown = dict.fromkeys(self.item_of[pk] for pk in ids if pk in self.item_of)
        places = dict.fromkeys(item for item in self.item_of.values() if item in shown)
        return dict(zip(places, shown, strict=True))

    def _parts(self, page: Sequence[Row]) -> Parts:
        """An ending has no items."""
        parts: Parts = [(None, [])]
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
    return _layout(questionnaire.whole, get_language())


@lru_cache(maxsize=32)
def _layout(questionnaire: Questionnaire, language: str) -> Layout:
    return Layout(questionnaire)


def left_out(questionnaire: Questionnaire, page: int, values: Values) -> set[Row]:
    """The rows that this page does not even hold out of sight."""
    hidden = questionnaire.hidden(values)
    return (
        hidden
        if _ending_before(questionnaire, page, values)
        else _settled(questionnaire, page, hidden, values)
    )


def _ending_before(questionnaire: Questionnaire, page: int, values: Values) -> Section | None:
    ending, rows = questionnaire.ending(values), questionnaire.pages[page - 1]
    return ending if ending and ending.position < rows[0].position else None


def _settled(questionnaire: Questionnaire, page: int, hidden: set[Row], values: Values) -> set[Row]:
    """The hidden rows that no answer on this page could make visible again."""
    flow, page_of = questionnaire.flow, questionnaire.page_of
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


def _numbers(pages: Sequence[Parts], version: Version | None = None) -> dict[Item, str]:
    items = [item for page in pages for _section, under in page for item in under]
    if version:  # As on its key and its paper.
        items = [item for item in items if other_questions([item.fields[0].question])]
    return {item: f"{n}." for n, item in enumerate((i for i in items if i.is_numbered), 1)}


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
