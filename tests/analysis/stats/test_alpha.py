import numpy as np
import pytest

from analysis.reliability.wording import coefficient
from analysis.stats.reliability import badge, kuder_richardson, reliability
from common.undefined import Undefined
from tests import reference
from tests.analysis.stats.matrices import (
    REFERENCE_SETS,
    SCORINGS,
    STAIRCASE,
    TESTS,
    graded,
    matrix,
    reference_set,
)


@pytest.mark.parametrize("case", REFERENCE_SETS)
def test_headline_figures_match_the_reference(case):
    scores, expected = reference_set(case)
    result = reliability(scores)
    assert result.alpha == pytest.approx(expected["alpha"]["value"], abs=1e-9)
    assert result.sem == pytest.approx(expected["sem"]["value"], abs=1e-9)
    assert result.score_sd == pytest.approx(expected["sd_sample"]["value"], abs=1e-9)
    assert (result.respondents, result.items) == (expected["n"], expected["k"])


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize("name", TESTS)
def test_kuder_richardson_ignores_weights_and_penalties(name, scoring):
    expected = reference.facts(name)["expected"]["right_wrong"]
    result = kuder_richardson(graded(name, scoring)[0])
    assert result.kr20 == pytest.approx(expected["kr20"]["value"], abs=1e-9)
    assert result.kr21 == pytest.approx(expected["kr21"]["value"], abs=1e-9)


def test_kr20_stands_in_when_weights_make_all_totals_equal():
    result = reliability(matrix("1110", "0003", "1110"))
    assert isinstance(result.alpha, Undefined)
    assert result.label is None
    assert result.kr20 == pytest.approx(0)
    assert result.sem == 0


def test_equal_totals_are_recognised_through_rounding_error():
    scores = np.array([[0.1, 0.2, 0.0], [0.0, 0.0, 0.3], [0.3, 0.0, 0.0]])
    assert "same total" in reliability(scores).alpha.reason


def test_large_values_lose_no_precision():
    assert reliability(matrix(*STAIRCASE) + 1e9).alpha == pytest.approx(0.75, abs=1e-12)


def test_more_than_255_right_answers_are_counted():
    assert reliability(matrix("1" * 300, "0" * 300)).kr20 == 1


@pytest.mark.parametrize(
    ("alpha", "label", "shown"),
    [
        (0.9, "Excellent", "0.900"),
        (0.89996, "Good", "0.899"),
        (0.8, "Good", "0.800"),
        (0.7, "Acceptable", "0.700"),
        (0.6996, "Questionable", "0.699"),
        (0.6877, "Questionable", "0.688"),
        (-2.6667, "Questionable", "−2.667"),
    ],
)
def test_the_shown_figure_never_contradicts_its_badge(alpha, label, shown):
    assert (badge(alpha), coefficient(alpha)) == (label, shown)


def test_an_alpha_of_exactly_a_threshold_earns_its_badge():
    # Two items with variances 1 and 1 and covariance 2/3 have an alpha of 0.8 at any scale.
    scores = matrix("11", "11", "11", "11", "11", "10", "01", "00", "00", "00", "00", "00")
    assert {reliability(scores * scale).label for scale in np.linspace(0.1, 3, 30)} == {"Good"}
