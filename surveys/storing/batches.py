"""Adding many responses at once, all or nothing, without holding the write lock for long."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from django.db import connection, transaction
from numpy.typing import NDArray

from common.tokens import new_token
from surveys.models import Batch, Question, Response, Snapshot, Survey
from surveys.models.snapshot import numbers_in, span_of
from surveys.storing.json_rows import as_json
from surveys.table.encoding import (
    FACTS,
    PERSON_SCHEMA,
    answer_schema,
    asked_schema,
    pending_schema,
    snapshot_of,
    unread_schema,
)
from surveys.table.loading import MOST_LOOSE_ROWS
from surveys.versions import NO_VERSION

Texts = NDArray[np.object_]  # A text or None for each row.


@transaction.atomic
def reserve(survey: Survey, count: int, *, digest: str = "", file_name: str = "") -> Batch:
    last = survey.advance("last_number", count)
    survey.advance("hidden_count", count)
    return survey.batches.create(
        first=last - count + 1, last=last, digest=digest, file_name=file_name[:255]
    )


def fill(
    batch: Batch,
    rows: pa.Table,
    progress: Callable[[int], None] = lambda done: None,
    prose: Mapping[str, Texts] | None = None,
) -> None:
    """Store the batch's responses, still hidden, along with the snapshots that they fill.

    `rows` has checked answers under the `columns_of` each question, null for a blank.
    It may have `submitted_at`, `participant`, `did_not_sit`, `shuffle_seed` and `version`, and a
    question's `asked_column`: false for those who were not given it, and otherwise null.
    `prose` takes the place of columns of long texts, which then go into Arrow a span at a time.
    """
    questions = list(Question.with_removed.filter(survey=batch.survey))
    rows = _completed(batch, rows, questions)
    for span in range(span_of(batch.first), span_of(batch.last) + 1):
        start, end = numbers_in(span)
        first, last = max(start, batch.first), min(end, batch.last)
        within = slice(first - batch.first, last - batch.first + 1)
        piece = rows[within]
        for name, texts in (prose or {}).items():
            piece = piece.set_column(piece.column_names.index(name), name, _in_arrow(texts[within]))
        records = _records(batch.survey, piece)
        is_worth_keeping = first == start and (last == end or len(piece) >= MOST_LOOSE_ROWS)
        whole = [snapshot_of(batch.survey, last, piece, questions)] if is_worth_keeping else []
        with transaction.atomic():
            _insert(records)
            Snapshot.objects.bulk_create(whole)
        progress(last - batch.first + 1)


@transaction.atomic
def publish(batch: Batch) -> None:
    batch.survey.advance("hidden_count", batch.first - batch.last - 1)
    batch.published = True
    batch.save(update_fields=["published"])


def discard(batch: Batch) -> None:
    """Remove a hidden batch and whatever it had stored."""
    for span in range(span_of(batch.first), span_of(batch.last) + 1):
        with transaction.atomic(), Response.writing():
            batch.survey.snapshots.filter(span=span).delete()
            rows = batch.survey.responses.filter(number__range=numbers_in(span))
            rows.filter(number__range=(batch.first, batch.last)).only("pk").delete()
    batch.delete()


def _completed(batch: Batch, rows: pa.Table, questions: Sequence[Question]) -> pa.Table:
    defaults = {"submitted_at": batch.created_at, "did_not_sit": False, "shuffle_seed": 0}
    defaults["version"] = NO_VERSION
    given = dict(zip(rows.column_names, rows.columns, strict=True))
    given["number"] = pa.arange(batch.first, batch.last + 1)
    columns = {}
    for fact in FACTS:
        column = given.get(fact.name, pa.nulls(len(rows))).cast(fact.type)
        columns[fact.name] = column.fill_null(pa.scalar(defaults.get(fact.name), fact.type))
    if batch.survey.is_anonymous:
        import pandas as pd  # Not Arrow, which knows only the zones that the system does.

        local = pd.DatetimeIndex(columns["submitted_at"].to_pandas()).tz_convert(batch.survey.zone)
        # Where the clocks change at midnight, a day starts at one, or at the first midnight.
        days = local.floor("D", ambiguous=np.ones(len(rows), bool), nonexistent="shift_forward")
        columns["submitted_at"] = pa.array(days).cast(FACTS.field("submitted_at").type)
    schemas = answer_schema, unread_schema, asked_schema, pending_schema
    about_people = () if batch.survey.is_anonymous else PERSON_SCHEMA
    for answer in chain(about_people, *(schema(questions) for schema in schemas)):
        if answer.name in given:
            columns[answer.name] = given[answer.name].cast(answer.type)
    return pa.table(columns)


def _in_arrow(texts: Texts) -> pa.Array:
    # Given text, Arrow leaves a copy in UTF-8 attached to each for as long as that lives. Given
    # bytes for a column of text, it decodes them to check them.
    encoded = [None if text is None else text.encode() for text in texts]
    return pa.array(encoded, pa.binary()).view(pa.string())


def _records(survey: Survey, piece: pa.Table) -> list[tuple[object, ...]]:
    facts = {name: piece[name].to_pylist() for name in FACTS.names if name != "submitted_at"}
    times = piece["submitted_at"].combine_chunks().dictionary_encode()
    adapted = list(map(connection.ops.adapt_datetimefield_value, times.dictionary.to_pylist()))
    facts["submitted_at"] = [adapted[index] for index in times.indices.to_pylist()]
    columns = [*(facts[name] for name in FACTS.names), as_json(piece.drop_columns(FACTS.names))]
    # A receipt is the address of a result, which only somebody on a list can be given.
    receipts = [new_token() if participant else "" for participant in facts["participant"]]
    return [(survey.pk, *record) for record in zip(receipts, *columns, strict=True)]


def _insert(records: list[tuple[Any, ...]]) -> None:
    # Building model instances for `bulk_create` would take several times as long as the insert.
    names = ["survey", "receipt", *FACTS.names, "answers"]
    columns = {field.name: field.column for field in Response._meta.concrete_fields}
    listed = ", ".join(connection.ops.quote_name(str(columns[name])) for name in names)
    if connection.vendor == "sqlite":  # It takes UTF-8 as it is, which spares two conversions.
        answers = "CAST(%s AS TEXT)"
    else:
        answers, records = "%s", [(*record[:-1], record[-1].decode()) for record in records]
    places = ", ".join(["%s"] * (len(names) - 1) + [answers])
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {Response._meta.db_table} ({listed}) VALUES ({places})", records
        )
