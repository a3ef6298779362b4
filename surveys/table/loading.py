"""Reads the answer table from snapshots, building those that are missing.

Readers and writers never wait for each other, and no row is stale, missing or doubled:

1. A response takes its number from `Survey.last_number` in the transaction that stores it.
2. A snapshot is immutable, and covers one fixed span from its start up to a number in use.
3. An edit or deletion advances `Survey.edits`, and deletes its span's snapshot, in one transaction.
4. A builder reads `edits`, encodes with no lock, and stores the result only if `edits` is the same.
5. A reader fetches the snapshots in one query, then the rows of exactly the numbers that it lacks.
"""

import logging
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

import numpy as np
import pyarrow as pa
from django.db import OperationalError, transaction
from django.db.models import QuerySet

from common.garbage import free_afterwards
from surveys.models import Question, Response, Snapshot, Survey
from surveys.models.snapshot import numbers_in, span_of
from surveys.table.answer_table import AnswerTable
from surveys.table.encoding import from_bytes, read_rows, snapshot_of, split
from surveys.table.lineups import Lineups

logger = logging.getLogger(__name__)

# Once this many rows or answers have come since the last span's snapshot, a reader replaces it.
MOST_LOOSE_ROWS = 64
MOST_LOOSE_ANSWERS = 4096


def load_table(survey: Survey, *, prose: bool = False) -> AnswerTable:
    """Every visible response, in order of number. Long texts come only with `prose`."""
    # In this order, so that each number's batch, questions and lineup are seen too.
    current = Survey.objects.values_list("last_number", "edits", "stored_versions")
    last_number, edits, versions = current.get(pk=survey.pk)
    hidden = list(survey.batches.filter(published=False).values_list("first", "last"))
    questions = list(
        Question.with_removed.filter(survey=survey).only("type", "removed", "superseded", "show_if")
    )
    lineups = Lineups.load(survey, questions, versions)
    free_afterwards(last_number)

    parts = ["compact", "prose"] if prose else ["compact"]
    stored = survey.snapshots.filter(last__lte=last_number).values_list("span", "last", *parts)
    snapshots = {span: (last, list(map(from_bytes, blobs))) for span, last, *blobs in stored}

    pieces = []
    for span in range(span_of(max(last_number, 1)) + 1):
        first, end = numbers_in(span)
        last = min(end, last_number)
        covered, piece = snapshots.get(span, (first - 1, []))
        importing = [numbers for numbers in hidden if numbers[0] <= last and numbers[1] >= first]
        loose = last - covered
        are_many = loose >= MOST_LOOSE_ROWS or loose * len(questions) >= MOST_LOOSE_ANSWERS
        if loose > 0 and not importing and (last == end or are_many):
            columns = _read(survey, first, last, [], questions)
            _keep(snapshot_of(survey, last, columns, questions), edits)
            covered, piece = last, list(split(columns, questions))
        if piece:
            pieces.append(piece)
        if covered < last or not piece:
            columns = _read(survey, covered + 1, last, importing, questions)
            pieces.append(list(split(columns, questions)))

    by_part = zip(*(piece[: len(parts)] for piece in pieces), strict=True)
    compact, *long_texts = map(_joined, by_part)
    table = AnswerTable(compact, long_texts[0] if prose else None, lineups)
    for start, end in hidden:
        table = table.take(np.logical_or(table.numbers < start, table.numbers > end))
    return table


def table_of(
    survey: Survey, responses: QuerySet[Response], questions: Sequence[Question]
) -> AnswerTable:
    """A few responses read straight from their rows, prose included."""
    lineups = Lineups.load(survey, questions, survey.stored_versions)
    read = list({*questions, *lineups.sources.values()})
    return AnswerTable(*split(read_rows(responses.order_by("number"), read), read), lineups)


def _joined(pieces: Iterable[pa.Table]) -> pa.Table:
    """A piece may lack a column, or have it in a narrower type. Most are alike, and join faster."""
    runs = [pa.concat_tables(alike) for _schema, alike in groupby(pieces, attrgetter("schema"))]
    return pa.concat_tables(runs, promote_options="permissive")


def _read(
    survey: Survey, first: int, last: int, hidden: list[tuple[int, int]], questions: list[Question]
) -> pa.Table:
    rows = survey.responses.filter(number__range=(first, last))
    for numbers in hidden:
        rows = rows.exclude(number__range=numbers)
    return read_rows(rows, questions)


def _keep(snapshot: Snapshot, edits: int) -> None:
    unchanged = Survey.objects.select_for_update(no_key=True).filter(
        pk=snapshot.survey_id, edits=edits
    )
    try:
        with transaction.atomic():
            if unchanged.values_list("pk").first():
                same_span = snapshot.survey.snapshots.filter(span=snapshot.span)
                same_span.filter(last__lt=snapshot.last).delete()
                Snapshot.objects.bulk_create([snapshot], ignore_conflicts=True)
    except OperationalError:
        # A snapshot only saves time, so a full disk or a busy database must not fail the read.
        logger.warning("Could not store a snapshot of survey %s", snapshot.survey_id)
