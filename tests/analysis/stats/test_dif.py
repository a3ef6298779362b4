import numpy as np
import pytest

from analysis.stats.dif import classify, mantel_haenszel, stratify
from analysis.stats.significance import holm
from common.undefined import Undefined
from tests import reference
from tests.analysis.stats.simulated_tests import degenerate_matrices, right_matrix, simulate_right


def compare(right, focal):
    strata = stratify(right == 1, focal.astype(int), 2)
    return [mantel_haenszel(strata, item, 1) for item in range(right.shape[1])]


@pytest.mark.parametrize("name", ["medical-admission-biology", "training-assessment"])
def test_every_figure_matches_r(name):
    facts = reference.facts(name)
    groups = reference.table(name)[facts["design"]["group"]["column"]].to_numpy()
    for focal, expected in facts["expected"]["dif"].items():
        results = compare(right_matrix(name), groups == focal)
        for item, result in zip(facts["design"]["items"], results, strict=True):
            for ours, theirs in [
                (result.odds_ratio, "odds_ratio"),
                (result.odds_ratio_interval, "odds_ratio_ci95"),
                (result.delta, "ets_delta"),
                (result.chi_square, "chi_square_corrected"),
                (result.p, "p_corrected"),
            ]:
                if expected["odds_ratio"]["value"][item] or "corrected" in theirs:
                    assert ours == pytest.approx(expected[theirs]["value"][item], rel=1e-9)
                else:
                    assert isinstance(ours, Undefined)


def test_a_weaker_group_is_no_bias_but_a_question_shifted_against_it_is():
    rng = np.random.default_rng(1)
    focal = np.arange(4000) % 2
    difficulties = np.tile(np.linspace(-1, 1, 20), (4000, 1))
    difficulties[:, 7] += focal
    right = simulate_right(rng, rng.normal(size=4000) - 0.7 * focal, 1, difficulties)
    results = compare(right, focal)
    assert "".join(result.ets_class for result in results) == "A" * 7 + "C" + "A" * 12
    assert results[7].harder_for_focal
    assert results[7].delta == pytest.approx(-2.35, abs=0.4)


@pytest.mark.parametrize(
    ("delta", "se", "p", "expected"),
    [
        (0.9, 0.1, 0.001, "A"),
        (3, 2, 0.2, "A"),
        (-1.4, 0.1, 0.001, "B"),
        (1.6, 0.5, 0.01, "B"),
        (-1.6, 0.3, 0.001, "C"),
    ],
)
def test_the_ets_class_needs_both_size_and_evidence(delta, se, p, expected):
    assert classify(delta, se, p) == expected


def test_a_question_that_one_group_never_gets_right_is_large_though_it_has_no_odds_ratio():
    focal = np.arange(40) % 2
    result = compare(np.column_stack([1 - focal, focal]), focal)[0]
    assert isinstance(result.odds_ratio, Undefined)
    assert (result.ets_class, result.harder_for_focal) == ("C", True)


def test_holm_steps_down_from_the_smallest_p():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert holm([]) == []


def test_row_and_question_order_change_nothing():
    rng = np.random.default_rng(2)
    right, focal = simulate_right(rng, rng.normal(size=90), 1, np.zeros(6)), np.arange(90) % 2
    assert compare(right[::-1, ::-1], focal[::-1])[::-1] == compare(right, focal)


@pytest.mark.filterwarnings("error")
def test_degenerate_matrices_give_no_error_and_no_nan():
    for right in degenerate_matrices():
        for focal in (np.arange(len(right)) % 2, np.zeros(len(right))):
            assert "nan" not in repr(compare(right, focal))
