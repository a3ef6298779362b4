from dataclasses import astuple

import numpy as np
import pytest

from analysis.stats.decisions import conditional_sem, judge_decisions, model_scores, score_boundary
from common.undefined import Undefined
from tests.analysis.stats.simulated_tests import degenerate_matrices


def judge(scores, maximum, reliability, mark, minimum=0):
    model = model_scores(scores, minimum, maximum, reliability)
    if isinstance(model, Undefined):
        return model
    boundary = score_boundary(np.unique(scores), mark)
    return judge_decisions(model, mark, boundary, np.mean(scores >= mark))


@pytest.mark.parametrize("mark", [12, 14.7, 19])
@pytest.mark.parametrize("penalty", [0, 0.25])
def test_it_predicts_agreement_with_the_truth_and_with_a_second_sitting(mark, penalty):
    rng = np.random.default_rng(1)
    points = np.tile([1, 1, 1, 2], 5)
    chance = 1 / (1 + np.exp(np.linspace(-2, 1, 20) - 1.2 * rng.normal(size=(20_000, 1))))
    true, first, second = (
        right @ points - penalty * (1 - right).sum(axis=1)
        for right in (chance, *(rng.random((2, *chance.shape)) < chance))
    )
    result = judge(first, 25, np.corrcoef(first, second)[0, 1], mark, minimum=-20 * penalty)

    passed, deserved = first >= mark, true >= mark
    assert result.accuracy == pytest.approx(np.mean(passed == deserved), abs=0.01)
    assert result.false_passes == pytest.approx(np.mean(passed & ~deserved), abs=0.012)
    assert result.false_fails == pytest.approx(np.mean(~passed & deserved), abs=0.012)
    assert result.consistency == pytest.approx(np.mean(passed == (second >= mark)), abs=0.012)
    assert result.kappa == pytest.approx(np.corrcoef(passed, second >= mark)[0, 1], abs=0.03)


def test_binomial_scores_give_back_their_length_and_true_score_distribution():
    rng = np.random.default_rng(2)
    true = 0.25 + 0.65 * rng.beta(3, 2, 300_000)
    scores = rng.binomial(40, true).astype(float)
    model = model_scores(scores, 0, 40, (40 * true).var() / scores.var())
    assert model.length == pytest.approx(40, rel=0.01)
    assert astuple(model.true_scores) == pytest.approx((3, 2, 0.25, 0.9), rel=0.1)


def test_the_conditional_sem_is_lords_with_keatss_correction():
    scores, items, alpha = np.array([2.0, 4, 5, 5, 7, 8, 9, 10]), 10, 0.75
    mean, variance = scores.mean(), scores.var()
    kr21 = items / (items - 1) * (1 - mean * (items - mean) / (items * variance))
    keats = np.sqrt(7 * 3 / (items - 1) * (1 - alpha) / (1 - kr21))
    assert conditional_sem(model_scores(scores, 0, items, alpha), 7) == pytest.approx(keats)


@pytest.mark.parametrize(
    ("scores", "mark", "boundary"),
    [([3, 7, 14], 9.8, 9.5), ([3, 4, 14], 10, 9.5), ([0.75, 1, 9], 5, 4.875), ([0, 5], 0, -0.5)],
)
def test_the_boundary_lies_between_scores_that_can_occur(scores, mark, boundary):
    assert score_boundary(np.array(scores, float), mark) == pytest.approx(boundary)


def test_a_mark_of_zero_is_always_decided_rightly():
    result = judge(np.array([2.0, 4, 5, 5, 7, 8, 9, 10]), 10, 0.75, mark=0)
    assert (result.accuracy, result.consistency) == pytest.approx((1, 1))
    assert isinstance(result.kappa, Undefined)


@pytest.mark.parametrize("reliability", [-0.4, 0, 1])
def test_a_reliability_outside_its_range_gives_a_reason(reliability):
    assert "reliability" in model_scores(np.arange(10.0), 0, 10, reliability).reason


@pytest.mark.filterwarnings("error")
def test_degenerate_scores_give_no_error_and_only_shares():
    for right in degenerate_matrices():
        items = right.shape[1]
        for reliability, mark in [(0.001, 1), (0.6, items / 2), (0.999, items)]:
            result = judge(right.sum(axis=1), items, reliability, mark)
            if not isinstance(result, Undefined):
                assert all(-1e-9 <= share <= 1 + 1e-9 for share in astuple(result)[:4])
                assert "nan" not in repr(result)
