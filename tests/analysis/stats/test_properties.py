"""What must hold for any score matrix."""

import dataclasses
import itertools
import math

import numpy as np
import pytest

from analysis.stats import assumptions, coefficients
from analysis.stats.items import item_statistics, verdict
from analysis.stats.moments import moments
from analysis.stats.reliability import kuder_richardson, reliability
from analysis.stats.score_groups import option_shares, score_groups, upper_lower
from tests.analysis.stats.matrices import simulated

pytestmark = pytest.mark.filterwarnings("error")


def leaves(value):
    if dataclasses.is_dataclass(value):
        value = dataclasses.astuple(value)
    if isinstance(value, list | tuple | np.ndarray):
        return [leaf for part in value for leaf in leaves(part)]
    return [value]


def whole_test_figures(scores):
    summary = moments(scores)
    difficulty = (scores > 0).sum(axis=0) / max(len(scores), 1)
    pairs = assumptions.dependent_pairs(summary, difficulty)
    return [
        reliability(scores),
        kuder_richardson(scores),
        coefficients.feldt_interval(summary),
        coefficients.standardised_alpha(summary),
        coefficients.lambda2(summary),
        coefficients.lambda6(summary),
        coefficients.omega(summary),
        assumptions.dimensions(summary, difficulty),
        [pair.excess for pair in pairs] if isinstance(pairs, list) else pairs,
    ]


def item_figures(scores):
    groups = score_groups(scores.sum(axis=1), bands=5)
    index = upper_lower(scores, np.full(scores.shape[1], 2.5), groups).index
    return [
        [item, verdict(item.item_total, len(scores)), d, option_shares(column > 0, [0, 1], groups)]
        for item, d, column in zip(item_statistics(moments(scores)), index, scores.T, strict=True)
    ]


def order_bound_figures(scores):
    return [coefficients.split_half(moments(scores)), assumptions.speededness(scores != 0)]


@pytest.mark.parametrize("seed", range(12))
def test_the_order_of_rows_and_questions_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    people, items = rng.choice([5, 30, 120]), rng.integers(2, 15)
    scores = simulated(rng, people, items) * rng.choice([0.1, 1, 2.5], items)
    rows, columns = rng.permutation(people), rng.permutation(items)
    shuffled = scores[rows][:, columns]
    before = item_figures(scores)
    expected = [whole_test_figures(scores), [before[c] for c in columns]]
    found = [whole_test_figures(shuffled), item_figures(shuffled)]
    assert leaves(found) == pytest.approx(leaves(expected), abs=1e-9)
    assert leaves(order_bound_figures(scores[rows])) == pytest.approx(
        leaves(order_bound_figures(scores)), abs=1e-9
    )


def degenerate_matrices():
    for shape in [(0, 0), (0, 3), (3, 0), (1, 1), (1, 4), (4, 1), (60, 6)]:
        yield np.full(shape, 0.1)
    for shape in [(2, 2), (3, 2), (2, 3)]:
        for cells in itertools.product([0.0, 0.3], repeat=math.prod(shape)):
            yield np.reshape(cells, shape)
    rng = np.random.default_rng(0)
    for _ in range(60):
        column = rng.integers(0, 2, rng.choice([4, 25, 60])).astype(float)
        kinds = [column, 1 - column, column * 0, column * 0 + 1, rng.permutation(column) - 0.25]
        yield np.column_stack([kinds[kind] for kind in rng.integers(0, 5, rng.integers(2, 9))])
    yield np.eye(60)
    yield simulated(rng, 55, 80)


def test_no_degenerate_matrix_raises_or_gives_nan():
    for scores in degenerate_matrices():
        figures = [whole_test_figures(scores), order_bound_figures(scores)]
        figures += item_figures(scores) if len(scores) else []
        numbers = [leaf for leaf in leaves(figures) if isinstance(leaf, float)]
        assert np.isfinite(numbers).all(), scores


@pytest.mark.parametrize("ends", [(0, 1), (-31, 33), (-128, 127)])
def test_scores_kept_as_bytes_give_the_very_same_moments(ends):
    scores = np.random.default_rng(1).choice(ends, (10_000, 4), p=[0.01, 0.99])
    scores[0] = ends[0]
    narrow, wide = moments(scores.astype(np.int8)), moments(scores.astype(np.float64))
    assert narrow.covariance.tolist() == wide.covariance.tolist()
    assert narrow.means.tolist() == wide.means.tolist()


@pytest.mark.parametrize("high", [1, 64, 127])
def test_equal_totals_have_no_variance_however_high_and_alike_the_scores(high):
    scores = np.full((10_007, 3), high, np.int8)
    scores[0, 0] = scores[1:, 1] = high - 1
    summary = moments(scores)
    assert summary.variances.tolist() == pytest.approx([1 / 10_007, 1 / 10_007, 0], rel=1e-12)
    assert summary.total_variance == 0
