"""A column of the dataset, kept in the smallest form that holds it exactly."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from surveys.models import Question
from surveys.types.base import Measure, Variable
from tabular import codebook


@dataclass(frozen=True)
class Column:
    """`values` is an Arrow array of numbers, texts, days or moments, null for a blank."""

    header: str
    label: str
    values: pa.Array
    measure: Measure = Measure.NOMINAL
    value_labels: Mapping[int, str] = field(default_factory=dict)  # In option order.
    question: Question | None = None  # If it holds that question's answers.
    missing: Sequence[int] = ()  # The codes of options such as "Not applicable".
    is_tick: bool = False
    scale_rule: codebook.ScaleRule | None = None  # If it holds a named scale's scores.

    @classmethod
    def of(cls, variable: Variable, question: Question | None = None) -> Column:
        values = variable.values
        values = narrowed(values) if isinstance(values, np.ndarray) else values
        described = variable.measure, variable.value_labels, question
        return cls(variable.name, variable.label, values, *described, is_tick=variable.is_tick)

    @property
    def name(self) -> str:
        """The header without its detail in brackets. A name that was typed is kept whole."""
        is_detailed = not (self.question or self.scale_rule) and self.header.endswith(")")
        return self.header.rpartition(" (")[0] if is_detailed else self.header

    def cells(self, labelled: bool) -> pa.Array:
        """Labels that are all whole numbers stay numbers; others come dictionary-encoded."""
        if not (labelled and self.value_labels):
            return self.values
        places = pc.index_in(self.values.cast(pa.int32()), pa.array(self.value_labels, pa.int32()))
        labels = list(self.value_labels.values())
        if all(map(_is_whole_number, labels)):
            return narrowed(np.array(labels, float)).take(places)
        places = places.cast(pa.int8() if len(labels) < 128 else pa.int16())
        return pa.DictionaryArray.from_arrays(places, labels)

    def cells_for(self, codes: Iterable[int], labelled: bool) -> pa.Array:
        """What `cells` holds for these options."""
        return replace(self, values=pa.array(codes, pa.int64())).cells(labelled)

    def with_missing_apart(self, labelled: bool) -> list[Column]:
        """For a spreadsheet, which would average any number: the column with those cells empty,
        and one that names the missing option chosen.
        """
        if not self.missing or pa.types.is_dictionary(self.cells_for((), labelled).type):
            return [self]
        places = pc.index_in(self.values.cast(pa.int64()), pa.array(self.missing, pa.int64()))
        labels = pa.array([self.value_labels[code] for code in self.missing])
        return [
            replace(self, values=pc.if_else(places.is_valid(), None, self.values)),
            Column(codebook.MISSING.format(self.header), self.label, labels.take(places)),
        ]

    def description(self, labelled: bool) -> codebook.Description:
        if self.scale_rule:
            return self.scale_rule.description(self.header, self.label, self.measure.value)
        cells = codebook.LABELS if labelled else codebook.CODES
        kind = self.question.type if self.question else ""
        if self.value_labels and self.question and self.question.order_is_guessed:
            kind += codebook.ORDER_GUESSED
        return codebook.Description(
            self.header,
            self.label,
            kind,
            self.measure.value,
            cells if self.value_labels else "",
            list(self.value_labels.items()),
            [self.value_labels[code] for code in self.missing],
        )


def narrowed(numbers: np.ndarray) -> pa.Array:
    """Most columns hold small whole numbers, which take an eighth of the memory as bytes."""
    blank = np.isnan(numbers)
    with np.errstate(invalid="ignore"):
        small = numbers.astype(np.int8)
    fits = ((small == numbers) | blank).all()
    values = small if fits else numbers.astype(np.float64)
    return pa.array(values, mask=blank if blank.any() else None)


def joined(pieces: list[pa.Array]) -> pa.Array:
    """One array from those that `narrowed` gave."""
    if len({piece.type for piece in pieces}) > 1:
        pieces = [piece.cast(pa.float64()) for piece in pieces]
    return pa.concat_arrays(pieces)


def _is_whole_number(label: str) -> bool:
    """Not 007 or +1, which would lose their spelling."""
    return len(label) < 10 and label.removeprefix("-").isdecimal() and str(int(label)) == label
