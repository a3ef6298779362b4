"""The forms that a column of answers takes: in Arrow when kept, in NumPy when used."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
# Shares of the points, or simply who is right where nothing lies between.
Credit = NDArray[np.bool_ | np.float64]
# A byte each where all are small whole numbers. Widen them before subtracting or multiplying.
Points = NDArray[np.int8 | np.float64]
Column = Any  # What a storage's `decode` returns.


@dataclass(frozen=True)
class Storage:
    arrow_type: pa.DataType
    decode: Callable[[pa.ChunkedArray, int], Column]
    answered: Callable[[Column], Mask]
    # Prose is kept apart and read on request; the compact column says only who wrote any.
    is_prose: bool = False
    # Work that is done once for a snapshot, to spare every `decode` of it.
    pack: Callable[[pa.ChunkedArray], pa.ChunkedArray] = lambda column: column


@cache  # Making one takes longer than filling a class's column with it.
def _zero(arrow_type: pa.DataType) -> pa.Scalar:
    return pa.scalar(0, arrow_type)


def _zero_for_blank(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.coalesce(ids, _zero(ids.type)) if ids.null_count else ids


def _nan_for_blank(values: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.coalesce(values, np.nan) if values.null_count else values


def _packed_ids(ids: pa.ChunkedArray) -> pa.ChunkedArray:
    ids = _zero_for_blank(ids)
    try:
        return ids.cast(pa.int8())
    except pa.ArrowInvalid:
        return ids


def _ticks(column: pa.ChunkedArray, width: int) -> Mask:
    lists = column.combine_chunks()
    rows, ids = pc.list_parent_indices(lists).to_numpy(), pc.list_flatten(lists).to_numpy()
    by_option = np.zeros((max(width, int(ids.max(initial=0)) + 1), len(lists)), bool)
    # One index is three times as fast as two.
    by_option.ravel()[np.multiply(ids, len(lists), dtype=np.intp) + rows] = True
    return by_option.T


def _by_part(lists: pa.Array, values: NDArray[Any], width: int) -> NDArray[Any]:
    """`values`, one for each entry of the lists, in the column of the entry's part."""
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    longest = int(lengths.max(initial=0))
    matrix = np.zeros((len(lists), max(width, longest + 1)), values.dtype, order="F")
    matrix[:, 1 : longest + 1][np.arange(longest) < lengths[:, None]] = values
    return matrix


def _part_numbers(column: pa.ChunkedArray, width: int) -> NDArray[np.int16]:
    lists = column.combine_chunks()
    return _by_part(lists, pc.list_flatten(lists).fill_null(0).to_numpy(), width)


def _part_texts(column: pa.ChunkedArray, width: int) -> list[pa.Array]:
    lists = column.combine_chunks()
    texts = pc.list_flatten(lists)
    is_given = np.asarray(pc.not_equal(texts, "").fill_null(False))
    places = _by_part(lists, np.arange(1, len(texts) + 1) * is_given, width)
    return [texts.take(pa.array(part - 1, mask=part == 0)) for part in places.T]


# Option ids as int16, 0 for a blank. Snapshots keep them as bytes where they fit.
CHOICE = Storage(
    pa.int16(),
    lambda ids, _: _zero_for_blank(ids).to_numpy().astype(np.int16, copy=False),
    lambda ids: ids != 0,
    pack=_packed_ids,
)
# A boolean matrix with a row per response and a column per option id.
CHOICES = Storage(pa.list_(pa.int16()), _ticks, lambda ticks: ticks.any(axis=1))
# float64, NaN for a blank.
NUMBER = Storage(
    pa.float64(),
    lambda values, _: _nan_for_blank(values).to_numpy(),
    np.isfinite,
    pack=_nan_for_blank,
)
# An Arrow string array, null for a blank.
TEXT = Storage(
    pa.string(),
    lambda texts, _: texts.combine_chunks(),
    lambda texts: texts.is_valid().to_numpy(zero_copy_only=False),
)
# True where something was written.
PROSE = Storage(
    pa.string(), lambda written, _: written.fill_null(False).to_numpy(), np.asarray, is_prose=True
)
# An int16 matrix with a row per response and a column per part id, 0 for a part left out.
PARTS = Storage(pa.list_(pa.int16()), _part_numbers, lambda values: values.any(axis=1))
# A list with a `TEXT` column for each part id.
PART_TEXTS = Storage(
    pa.list_(pa.string()),
    _part_texts,
    lambda parts: np.logical_or.reduce([TEXT.answered(texts) for texts in parts]),
)
