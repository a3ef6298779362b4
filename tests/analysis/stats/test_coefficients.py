import pytest

from analysis.stats import coefficients
from analysis.stats.moments import moments
from common.undefined import Undefined
from tests.analysis.stats.matrices import REFERENCE_SETS, reference_set, staircase_plus


@pytest.mark.parametrize("case", REFERENCE_SETS)
def test_coefficients_match_the_reference(case):
    scores, expected = reference_set(case)
    summary = moments(scores)
    interval, halves = coefficients.feldt_interval(summary), coefficients.split_half(summary)
    found = {
        "alpha_feldt_ci95": [interval.lower, interval.upper],
        "alpha_standardized": coefficients.standardised_alpha(summary),
        "lambda2": coefficients.lambda2(summary),
        "lambda6": coefficients.lambda6(summary),
        "split_half_r": halves.correlation,
        "split_half_spearman_brown": halves.spearman_brown,
    }
    for name, value in found.items():
        assert value == pytest.approx(expected[name]["value"], abs=1e-9), name


@pytest.mark.parametrize("case", REFERENCE_SETS)
def test_omega_and_its_loadings_match_the_reference(case):
    scores, expected = reference_set(case)
    summary = moments(scores)
    loadings = coefficients.factor_loadings(summary.standardised().covariance)
    assert coefficients.omega(summary) == pytest.approx(expected["omega_total"]["value"], abs=1e-4)
    assert abs(loadings) == pytest.approx(
        list(expected["item_loading_standardized"]["value"].values()), abs=1e-4
    )


def test_a_repeated_question_leaves_lambda6_and_omega_undefined():
    scores = reference_set("lsat6:unit")[0]
    summary = moments(scores[:, [0, 0, 1, 2, 3]])
    assert "follow exactly" in coefficients.lambda6(summary).reason
    assert "no stable fit" in coefficients.omega(summary).reason


def test_standardised_alpha_leaves_out_a_constant_item():
    with_constant = moments(staircase_plus([1, 1, 1, 1]))
    mean_r = (2 / 3**0.5 + 1 / 3) / 3
    assert coefficients.standardised_alpha(with_constant) == pytest.approx(
        3 * mean_r / (1 + 2 * mean_r)
    )


@pytest.mark.parametrize(("target", "extra"), [(0.5, 0), (0.7, 14), (0.8, 30), (0.9, 80)])
def test_spearman_brown_counts_the_questions_to_add(target, extra):
    assert coefficients.extra_items(0.5, 10, target) == extra
    assert coefficients.spearman_brown(0.5, (10 + extra) / 10) >= target - 1e-12


def test_no_length_rescues_a_negative_alpha():
    assert isinstance(coefficients.extra_items(-0.2, 10, 0.7), Undefined)
