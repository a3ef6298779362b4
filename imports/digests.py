"""Fingerprints of a file's cells, by which the same responses are known when they come again."""

import hashlib

import numpy as np

from tabular.column import Column, Indices

VALUES_AT_ONCE = 100


def in_any_order(columns: list[Column]) -> str:
    """The same however the rows are sorted, and the columns arranged or headed."""
    rows = np.zeros(len(columns[0]) if columns else 0, np.uint64)
    for column in columns:
        order = sorted(range(len(column.values)), key=column.values.__getitem__)
        counts = np.bincount(column.codes, minlength=len(order)).astype("<i8")[order]
        seed = int.from_bytes(_digest([column.values[at] for at in order], counts))
        # A number for each value, which depends only on what the column holds.
        numbers = np.empty(len(order), np.uint64)
        numbers[order] = np.random.PCG64(seed).random_raw(len(order))
        rows += numbers[column.codes]
    return hashlib.sha256(np.sort(rows).astype("<u8").tobytes()).hexdigest()


def in_row_order(columns: list[Column]) -> str:
    """The fingerprint that release 0.1.0 stored with its imports."""
    digests = [_digest(column.values, column.codes) for column in columns]
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def _digest(values: list[str], numbers: Indices) -> bytes:
    """Of the values with a NUL between them, and then of the numbers."""
    digest = hashlib.sha256()
    for start in range(0, len(values), VALUES_AT_ONCE):
        encoded = map(str.encode, values[start : start + VALUES_AT_ONCE])
        digest.update(b"\0".join([b"", *encoded] if start else encoded))
    digest.update(numbers.tobytes())
    return digest.digest()
