"""Draws one page of a paper for one respondent, from pieces that are rendered once a revision."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from surveys import shuffling
from surveys.models import Question, Section
from surveys.taking.entries import Values
from surveys.taking.fields import Field
from surveys.taking.paper import Paper
from surveys.taking.stencil import Stencil

MOST_GRID_COLUMNS = 11


class Block:
    """A question, or the rows of a grid: what gets one number."""

    def __init__(self, paper: Paper, questions: Sequence[Question]) -> None:
        self.fields = [
            Field(
                question,
                graded=paper.is_graded,
                condition=paper.conditions.get(question.column),
                aliased=True,
            )
            for question in questions
        ]
        # Follow-up questions come and go, and would leave holes in the numbering.
        self.is_numbered = any(question.column not in paper.conditions for question in questions)
        self.grid = None
        if heading := questions[0].grid:
            context = {"heading": heading, "id": questions[0].pk, "columns": _columns(questions)}
            context["settings"] = questions[0].settings
            self.grid = Stencil("taking/fields/grid.html", context, "number", "rows")


class Layout:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.pages = [self._parts(page) for page in paper.pages]
        blocks = [block for page in self.pages for _heading, under in page for block in under]
        self.block_of = {field.question.pk: block for block in blocks for field in block.fields}
        self.numbers = {
            block: f"{number}."
            for number, block in enumerate((b for b in blocks if b.is_numbered), 1)
        }

    def render(
        self,
        page: int,
        values: Values,
        errors: Mapping[str, str],
        *,
        question_seed: int = 0,
        option_seed: int = 0,
    ) -> SafeString:
        paper, skipped = self.paper, self.paper.skipped(values)
        settled = self._settled(page, skipped)
        instead = self._shuffled(question_seed) if question_seed else {}

        def draw(field: Field, number: str = "") -> str:
            column = field.question.column
            error, hidden = errors.get(column, ""), column in skipped
            return field.render(values, error, number=number, seed=option_seed, hidden=hidden)

        def draw_block(block: Block) -> str:
            number = self.numbers.get(block, "") if len(paper.questions) > 1 else ""
            shown = instead.get(block, block)
            fields = [field for field in shown.fields if field.question.column not in settled]
            if fields and block.grid:
                return block.grid.fill(number=number, rows=mark_safe("".join(map(draw, fields))))
            return draw(fields[0], number) if fields else ""

        html = []
        for heading, blocks in self.pages[page - 1]:
            questions = "".join(map(draw_block, blocks))
            if heading and questions:  # One element, which hides when all of its questions do.
                html.append(f'<div class="form-part stack">{heading}{questions}</div>')
            else:
                html.append(questions if blocks else heading)
        return mark_safe("".join(html))

    def _settled(self, page: int, skipped: set[str]) -> set[str]:
        """The questions that no answer on this page could bring back."""
        settled: set[str] = set()
        for column, condition in self.paper.conditions.items():
            source = condition.question.column
            if column in skipped and (self.paper.page_of[source] < page or source in settled):
                settled.add(column)
        return settled

    def _shuffled(self, seed: int) -> dict[Block, Block]:
        """Which block this respondent sees in the place of each."""
        questions = self.paper.questions
        order = shuffling.question_orders(seed, questions, self.paper.sections)[0].tolist()
        blocks = [self.block_of[question.pk] for question in questions]
        return {block: blocks[index] for block, index in zip(blocks, order, strict=True)}

    def _parts(self, page: Sequence[Section | Question]) -> list[tuple[str, list[Block]]]:
        """Each section's heading, with the blocks under it."""
        parts: list[tuple[str, list[Block]]] = [("", [])]
        for _grid, run in groupby(page, lambda part: getattr(part, "grid_shape", ()) or id(part)):
            members = list(run)
            if questions := [part for part in members if isinstance(part, Question)]:
                parts[-1][1].append(Block(self.paper, questions))
            else:
                heading = render_to_string("taking/fields/section.html", {"section": members[0]})
                parts.append((heading.strip(), []))
        return parts


def layout_of(paper: Paper) -> Layout:
    return _layout(paper, get_language())


@lru_cache(maxsize=32)
def _layout(paper: Paper, language: str) -> Layout:
    return Layout(paper)


def _columns(rows: Sequence[Question]) -> list[str]:
    """The labels to put over a grid. Without any, its rows are drawn as ordinary questions."""
    has_other = any(option.is_other for row in rows for option in row.options)
    labels = [option.label for option in rows[0].options]
    return [] if has_other or len(labels) > MOST_GRID_COLUMNS else labels
