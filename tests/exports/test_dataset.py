import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.samples.sample import Sample
from exports import scores
from exports.dataset import build
from surveys.editing import questions
from surveys.storing import responses
from tests.exports.support import mixed_survey, retaken_survey
from tests.factories import add_question, answer, make_survey, scored_survey

pytestmark = pytest.mark.django_db


def dataset_of(survey, identifiers=False):
    survey.refresh_from_db()
    return build(Sample(survey), labelled=False, identifiers=identifiers)


def cells(survey, **wishes):
    return dataset_of(survey, **wishes).table().to_pydict()


def test_grading_adds_points_a_binary_score_and_the_result():
    table = cells(mixed_survey())
    assert table["Q1_points (of 2)"] == [2, 2, -0.25, 0, -0.25, 2]
    assert table["Q2_points (of 1)"] == [1, 1 / 3, 2 / 3, 0, 0, 1]
    assert table["Q2_binary"] == [1, 1, 1, 0, 0, 1]
    assert table["percent"][:2] == pytest.approx([100, 200 / 3])
    assert table["passed (at 55%)"] == [1, 1, 0, 0, 0, 1]


def test_an_ungraded_survey_has_no_scores():
    assert [*cells(scored_survey(is_graded=False))][2:] == ["Q1", "Q2", "Q3"]


def test_multiple_choice_is_a_column_for_each_option_and_blank_if_skipped():
    table = cells(mixed_survey())
    assert table["Q2[Yes, always]"] == [1, 1, 0, None, 0, 1]
    assert table["Q2[d]"] == [0, 0, 0, None, 1, 0]


def test_a_changed_key_is_in_the_next_export(survey):
    question = add_question(survey, "multiple", answer="A|B")
    answer(survey, "A")
    assert cells(survey)["total"] == [0]
    for _ in range(2):
        questions.edit(question, None, confirmed=True, key={"options": [1]})
        assert cells(survey)["total"] == [1]


def test_what_awaits_a_marker_is_blank_and_said_so(survey):
    add_question(survey, "long-text", answer="", points=5)
    answer(survey, "An essay")
    answer(survey, "")
    dataset = dataset_of(survey)
    table = dataset.table().to_pydict()
    assert table["Q1_points (of 5)"] == table["Q1_binary"] == table["passed (at 60%)"] == [None, 0]
    assert "still to be marked" in dataset.notes[-1]


def test_every_attempt_is_a_row_that_says_whether_it_counts():
    dataset = dataset_of(retaken_survey(rule="highest"))
    table = dataset.table().to_pydict()
    assert table["person"] == [1, 2, 3, 4, 4, 1]
    assert table["attempt"] == [1, 1, 1, 1, 2, 2]
    assert table["counted (highest)"] == [1, 1, 1, 0, 1, 0]
    assert "Every attempt is a row" in dataset.notes[1]


def test_the_roster_appears_only_when_asked_for():
    survey = retaken_survey()
    assert "Student" not in str(cells(survey))
    named = cells(survey, identifiers=True)
    assert (named["roster_name"][4], named["roster_email"][4]) == ("Student 4", "4@example.org")
    assert "roster_id" not in named


def test_those_who_did_not_sit_are_left_out_and_counted(owner):
    survey = scored_survey()
    responses.set_did_not_sit(survey, [4], True, owner)
    assert cells(survey)["response"] == [1, 2, 3]
    assert dataset_of(survey).notes[1] == "1 response marked “did not sit” is left out."


def test_no_question_takes_the_name_of_another_column(survey):
    for name in ("Q1_binary", "total", "response"):
        add_question(survey, "number", name=name, points=0)
    add_question(survey, name="Q1", answer="A")
    answer(survey, 7, 8, 9, "A")
    table = cells(survey)
    assert [table[n] for n in ("Q1_binary_2", "total_2", "response_2")] == [[7], [8], [9]]
    assert table["Q1_binary"] == table["total"] == table["response"] == [1]


def test_raters_share_codes_but_chosen_codes_and_ratings_stay():
    survey = make_survey(is_graded=False)
    add_question(survey, name="a", options=["Poor", "Fair", "Good"])
    add_question(survey, name="b", options=["good", "Fair"])
    chosen = [{"label": "Poor", "code": 300}, {"label": "Good", "code": -1}]
    add_question(survey, name="c", options=chosen)
    add_question(survey, "rating", name="d", options=["Good", "Fair", "Poor"])
    answer(survey, "Good", "good", "Good", "Good")
    answer(survey, "Fair", "Fair", "Poor", "Poor")
    table = cells(survey)
    assert [table[name] for name in "abcd"] == [[3, 2], [3, 2], [-1, 300], [1, 3]]
    assert dataset_of(survey).notes[-1].endswith("the same options: b.")


def test_grading_in_parts_changes_nothing(monkeypatch):
    survey = mixed_survey()
    whole = cells(survey)
    monkeypatch.setattr(scores, "ROWS_AT_ONCE", 1)
    assert cells(survey) == whole


def test_queries_do_not_grow_with_responses_or_questions():
    counts = []
    for survey in (scored_survey(), scored_survey(["10" * 5, "01" * 5] * 20)):
        with CaptureQueriesContext(connection) as queries:
            dataset_of(survey)
        counts.append(len(queries))
    assert counts[0] == counts[1]
