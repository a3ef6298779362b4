import numpy as np
import pytest

from analysis.stats.assumptions import dependent_pairs, dimensions, speededness
from analysis.stats.moments import moments
from tests.analysis.stats.matrices import graded, simulated


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def pairs_in(scores):
    summary = moments(scores)
    return [(pair.first, pair.second) for pair in dependent_pairs(summary, summary.means)]


def dimensions_in(scores):
    summary = moments(scores)
    return dimensions(summary, summary.means)


@pytest.mark.parametrize(("people", "tests"), [(30, 300), (200, 100), (20_000, 1)])
def test_sound_tests_raise_next_to_no_false_alarms(rng, people, tests):
    alarms = 0
    for _ in range(tests):
        scores = simulated(rng, people, 30)
        alarms += bool(pairs_in(scores))
        alarms += getattr(dimensions_in(scores), "count", 0) > 1
        alarms += speededness(rng.random(scores.shape) > 0.02).speeded
    assert alarms <= tests / 100


def test_a_question_that_often_gives_away_another_is_found(rng):
    found = 0
    for _ in range(50):
        scores = simulated(rng, 250, 20)
        given_away = rng.random(250) < 0.6
        scores[given_away, 7] = scores[given_away, 2]
        found += pairs_in(scores) == [(2, 7)]
    assert found >= 47


def test_one_person_missing_two_easy_questions_is_no_dependence(rng):
    scores = simulated(rng, 30, 12)
    scores[:, :2] = 1
    scores[0, :2] = 0
    assert pairs_in(scores) == []


def test_two_unrelated_traits_are_two_dimensions(rng):
    counts = [dimensions_in(simulated(rng, 200, 30, traits=2)).count for _ in range(50)]
    assert counts.count(2) >= 47


def test_a_class_of_30_is_told_that_it_is_too_small_for_a_scree_plot(rng):
    assert "50 respondents" in dimensions_in(simulated(rng, 30, 12)).reason


def test_the_four_rotation_puzzles_of_a_real_test_stand_apart():
    scores = graded("icar-ability", "unit")[0]
    result = dimensions_in(scores)
    assert {item for pair in pairs_in(scores) for item in pair} == {12, 13, 14, 15}
    assert result.count == 2
    assert result.eigenvalues == pytest.approx(np.linalg.eigvalsh(np.corrcoef(scores.T))[:5:-1])


def test_the_chance_line_matches_brute_force_simulation(rng):
    brute = [np.linalg.eigvalsh(np.corrcoef(rng.normal(size=(12, 250))))[::-1] for _ in range(500)]
    expected = np.mean(brute, axis=0) + 4 * np.std(brute, axis=0)
    chance = dimensions_in(graded("training-assessment", "unit")[0]).chance
    assert chance == pytest.approx(expected[:10], abs=0.06)


def test_a_third_of_the_class_stopping_early_is_speeded():
    answered = np.arange(20) < np.array([20] * 20 + [12, 14, 15, 16, 17] * 2 + [0])[:, None]
    result = speededness(answered)
    assert (result.started, result.unfinished, result.speeded) == (30, 10, True)


def test_heavy_skipping_throughout_is_not_speeded(rng):
    assert sum(speededness(rng.random((30, 20)) > 0.35).speeded for _ in range(200)) <= 2


def test_a_last_question_that_many_skip_is_not_speeded():
    answered = np.ones((30, 20), dtype=bool)
    answered[:15, -1] = False
    assert not speededness(answered).speeded
