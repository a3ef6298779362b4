from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest

from analysis.samples.sample import Sample
from analysis.stats.moments import moments
from analysis.stats.pairwise import pairwise
from grading.marked_response import marked_response
from grading.models import Mark
from grading.scoring import grade
from surveys.editing import keys, questions
from surveys.models import Question
from surveys.table.answer_table import AnswerTable
from tests import reference
from tests.factories import add_person, add_question, answer, reference_test, scored_survey

pytestmark = pytest.mark.django_db


def scores(survey):
    return Sample(survey).counted.scores


def test_26_of_29_fails_at_90_percent_and_is_shown_under_90():
    graded = scores(scored_survey(["1" * 26 + "000"], pass_percent=90))
    assert graded.failed.tolist() == [True]
    assert graded.shown_percents.tolist() == [89.7]


def test_29_of_50_passes_at_58_percent():
    assert scores(scored_survey(["1" * 29 + "0" * 21], pass_percent=58)).passed.tolist() == [True]


def test_a_percentage_is_never_rounded_up_to_the_pass_mark(survey):
    keys.change(survey, None, pass_percent=90)
    add_question(survey, answer="A", points="89.96")
    add_question(survey, answer="A", points="10.04")
    answer(survey, "A", "B")
    assert scores(survey).shown_percents.tolist() == [89.9]


def test_tenths_of_a_point_add_up_exactly(survey):
    keys.change(survey, None, pass_percent=80)
    for points in ("0.1", "0.7", "0.2"):
        add_question(survey, answer="A", points=points)
    answer(survey, "A", "A", "B")
    assert scores(survey).passed.tolist() == [True]


def test_a_blank_draws_no_penalty(survey):
    for _ in range(3):
        add_question(survey, answer="A", penalty="0.25")
    answer(survey, "A", "B", "")
    answer(survey, "B", "B", "")
    assert scores(survey).totals.tolist() == [0.75, -0.5]


def test_partial_credit_follows_its_formula_for_every_set_of_ticks(survey):
    question = add_question(survey, "multiple", options=list("ABCDE"), points=3)
    questions.edit(question, None, key={"options": [1, 2], "partial": True})
    sets = [set(ticks) for size in range(6) for ticks in combinations("ABCDE", size)]
    for ticks in sets:
        answer(survey, "|".join(ticks))
    shares = [Fraction(len(s & {"A", "B"}), 2) - Fraction(len(s - {"A", "B"}), 3) for s in sets]
    assert scores(survey).totals.tolist() == [float(3 * max(share, 0)) for share in shares]
    assert scores(survey).totals[-1] == 0


def test_all_or_nothing_needs_exactly_the_right_ticks(survey):
    add_question(survey, "multiple", answer="A|B")
    for ticks in ("A|B", "A", "A|B|C", ""):
        answer(survey, ticks)
    assert scores(survey).totals.tolist() == [1, 0, 0, 0]


def test_the_edge_of_a_tolerance_is_right(survey):
    add_question(survey, "number", answer="1 ± 0.1")
    for typed in ("1.1", "0,9", "1.1001", ""):
        answer(survey, typed)
    assert scores(survey).totals.tolist() == [1, 1, 0, 0]


def test_spellings_ignore_case_and_spacing(survey):
    add_question(survey, "text", answer="São Paulo|Sao Paulo")
    for typed in ("  são   PAULO ", "sao paulo", "Sa\u0303o Paulo", "Rio", ""):
        answer(survey, typed)
    assert scores(survey).totals.tolist() == [1, 1, 1, 0, 0]


def test_an_unmarked_essay_holds_back_the_pass_decision_and_stays_out_of_the_items(survey):
    add_question(survey, answer="A")
    essay = add_question(survey, "long-text", answer="", points=4)
    marked = answer(survey, "A", "An essay")
    answer(survey, "A", "Another")
    answer(survey, "A", "")
    Mark.objects.create(response=marked, question=essay, points=3, out_of=4)
    graded = scores(survey)
    assert graded.totals.tolist() == [4, 1, 1]
    assert graded.passed.tolist() == [True, False, False]
    assert graded.failed.tolist() == [False, False, True]
    assert graded.items.unmarked == [essay]
    assert graded.items.points.shape == (3, 1)


def test_an_override_replaces_the_penalty_and_keeps_its_share_of_new_points(survey):
    question = add_question(survey, answer="A", points=2, penalty=1)
    answer(survey, "B").marks.create(
        question=question, round=Mark.Round.OVERRIDE, points=1, out_of=2
    )
    keys.change(survey, None, {question: {"points": 6}}, confirmed=True)
    assert scores(survey).totals.tolist() == [3]


def test_one_response_is_graded_as_in_the_whole_table():
    survey = reference_test("training-assessment", "negative")
    asked = list(survey.questions.all())
    alone = [
        marked_response(response, asked).standing.total for response in survey.responses.all()[:10]
    ]
    assert alone == scores(survey).totals[:10].tolist()


@pytest.mark.parametrize("scoring", ["unit", "weighted", "negative"])
def test_totals_match_the_reference(scoring):
    expected = reference.facts("icar-ability")["expected"]["scorings"][scoring]
    totals = scores(reference_test("icar-ability", scoring)).totals
    assert totals.mean() == pytest.approx(expected["mean"]["value"], abs=1e-9)
    assert np.std(totals, ddof=1) == pytest.approx(expected["sd_sample"]["value"], abs=1e-9)


@pytest.mark.parametrize(("rule", "total"), [("first", 0), ("highest", 2), ("latest", 1)])
def test_the_grade_uses_the_attempt_that_counts_and_item_figures_the_first(survey, rule, total):
    keys.change(survey, None, counted_attempt=rule, pass_percent=Decimal(50))
    add_question(survey, answer="A")
    add_question(survey, answer="A")
    person = add_person(survey, name="Student 1")
    for cells in ("BB", "AA", "AB"):
        answer(survey, *cells, participant=person)
    answer(survey, "A", "A")
    assert Sample(survey).counted.scores.totals.tolist() == [total, 2]
    assert Sample(survey).first.scores.totals.tolist() == [0, 2]


@pytest.mark.parametrize(
    "weights", [("127", "127", "127"), ("100", "128", "256"), ("100", "100", "0.5")]
)
def test_points_of_any_size_add_up_and_vary_as_they_should(survey, weights):
    for points in weights:
        add_question(survey, answer="A", points=points, penalty="100")
    rows = ["AAA", "BBB", "ABA", "AAB"]
    for row in rows:
        answer(survey, *row)
    expected = np.array(
        [
            [float(w) if a == "A" else -100 for a, w in zip(row, weights, strict=True)]
            for row in rows
        ]
    )
    graded = scores(survey)
    assert graded.totals.tolist() == expected.sum(axis=1).tolist()
    for summary in (moments(graded.points), pairwise(graded.points, graded.asked)):
        assert summary.covariance == pytest.approx(np.cov(expected, rowvar=False))


@pytest.mark.parametrize("length", [1, 2, 256, 259])
def test_a_long_test_of_heavy_questions_has_its_full_total(survey, length):
    key = {"options": [1]}
    asked = [
        Question(pk=n, survey=survey, type="single", key=key, points=127) for n in range(length)
    ]
    table = AnswerTable(pa.table({question.column: pa.array([1], pa.int8()) for question in asked}))
    assert grade(survey, asked, table, {}).totals.tolist() == [127 * length]


def test_whole_points_take_a_byte_each():
    assert scores(scored_survey(["101", "011"])).points.nbytes == 6
