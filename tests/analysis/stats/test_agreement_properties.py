import dataclasses
import math

import numpy as np
import pytest
from scipy import stats

from analysis.stats.crosstab import association, cross_count
from analysis.stats.group_means import compare_means
from analysis.stats.harshness import leanings
from analysis.stats.icc import intraclass_correlations
from analysis.stats.kappa import WEIGHTINGS, cohen_kappa
from analysis.stats.many_raters import fleiss_kappa, gwet_ac1, krippendorff_alpha, raw_agreement
from common.undefined import Undefined

pytestmark = pytest.mark.filterwarnings("error")
K = 4


def table_of(ratings):
    return cross_count(*np.nan_to_num(ratings[:, :2]).astype(int).T, (K, K))


def nominal_figures(ratings):
    return [
        cohen_kappa(table_of(ratings)),
        raw_agreement(ratings),
        fleiss_kappa(ratings),
        gwet_ac1(ratings, K),
        krippendorff_alpha(ratings, "nominal"),
    ]


def ordered_figures(ratings):
    return [
        [cohen_kappa(table_of(ratings), weighting) for weighting in WEIGHTINGS],
        krippendorff_alpha(ratings, "ordinal"),
        krippendorff_alpha(ratings / 10, "interval"),
        intraclass_correlations(ratings / 10),
    ]


def all_figures(ratings):
    groups = np.nan_to_num(ratings[:, 0]).astype(int)
    return [
        nominal_figures(ratings),
        ordered_figures(ratings),
        leanings(ratings / 10),
        association(table_of(ratings)),
        compare_means(ratings[:, 1] / 10, groups, K),
    ]


def leaves(value):
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [leaf for part in value for leaf in leaves(part)]
    return [value]


def samples(count, most_entries):
    random = np.random.default_rng(11)
    for _ in range(count):
        shape = random.integers(most_entries + 1), random.integers(2, 5)
        ratings = random.integers(1, random.integers(2, K + 2), shape).astype(float)
        ratings[random.random(shape) < random.choice([0, 0, 0.2, 0.7])] = np.nan
        yield random, ratings


def test_no_tiny_or_constant_matrix_raises_or_gives_nan():
    for _, ratings in samples(400, most_entries=4):
        numbers = [leaf for leaf in leaves(all_figures(ratings)) if isinstance(leaf, float)]
        assert all(math.isfinite(number) and abs(number) < 1e9 for number in numbers), ratings


def test_the_order_of_entries_changes_nothing():
    for random, ratings in samples(60, most_entries=25):
        shuffled = all_figures(random.permutation(ratings))
        assert leaves(shuffled) == pytest.approx(leaves(all_figures(ratings)), abs=1e-9)


def test_relabelling_categories_changes_no_nominal_figure():
    for _, ratings in samples(60, most_entries=25):
        relabelled = nominal_figures(ratings % K + 1)
        assert leaves(relabelled) == pytest.approx(leaves(nominal_figures(ratings)), abs=1e-9)


def test_reversing_the_scale_or_swapping_raters_changes_no_ordered_figure():
    for _, ratings in samples(60, most_entries=25):
        mirrored = K + 1 - ratings
        mirrored[:, [0, 1]] = mirrored[:, [1, 0]]
        wanted = leaves(ordered_figures(ratings))
        assert leaves(ordered_figures(mirrored)) == pytest.approx(wanted, abs=1e-9)


def test_the_callers_ratings_are_left_as_they_were():
    ratings = np.array([[1.0, 2], [3, 3], [4, 2]])
    all_figures(ratings)
    assert ratings.tolist() == [[1, 2], [3, 3], [4, 2]]


def test_an_unused_category_keeps_its_place_in_the_weights():
    table = [[4, 1, 0, 1], [1, 3, 0, 1], [0, 0, 0, 0], [0, 1, 0, 4]]
    # Mean distance 9/16 against 348/256 by chance.
    assert cohen_kappa(table, "linear").value == pytest.approx(1 - (9 / 16) / (348 / 256))


def test_perfect_agreement_is_one_and_claims_no_interval():
    kappa = cohen_kappa([[3, 0], [0, 2]])
    assert kappa.value == 1
    assert isinstance(kappa.interval, Undefined)
    icc = intraclass_correlations(np.array([[0.1, 0.1], [0.2, 0.2], [0.7, 0.7]]))["ICC2"]
    assert icc.value == 1
    assert isinstance(icc.interval, Undefined)


def test_one_category_throughout_gives_no_kappa():
    assert "the same" in cohen_kappa([[5, 0], [0, 0]]).reason


def test_a_rater_is_compared_on_shared_entries_only():
    ratings = np.array([[5, 6], [7, 7], [2, 4], [8, 9], [1, np.nan], [np.nan, 10]])
    first, second = leanings(ratings)
    paired = stats.ttest_rel(ratings[:4, 0], ratings[:4, 1]).confidence_interval()
    assert (first.entries, first.lower, first.higher) == (4, 3, 0)
    assert (first.difference.value, second.difference.value) == (-1, 1)
    assert leaves(first.difference.interval) == pytest.approx(list(paired))
