"""Reading the types whose answers are options."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
from django.utils.translation import gettext as _

from common.text import trimmed
from surveys.models import Question
from surveys.types.base import Answer, Key
from surveys.types.reading.base import Cells, Earned, KeyControl, Reader
from surveys.types.reading.draft import Draft
from tabular import limits
from tabular.column import Column
from tabular.errors import CellError
from tabular.options import Options
from tabular.selections import BETWEEN, selections


def option_ids(question: Question) -> dict[str, int]:
    """By `trimmed` label. A retired option has one only if no other shares its label."""
    retired_first = sorted(question.all_options, key=lambda option: not option.retired)
    return {trimmed(option.label): option.id for option in retired_first}


class OptionReader(Reader):
    """A cell names one option, by its label, its code or its letter."""

    key_control = KeyControl.PICK_ONE

    def complete(self, draft: Draft, cells: Collection[str]) -> None:
        if not (draft.options or cells):
            draft.options = list(filter(None, draft.kind.first_options))

    def count_options(self, cells: Mapping[str, int]) -> Counter[str]:
        return Counter({cell: count for cell, count in cells.items() if not cell.isspace()})

    def chosen(self, options: Options, cell: str) -> list[str]:
        return [options.one(cell)]

    def unlisted_options(self, options: Options, cell: str) -> list[str]:
        with suppress(CellError):
            self.chosen(options, cell)
            return []
        return [label for label in self.count_options({cell: 1}) if not options.find(label)]

    def kept_as_typed(self, draft: Draft, cells: Mapping[str, int]) -> Mapping[str, int]:
        if not draft.is_ungraded_scale:
            return cells
        return {cell: count for cell, count in cells.items() if not draft.may_be_missing(cell)}

    def check(self, draft: Draft) -> None:
        if not 1 <= len(draft.options) <= limits.OPTIONS:
            message = _("A choice question needs from 1 to %(limit)s options. Make it a text.")
            raise CellError(message % {"limit": limits.OPTIONS})

    def right_options(self, draft: Draft) -> list[str]:
        options = draft.options_in(draft.answer)
        return [label for cell in draft.answer for label in self.chosen(options, cell)]

    def key(self, draft: Draft, question: Question) -> Key:
        right = self._right_ids(draft, question)
        return question.kind.clean_key(
            question, {"options": right, "partial": draft.partial_credit}
        )

    def right_answers(self, draft: Draft, question: Question) -> list[Answer]:
        return self._right_ids(draft, question)

    def for_cells(self, draft: Draft, question: Question, cells: Cells) -> Callable[[str], Answer]:
        options, ids = draft.options_in(cells.distinct), option_ids(question)
        # Where answers are graded, a missing code is a blank, and so draws no penalty.
        blanks = {cell for cell in cells.declared_missing if question.is_scored or cell not in ids}
        return lambda cell: (
            None if cell in blanks or cell.isspace() else ids[trimmed(options.one(cell))]
        )

    def _right_ids(self, draft: Draft, question: Question) -> list[int]:
        ids = option_ids(question)
        return [ids[trimmed(label)] for label in self.right_options(draft)]


class SelectionReader(OptionReader):
    """A cell names any number of options. An export has a column of 0 and 1 for each."""

    key_control = KeyControl.PICK_SEVERAL
    partial_credit = False
    heading = "{}[{}]"

    def may_join(self, cells: Column) -> bool:
        return cells.counts.keys() <= {"0", "1"}

    def join(self, draft: Draft, columns: Mapping[str, Column]) -> Column:
        draft.options = list(columns)
        ticked = np.column_stack([cells.where("1".__eq__) for cells in columns.values()])
        packed = np.packbits(ticked, axis=1)
        rows = packed.view(f"V{packed.shape[1]}").ravel()
        _patterns, firsts, codes = np.unique(rows, return_index=True, return_inverse=True)
        labels = np.array([label + BETWEEN for label in columns], object)
        return Column.of(("".join(labels[ticked[row]]) for row in firsts), codes)

    def count_options(self, cells: Mapping[str, int]) -> Counter[str]:
        return Counter(option for options in selections(cells) for option in options)

    def chosen(self, options: Options, cell: str) -> list[str]:
        return options.several(cell)

    def possible_keys(self, draft: Draft, earned: Earned) -> Iterator[Draft]:
        options = draft.options_in(earned.points)
        for cell in earned.right[:1]:
            partial_credit = not earned.is_all_or_nothing
            yield replace(draft, answer=options.several(cell), partial_credit=partial_credit)

    def right_answers(self, draft: Draft, question: Question) -> list[Answer]:
        return [self._right_ids(draft, question)]

    def for_cells(self, draft: Draft, question: Question, cells: Cells) -> Callable[[str], Answer]:
        options, ids = draft.options_in(cells.distinct), option_ids(question)
        return lambda cell: sorted(ids[trimmed(label)] for label in options.several(cell)) or None
