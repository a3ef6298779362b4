"""Arrow columns of answers to the JSON object that each response stores."""

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc


def as_json(answers: pa.Table) -> list[bytes]:
    """Each row without its blanks, in UTF-8, put together column by column in Arrow."""
    members = [_members(name, answers[name].combine_chunks()) for name in answers.column_names]
    rows = pc.binary_join_element_wise(
        pa.repeat("", len(answers)), *members, "", null_handling="skip"
    )
    return [b"{%b}" % row[1:] for row in rows.cast(pa.binary()).to_pylist()]


def _members(name: str, column: pa.Array) -> pa.Array:
    """A comma, the name and the value for each row, or null for a blank."""
    if pa.types.is_string(column.type):
        return pc.binary_join_element_wise(f',"{name}":"', _escaped(column), '"', "")
    if pa.types.is_integer(column.type) or pa.types.is_boolean(column.type):
        values = column.cast(pa.string())
    else:
        dumped = [None if value is None else orjson.dumps(value) for value in column.to_pylist()]
        values = pa.array(dumped, pa.string())
    return pc.binary_join_element_wise(f',"{name}":', values, "")


def _escaped(texts: pa.Array) -> pa.Array:
    """Several times as fast on essays as decoding each for orjson, which encodes it again."""
    data = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    found = data[(data < ord(" ")) | (data == ord('"')) | (data == ord("\\"))]
    # In descending order the backslash comes first, before other escapes add their own.
    for character in map(chr, np.unique(found)[::-1]):
        texts = pc.replace_substring(texts, character, orjson.dumps(character)[1:-1])
    return texts
