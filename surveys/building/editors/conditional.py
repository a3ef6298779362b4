"""The part of an editor that says when a question or a section is shown."""

from dataclasses import dataclass
from functools import cached_property

from surveys import conditions
from surveys.building.editors.base import Editor, error_slot
from surveys.conditions import Condition
from surveys.models import Option, Question
from surveys.types.form import Values, last


@dataclass(frozen=True)
class ClauseRow:
    """`name` is that of its tick boxes. The last row has no source, and adds a clause."""

    source: Question | None = None
    name: str = ""
    options: tuple[tuple[Option, bool], ...] = ()


class ConditionalEditor(Editor):
    show_if = error_slot()

    @cached_property
    def sources(self) -> list[Question]:
        """The questions that its condition could depend on, always including the current ones."""
        own = self.item.rows[0] if self.item else None
        current = set(map(str, conditions.source_ids(own.show_if if own else None)))
        current.update(source for source, _ticks in self._typed)
        return [
            other
            for other in self.outline.rows
            if isinstance(other, Question)
            and conditions.can_rest_on(other)
            and (
                other.column in current
                or not (other.removed or (own and other.position >= own.position))
            )
        ]

    @cached_property
    def clause_rows(self) -> list[ClauseRow]:
        """A removed option is listed only if it is ticked."""
        by_column = {source.column: source for source in self.sources}
        rows: list[ClauseRow] = []
        for column, ticks in self._typed:
            if source := by_column.get(column):
                every = ((option, str(option.id) in ticks) for option in source.all_options)
                listed = tuple(
                    (option, tick) for option, tick in every if tick or not option.retired
                )
                rows.append(ClauseRow(source, _ticks_name(column, len(rows)), listed))
        return rows if len(rows) >= conditions.MOST_CLAUSES else [*rows, ClauseRow()]

    @property
    def join(self) -> str:
        return "any" if last(self.values, "show_if-join") == "any" else "all"

    @property
    def condition(self) -> Condition | None:
        """As it was typed, and still to be checked."""
        clauses = ({"question": source, "options": ticks} for source, ticks in self._typed)
        return conditions.joined(self.join, clauses)

    @property
    def _typed(self) -> list[tuple[str, list[str]]]:
        sources = enumerate(self.values.get("show_if", []))
        return [(pk, self.values.get(_ticks_name(pk, place), [])) for place, pk in sources if pk]


def condition_values(condition: Condition | None) -> Values:
    if not condition:
        return {}
    values = {"show_if": [], "show_if-join": [conditions.join_of(condition) or "all"]}
    for place, clause in enumerate(conditions.clauses(condition)):
        values["show_if"].append(source := str(clause["question"]))
        values[_ticks_name(source, place)] = list(map(str, clause["options"]))
    return values


def _ticks_name(source: str, place: int) -> str:
    """Named after their question, so that choosing another starts with none ticked."""
    return f"show_if-{source}-{place}" if place else f"show_if-{source}"
