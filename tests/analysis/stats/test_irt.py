import numpy as np
import pytest

from analysis.stats import irt
from analysis.stats.irt import fit_irt
from common.undefined import Undefined
from tests import reference
from tests.analysis.stats.simulated_tests import degenerate_matrices, right_matrix, simulate_right

TESTS = ["icar-ability", "lsat6", "medical-admission-biology", "training-assessment"]
SLOPES, DIFFICULTIES = np.linspace(0.7, 1.8, 8), np.array([1, -1, 0, 0.5, -1.5, 1.2, -0.5, 0])


def simulated(seed, respondents, slopes=SLOPES):
    rng = np.random.default_rng(seed)
    return simulate_right(rng, rng.normal(size=respondents), slopes, DIFFICULTIES)


def estimates(fit, name):
    return [getattr(item, name) for item in fit.items]


def near(statistic, tolerance):
    value = statistic["value"]
    return pytest.approx([*value.values()] if isinstance(value, dict) else value, abs=tolerance)


@pytest.mark.parametrize("name", TESTS)
def test_the_rasch_fit_matches_mirt(name):
    expected = reference.facts(name)["expected"]["irt"]["rasch"]
    fit = fit_irt(right_matrix(name), "rasch")
    assert estimates(fit, "difficulty") == near(expected["b"], 0.001)
    assert fit.ability_variance == near(expected["ability_variance"], 0.005)
    assert fit.log_likelihood == near(expected["log_likelihood"], 0.1)


@pytest.mark.parametrize("name", TESTS)
def test_the_two_parameter_fit_matches_mirt(name):
    expected = reference.facts(name)["expected"]["irt"]["two_pl"]
    fit = fit_irt(right_matrix(name), "2pl")
    assert estimates(fit, "slope") == near(expected["a"], 0.001)
    assert estimates(fit, "difficulty") == near(expected["b"], 0.001)
    assert fit.log_likelihood == near(expected["log_likelihood"], 0.1)


@pytest.mark.parametrize(
    ("model", "slopes", "names"),
    [("rasch", 1.2, ["difficulty"]), ("2pl", SLOPES, ["difficulty", "slope"])],
)
def test_standard_errors_match_the_spread_over_repeated_samples(model, slopes, names):
    fits = [fit_irt(simulated(seed, 2000, slopes), model) for seed in range(40)]
    for name in names:
        spread = np.std([estimates(fit, name) for fit in fits], axis=0, ddof=1)
        claimed = np.mean([estimates(fit, f"{name}_se") for fit in fits], axis=0)
        assert np.mean(spread / claimed) == pytest.approx(1, abs=0.1)


def test_the_reliability_and_the_spread_of_people_match_the_true_abilities():
    rng = np.random.default_rng(1)
    abilities = rng.normal(scale=1.5, size=20_000)
    right = simulate_right(rng, abilities, 1, DIFFICULTIES)
    fit, edges = fit_irt(right, "rasch"), np.array([-99, -2, -0.5, 0, 1, 99])
    truth = np.corrcoef(abilities, right.sum(axis=1))[0, 1] ** 2
    assert fit.reliability == pytest.approx(truth, abs=0.015)
    assert fit.people_between(edges) == pytest.approx(np.histogram(abilities, edges)[0], rel=0.05)


def test_an_item_adds_a_quarter_of_its_squared_slope_to_the_information_at_its_difficulty():
    item = irt.ItemFit(slope=2, intercept=-2, difficulty=1, slope_se=0.1, difficulty_se=0.1)
    fit = irt.IrtFit((item, item, item), np.zeros(1), 1, 0.5, -1, 1)
    assert fit.information(np.array([1.0])) == pytest.approx([3])


def test_a_reversed_question_gets_a_negative_slope_and_a_flat_one_no_difficulty():
    fit = fit_irt(simulated(1, 10_000, np.array([-1, 0, *SLOPES[2:]])), "2pl")
    assert fit.items[0].slope == pytest.approx(-1, abs=0.15)
    assert isinstance(fit.items[1].difficulty, Undefined)


def test_a_repeated_question_gives_no_two_parameter_fit():
    right = simulated(1, 300)
    assert fit_irt(np.hstack([right, right[:, :1], right[:, :1]]), "2pl") == irt.NOT_CONVERGED


def test_running_out_of_cycles_gives_no_fit(monkeypatch):
    monkeypatch.setattr(irt, "MAX_CYCLES", 2)
    assert fit_irt(simulated(1, 300), "2pl") == irt.NOT_CONVERGED


@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_row_and_question_order_change_nothing(model):
    right = simulated(2, 300)
    before, after = fit_irt(right, model), fit_irt(right[::-1, ::-1], model)
    assert estimates(after, "difficulty")[::-1] == pytest.approx(estimates(before, "difficulty"))
    assert after.people_at_nodes == pytest.approx(before.people_at_nodes)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", ["rasch", "2pl"])
def test_degenerate_matrices_give_no_error_and_no_nan(model):
    for right in degenerate_matrices():
        assert "nan" not in repr(fit_irt(right, model))
