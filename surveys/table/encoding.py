"""Response rows to Arrow columns, and Arrow columns to and from a snapshot's bytes."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.json
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from surveys.models import Question, Response, Snapshot, Survey
from surveys.models.snapshot import span_of

FACTS = pa.schema(
    {
        "number": pa.int32(),
        "submitted_at": pa.timestamp("us", "UTC"),
        "participant": pa.int64(),
        "did_not_sit": pa.bool_(),
        "shuffle_seed": pa.int32(),
        "version": pa.int16(),
    }
)
# A table that lacks one of these has 0 for everybody.
OPTIONAL_FACTS = ("participant", "shuffle_seed", "version")
PROSE_PREFIX = "prose:"
# True among the answers of a response whose person is in doubt. Giving it one ends the doubt.
PERSON_PENDING = "person.pending"
# What a response may keep as "person.DETAIL", where its survey has no question for that.
DETAILS = ("name", "first_name", "last_name", "email", "student_id", "username", "section", "other")
LONGEST_DETAIL = 254
# How its person was found, or why it has none: a `surveys.storing.matches.State`.
PERSON_MATCHING = "person.matching"
PERSON_SCHEMA = pa.schema({f"person.{name}": pa.string() for name in (*DETAILS, "matching")})
# A string, matched only to be skipped, or a whole number that may not fit in 64 bits.
STRING_OR_HUGE = re.compile(rb'"(?:[^"\\]|\\.)*+"|(?<![\d.])(\d{19,}+)(?![.eE])')


def answer_schema(questions: Iterable[Question], *, others: bool = True) -> pa.Schema:
    fields = {}
    for question in questions:
        fields[question.column] = question.kind.storage.arrow_type
        if others:
            fields |= dict.fromkeys(question.kind.other_columns(question), pa.string())
    return pa.schema(fields)


def unread_schema(questions: Iterable[Question]) -> pa.Schema:
    """Answers that could not be read are kept in a response, but are in no table."""
    return pa.schema({name: pa.string() for q in questions for name in q.kind.unread_columns(q)})


def asked_schema(questions: Iterable[Question]) -> pa.Schema:
    """Null wherever the response's lineup says whether the question was asked."""
    return pa.schema({question.asked_column: pa.bool_() for question in questions})


def pending_schema(questions: Iterable[Question]) -> pa.Schema:
    names = [PERSON_PENDING, *(question.pending_column for question in questions)]
    return pa.schema(dict.fromkeys(names, pa.bool_()))


def read_rows(rows: QuerySet[Response], questions: Sequence[Question]) -> pa.Table:
    """The rows' facts and answers, a column each."""
    # As text, because Arrow parses JSON four times faster than `json.loads`.
    records = rows.values_list(*FACTS.names, Cast("answers", TextField()))
    *facts, answers = list(zip(*records, strict=True)) or [()] * (len(FACTS) + 1)
    columns = dict(zip(FACTS.names, map(pa.array, facts, FACTS.types), strict=True))
    if answers and questions:
        lines = "\n".join(answers).encode()
        # Few surveys have an "Other", and its empty columns would nearly double the time.
        schema = answer_schema(questions, others=b'.other"' in lines)
        if b'.asked"' in lines:
            schema = pa.unify_schemas([schema, asked_schema(questions)])
        if b'.pending"' in lines:
            schema = pa.unify_schemas([schema, pending_schema(questions)])
        if b'"person.' in lines:
            schema = pa.unify_schemas([schema, PERSON_SCHEMA])
        try:
            parsed = _parse(lines, schema)
        except pa.ArrowInvalid:
            # PostgreSQL writes 6.02e23 out in full, which Arrow refuses without a decimal point.
            pointed = STRING_OR_HUGE.sub(lambda m: m[0] + b".0" if m[1] else m[0], lines)
            parsed = _parse(pointed, schema)
        columns |= zip(parsed.column_names, parsed.columns, strict=True)
    return pa.table(columns)


def _parse(lines: bytes, schema: pa.Schema) -> pa.Table:
    return pyarrow.json.read_json(
        pa.BufferReader(lines),
        pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines) + 1),
        pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
    )


def split(rows: pa.Table, questions: Sequence[Question]) -> tuple[pa.Table, pa.Table]:
    """The compact columns and the prose. A column with no answer in it is left out."""
    given = {
        name: column
        for name, column in zip(rows.column_names, rows.columns, strict=True)
        if column.null_count < len(column)
    }
    unused = [name for name in OPTIONAL_FACTS if name not in given or _is_all_zero(given[name])]
    compact = {name: rows[name] for name in FACTS.names if name not in unused}
    compact |= {name: column for name, column in given.items() if name.endswith(".pending")}
    compact |= {name: given[name] for name in PERSON_SCHEMA.names if name in given}
    prose = {"number": rows["number"]}
    for question in questions:
        if question.asked_column in given:
            compact[question.asked_column] = given[question.asked_column]
        if question.other_column in given:
            prose[PROSE_PREFIX + question.other_column] = given[question.other_column]
        if (column := given.get(question.column)) is None:
            continue
        if question.kind.storage.is_prose:
            prose[PROSE_PREFIX + question.column] = column
            column = column.is_valid()
        compact[question.column] = question.kind.storage.pack(column)
    return pa.table(compact), pa.table(prose)


def _is_all_zero(column: pa.ChunkedArray) -> bool:
    return not np.asarray(column).any()


def snapshot_of(
    survey: Survey, last: int, rows: pa.Table, questions: Sequence[Question]
) -> Snapshot:
    compact, prose = map(_to_bytes, split(rows, questions))
    return Snapshot(survey=survey, span=span_of(last), last=last, compact=compact, prose=prose)


def _to_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table.combine_chunks())
    return bytes(sink.getvalue())


def from_bytes(stored: bytes | memoryview) -> pa.Table:
    header, *batches = pa.ipc.MessageReader.open_stream(stored)
    schema = _schema_in(header.serialize().to_pybytes())
    return pa.Table.from_batches([pa.ipc.read_record_batch(b, schema) for b in batches], schema)


@lru_cache(maxsize=4)  # A survey's snapshots are mostly alike, and join faster if they share one.
def _schema_in(header: bytes) -> pa.Schema:
    return pa.ipc.read_schema(pa.py_buffer(header))
