"""Fingerprints of a file's cells, by which the same responses are known when they come again."""

import hashlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tabular.column import Column


def in_any_order(columns: list[Column]) -> str:
    """The same however the rows are sorted, and the columns arranged or headed."""
    rows = np.zeros(len(columns[0]) if columns else 0, np.uint64)
    for column in columns:
        order = pc.sort_indices(pa.array(column.values, pa.large_string())).to_numpy()
        counts = np.bincount(column.codes, minlength=len(order)).astype("<i8")[order]
        text = "\0".join([column.values[at] for at in order.tolist()]).encode()
        seed = int.from_bytes(hashlib.sha256(text + counts.tobytes()).digest())
        # A number for each value, which depends only on what the column holds.
        numbers = np.empty(len(order), np.uint64)
        numbers[order] = np.random.PCG64(seed).random_raw(len(order))
        rows += numbers[column.codes]
    return hashlib.sha256(np.sort(rows).astype("<u8").tobytes()).hexdigest()


def in_row_order(columns: list[Column]) -> str:
    """The fingerprint that release 0.1.0 stored with its imports."""
    digests = [
        hashlib.sha256("\0".join(column.values).encode() + column.codes.tobytes()).digest()
        for column in columns
    ]
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()
