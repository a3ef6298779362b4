import json
from zipfile import ZipFile

import pyarrow as pa
import pytest
from django.core.exceptions import ValidationError

from imports.saved.design import duplicate
from imports.saved.restoring import restore_survey
from imports.saved.writing import save_survey
from surveys.editing import questions, versions
from surveys.editing.context import editing
from surveys.models import Section
from surveys.orders import orders_shown
from surveys.storing import batches, responses
from surveys.table.encoding import from_bytes
from surveys.table.loading import load_table
from surveys.versions import letter, versions_of
from tabular.errors import UnreadableError
from tests.factories import add_question, add_rows, answer, make_survey

pytestmark = pytest.mark.django_db


def quiz(count=4, owner=None):
    survey = make_survey(owner)
    with editing(survey, None):
        return survey, [add_question(survey, answer="A") for _ in range(count)]


def names(some):
    return " ".join(question.name for question in some)


def as_sat(survey):
    """For each response, the questions that it was given, in order."""
    table, every = load_table(survey), list(survey.questions.all())
    return [
        names(every[index] for index in order if table.asked(every[index])[row])
        for row, order in enumerate(orders_shown(survey, every, table).tolist())
    ]


def test_a_position_and_a_letter_lead_to_a_question_and_an_option_and_back():
    survey, (q1, q2, q3, q4) = quiz()
    add_question(survey, "identifier")
    versions.add(survey, None, "B", [q3, q1, q4], {q1: [4, 3, 1, 2]})
    (version,) = versions_of(survey)
    assert (version.question_at(2), version.option_at(q1, " c").id) == (q1, 1)
    assert (version.position_of(q1), version.letter_of(q1, 1)) == (2, "C")
    assert [version.question_at(0), version.question_at(4), version.position_of(q2)] == [None] * 3
    assert names(version.questions) == "Q3 Q1 Q4 Q5"
    assert [letter(0), letter(25), letter(26)] == ["A", "Z", "AA"]


def test_made_versions_never_share_a_place_or_a_right_letter():
    survey, every = quiz(5)
    made = versions.make(survey, None, 3) + versions.make(survey, None, 1)
    assert [version.name for version in made] == list("ABCD")
    assert made[0].numbered == every
    for question in every:
        assert len({version.position_of(question) for version in made}) == 4
        assert {version.letter_of(question, 1) for version in made} == set("ABCD")


def test_pins_scales_grids_sections_and_conditions_keep_their_places():
    survey = make_survey(is_graded=False)
    last = {"label": "All of these", "pinned": True}
    pinned = add_question(survey, options=[{"label": "x"}, {"label": "y"}, last])
    rating = add_question(survey, "rating")
    with editing(survey, None):
        Section.objects.create(survey=survey, position=questions.next_position(survey))
    source = add_question(survey)
    add_question(survey, show_if={"question": source.pk, "options": [1]})
    for _row in range(2):
        add_question(survey, "rating", grid="How often?")
    add_question(survey), add_question(survey)
    second = versions.make(survey, None, 2)[1]
    assert names(second.questions) == "Q2 Q1 Q3 Q4 Q5 Q6 Q8 Q7"
    assert [option.label for option in second.options(pinned)] == ["y", "x", "All of these"]
    assert second.options(rating) == rating.options
    with pytest.raises(ValidationError, match="within their section"):
        versions.add(survey, None, "C", [source, pinned])
    with pytest.raises(ValidationError, match="keep their places"):
        versions.add(survey, None, "C", options={pinned: [3, 2, 1]})
    assert len(versions_of(survey)) == 2


def test_editing_versions_and_questions_never_changes_what_people_were_asked(tmp_path):
    survey, (q1, q2, q3, q4) = quiz()
    answer(survey)
    a, b = versions.add(survey, None, "A", [q1, q2]), versions.add(survey, None, "B", [q4, q3, q1])
    answer(survey, version=a.id)
    batch = batches.reserve(survey, 2)
    batches.fill(batch, pa.table({"version": [b.id, None]}))
    batches.publish(batch)
    versions.edit(survey, None, b.id, questions=[q2, q1])
    add_question(survey, answer="A")
    answer(survey, version=b.id)
    versions.remove(survey, None, a.id)
    expected = ["Q1 Q2 Q3 Q4", "Q1 Q2", "Q4 Q3 Q1", "Q1 Q2 Q3 Q4", "Q2 Q1 Q5"]
    assert as_sat(survey) == expected
    assert load_table(survey).versions.tolist() == [0, 1, 2, 0, 2]

    save_survey(survey, tmp_path / "saved")
    restored = restore_survey(tmp_path / "saved", None)
    assert as_sat(restored) == expected
    for copy in (restored, duplicate(survey, None)):
        assert [(v.id, names(v.questions)) for v in versions_of(copy)] == [(2, "Q2 Q1 Q5")]


def test_a_corrected_version_changes_what_counts_as_asked():
    survey, (q1, q2) = quiz(2)
    a, b = versions.add(survey, None, "A", [q1]), versions.add(survey, None, "B", [q2])
    responses.set_version(answer(survey, version=a.id), b.id, None)
    assert as_sat(survey) == ["Q2"]


def test_a_question_that_changes_type_keeps_its_place_in_each_version():
    survey, (q1, q2, q3) = quiz(3)
    versions.add(survey, None, "A", [q3, q1])
    for question in (q1, q2):
        questions.edit(question, None, type="text")
    survey.refresh_from_db()
    assert names(versions_of(survey)[0].questions) == "Q3 Q1"


def test_a_deleted_versions_name_is_free_again_unless_somebody_sat_it():
    survey, _every = quiz(2)
    _a, b, c = versions.make(survey, None, 3)
    answer(survey, version=b.id)
    versions.remove(survey, None, b.id), versions.remove(survey, None, c.id)
    assert [version.name for version in versions.make(survey, None, 2)] == ["C", "D"]
    with pytest.raises(ValidationError, match="already named"):
        versions.add(survey, None, " b ")


@pytest.mark.parametrize(
    "damage", [None, [], [7], [{"name": ""}], [{"name": "A", "order": 1, "left_out": []}]]
)
def test_a_saved_survey_with_damaged_versions_is_refused(damage, tmp_path):
    survey, _every = quiz(2)
    answer(survey, version=versions.add(survey, None).id)
    save_survey(survey, tmp_path / "saved")
    with ZipFile(tmp_path / "saved") as saved, ZipFile(tmp_path / "damaged", "w") as damaged:
        design = json.loads(saved.read("survey.json")) | {"versions": damage}
        for name in saved.namelist():
            damaged.writestr(
                name, json.dumps(design) if name == "survey.json" else saved.read(name)
            )
    with pytest.raises(UnreadableError, match="damaged"):
        restore_survey(tmp_path / "damaged", None)


def test_a_snapshot_from_before_versions_reads_as_having_none():
    survey, _every = quiz(1)
    add_rows(survey, {"Q1": ["A"] * 70})
    load_table(survey)
    assert "version" not in from_bytes(survey.snapshots.get().compact).column_names
    assert not load_table(survey).versions.any()
    answer(survey, version=versions.add(survey, None).id)
    assert load_table(survey).versions.tolist() == [0] * 70 + [1]


def test_typing_the_right_answer_first_gives_away_no_versions_key(survey):
    with editing(survey, None):
        every = [add_question(survey, options=["Yes", "No"], answer="Yes") for _ in range(40)]
    a, b = ([v.letter_of(q, 1) for q in every] for v in versions.make(survey, None, 2))

    assert set(a) == set(b) == {"A", "B"}
    assert all(on_a != on_b for on_a, on_b in zip(a, b, strict=True))
