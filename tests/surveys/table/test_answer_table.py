import numpy as np
import pyarrow as pa
import pytest
from django.db.models import Max

from surveys.models.snapshot import SPAN
from surveys.storing import batches, responses
from surveys.table import loading
from surveys.table.encoding import _to_bytes, read_rows
from surveys.table.loading import MOST_LOOSE_ROWS, load_table
from tests.factories import add_question, add_rows, answer


@pytest.fixture
def question(survey):
    """With answers that fill one snapshot and start another."""
    question = add_question(survey)
    add_rows(survey, {question.name: "A" * SPAN + "BB"})
    return question


def test_deleting_the_snapshots_changes_no_result(survey):
    cells = {"single": "B", "multiple": "A|D", "number": "1.5", "text": "é", "long-text": "x\ny"}
    asked = [add_question(survey, kind) for kind in cells]
    add_rows(survey, {q.name: [cells[q.type], ""] * (SPAN // 2 + 1) for q in asked})

    def exported():
        table = load_table(survey, prose=True)
        return [str(v.values.tolist()) for q in asked for v in q.kind.variables(q, table)]

    from_import = exported()
    survey.snapshots.all().delete()
    assert exported() == from_import
    assert survey.snapshots.count() == 1
    assert exported() == from_import


def test_an_unpacked_snapshot_joins_the_rows_that_came_after_it(survey):
    """Earlier releases kept every fact, wide option ids, and nulls for blanks."""
    pick, size = add_question(survey), add_question(survey, "number")
    add_rows(survey, {pick.name: ["B", ""] * 40, size.name: ["", "2.5"] * 40})
    unpacked = read_rows(survey.responses.order_by("number"), [pick, size])
    assert survey.snapshots.update(compact=_to_bytes(unpacked)) == 1
    answer(survey, "C", "7", shuffle_seed=5)

    table = load_table(survey)
    assert table[pick].tolist() == [2, 0] * 40 + [3]
    np.testing.assert_array_equal(table[size], [np.nan, 2.5] * 40 + [7])
    assert table.shuffle_seeds.tolist() == [0] * 80 + [5]
    assert not table.participants.any()


def test_an_edit_and_a_deletion_show_in_the_next_read(survey, question, owner):
    first, second = survey.responses.all()[:2]
    responses.edit(first, [question], {question.column: 3}, owner)
    assert load_table(survey)[question][:2].tolist() == [3, 1]
    responses.delete(second, owner)
    assert load_table(survey).numbers[:2].tolist() == [1, 3]


def test_a_snapshot_overtaken_by_an_edit_is_not_kept(survey, question, owner, monkeypatch):
    survey.snapshots.all().delete()
    encode = loading.snapshot_of

    def encode_then_edit(*arguments):
        responses.edit(survey.responses.first(), [question], {question.column: 4}, owner)
        return encode(*arguments)

    monkeypatch.setattr(loading, "snapshot_of", encode_then_edit)
    load_table(survey)
    monkeypatch.undo()
    assert load_table(survey)[question][0] == 4


def test_a_question_newer_than_a_snapshot_is_blank_in_it(survey, question):
    newer = add_question(survey, "multiple")
    answer(survey, "A", "B|C")
    assert load_table(survey).answered(newer).nonzero()[0].tolist() == [SPAN + 2]


def test_a_batch_is_hidden_until_published_while_others_submit(survey):
    question = add_question(survey)
    batch = batches.reserve(survey, SPAN + 1)
    answer(survey, "B")
    assert len(load_table(survey)) == 1
    batches.fill(batch, pa.table({question.column: [1] * (SPAN + 1)}))
    assert load_table(survey)[question].tolist() == [2]
    batches.publish(batch)
    assert load_table(survey)[question].tolist() == [1] * (SPAN + 1) + [2]


def test_a_discarded_batch_leaves_nothing(survey):
    question = add_question(survey)
    batch = batches.reserve(survey, SPAN)
    batches.fill(batch, pa.table({question.column: [1] * SPAN}))
    answer(survey, "B")
    batches.discard(batch)
    assert load_table(survey)[question].tolist() == [2]


def test_the_count_of_responses_follows_every_way_in_and_out(survey, question, owner):
    def counts():
        survey.refresh_from_db()
        return survey.response_count, len(load_table(survey))

    kept, dropped = (batches.reserve(survey, size) for size in (3, 5))
    batches.fill(kept, pa.table({question.column: [1] * 3}))
    batches.fill(dropped, pa.table({question.column: [1] * 5}))
    answer(survey, "A")
    assert counts() == (SPAN + 3, SPAN + 3)
    batches.publish(kept)
    batches.discard(dropped)
    assert counts() == (SPAN + 6, SPAN + 6)
    responses.delete(survey.responses.first(), owner)
    assert counts() == (SPAN + 5, SPAN + 5)


def test_the_same_receipt_is_stored_once(survey, question):
    first, again = (responses.submit_once(survey, {question.column: n}, "r") for n in (1, 2))
    assert first == again
    assert len(load_table(survey)) == SPAN + 3


def test_the_newest_snapshot_grows_with_the_responses_and_loses_none(survey, owner):
    question, given = add_question(survey), []
    for count, last in [(MOST_LOOSE_ROWS - 1, None), (1, 64), (3, 64), (70, 137), (SPAN, 2185)]:
        cells = ["ABCD"[(len(given) + place) % 4] for place in range(count)]
        add_rows(survey, {question.name: cells})
        given += ["ABCD".index(cell) + 1 for cell in cells]
        for _read in ("building", "from snapshots"):
            assert load_table(survey)[question].tolist() == given
        assert survey.snapshots.aggregate(last=Max("last"))["last"] == last
    responses.delete(survey.responses.last(), owner)
    responses.edit(survey.responses.last(), [question], {}, owner)
    for _read in ("building", "from snapshots"):
        assert load_table(survey)[question].tolist() == [*given[:-2], 0]


def test_rows_after_a_short_snapshot_stay_hidden_while_they_are_imported(survey):
    question = add_question(survey)
    add_rows(survey, {question.name: "A" * 100})
    load_table(survey)
    batch = batches.reserve(survey, 100)
    batches.fill(batch, pa.table({question.column: [2] * 100}))
    answer(survey, "C")
    assert load_table(survey)[question].tolist() == [1] * 100 + [3]
    batches.publish(batch)
    assert load_table(survey)[question].tolist() == [1] * 100 + [2] * 100 + [3]


def test_a_read_takes_a_fixed_number_of_queries(survey, question, django_assert_num_queries):
    add_rows(survey, {question.name: "C" * SPAN * 2})
    load_table(survey)
    with django_assert_num_queries(7):
        load_table(survey)


def test_option_ids_too_large_for_a_byte_follow_those_that_fit(survey):
    question = add_question(survey, options=[f"O{n}" for n in range(1, 301)])
    add_rows(survey, {question.name: ["O127"] * SPAN + ["O128", "O300", ""]})
    assert load_table(survey)[question][SPAN - 1 :].tolist() == [127, 128, 300, 0]


def test_a_very_long_table_decodes_a_column_again_after_another(survey, monkeypatch):
    monkeypatch.setattr("surveys.table.answer_table.MOST_ROWS_KEPT", 0)
    first, second = add_question(survey), add_question(survey)
    answer(survey, "B", "D")
    table = load_table(survey)
    assert [table[question].tolist() for question in (first, second, first)] == [[2], [4], [2]]
