"""Rasch and two-parameter logistic models, by marginal maximum likelihood."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit, logit

from analysis.stats.arrays import Floats
from common.undefined import Figure, Undefined

Model = Literal["rasch", "2pl"]

MIN_ITEMS = 3
MAX_CYCLES = 500
TOLERANCE = 1e-5
# Past this a curve is a step, and the likelihood goes on rising for ever.
MAX_SLOPE = 10
# Below this a curve is all but flat, and the point where it crosses one half means nothing.
MIN_SLOPE = 0.1
# Flatter than this in any direction, the likelihood has a ridge and no peak.
MIN_CURVATURE = 0.01

NODES = np.linspace(-6, 6, 121)
LOG_PRIOR = -(NODES**2) / 2 - np.log(np.exp(-(NODES**2) / 2).sum())
SCORE_POINTS = 512
ROWS_AT_ONCE = 20_000

NOT_CONVERGED = Undefined(
    "The fit did not converge, so no estimates are shown. This happens with few respondents, "
    "with questions that have little in common, and with questions that repeat each other."
)


@dataclass(frozen=True)
class ItemFit:
    slope: float
    intercept: float
    difficulty: Figure
    slope_se: Figure
    difficulty_se: Figure


@dataclass(frozen=True)
class IrtFit:
    """`reliability` is the share of the variance of ability that the answers account for."""

    items: tuple[ItemFit, ...]
    people_at_nodes: Floats
    ability_variance: float
    reliability: float
    log_likelihood: float
    cycles: int

    def curves(self, abilities: Floats) -> Floats:
        """The chance of a right answer, items × abilities."""
        return np.array([expit(item.slope * abilities + item.intercept) for item in self.items])

    def information(self, abilities: Floats) -> Floats:
        """Test information, Σ a²·P·(1 − P); an ability's standard error is 1 / √information."""
        right = self.curves(abilities)
        total: Floats = np.square([item.slope for item in self.items]) @ (right * (1 - right))
        return total

    def people_between(self, edges: Floats) -> Floats:
        """The expected number of respondents in each stretch of ability; the end ones are open.

        Summing everybody's posterior avoids the spikes that one estimate a person would give.
        """
        below = self.people_at_nodes.cumsum() - self.people_at_nodes / 2
        inner = np.interp(edges[1:-1], NODES * self.ability_variance**0.5, below)
        return np.asarray(np.diff(inner, prepend=0, append=self.people_at_nodes.sum()))


def fit_irt(right: Floats, model: Model) -> IrtFit | Undefined:
    """Fit P(right) = logistic(a·(θ − b)) to a 0/1 matrix, respondents × items.

    2PL: θ is N(0, 1). Rasch: every a is 1, and θ is normal with mean 0 and an estimated variance.
    The method is Bock and Aitkin's (1981) EM, with parameter expansion (Liu, Rubin and Wu, 1998)
    and standard errors from the observed information (Louis, 1982).

    Undefined with under three items, with an item that everybody has right or wrong, and whenever
    the cycles do not settle on a maximum.
    """
    respondents, items = right.shape
    if items < MIN_ITEMS:
        return Undefined("The model needs three questions that some get right and some get wrong.")
    number_right = right.sum(axis=0)
    if ((number_right == 0) | (number_right == respondents)).any():
        return Undefined("A question that everybody gets right, or wrong, cannot be fitted.")

    slope, intercept = np.ones(items), logit(number_right / respondents)
    for cycle in range(1, MAX_CYCLES + 1):
        posterior = _Posterior(right, slope, intercept)
        new_slope, new_intercept = _improve(posterior, number_right, model)
        if not MIN_SLOPE < np.abs(new_slope).max() < MAX_SLOPE:
            break
        if np.abs([new_slope - slope, new_intercept - intercept]).max() < TOLERANCE:
            return _summarise(posterior, number_right, model, cycle)
        # Reversing every slope fits equally well; higher ability should mean more right answers.
        slope, intercept = new_slope * np.copysign(1, new_slope.sum()), new_intercept
    return NOT_CONVERGED


class _Posterior:
    """What each respondent's answers say of their ability, given the items' curves.

    It depends on the answers only through the score Σ a·x. So it is worked out on a fine grid of
    scores, and each person is shared between the two nearest points.
    """

    def __init__(self, right: Floats, slope: Floats, intercept: Floats) -> None:
        self.right, self.slope, self.intercept = right, slope, intercept
        score = right @ slope
        grid, step = np.linspace(score.min(), score.max() + 1e-6, SCORE_POINTS, retstep=True)
        position = (score - grid[0]) / step
        self.lower = position.astype(np.intp)
        self.upper_share = position - self.lower
        self.people = self.onto_grid(1.0)

        logits = np.outer(NODES, slope) + intercept
        self.chance = expit(logits)
        log_joint = np.outer(grid, NODES) + (LOG_PRIOR - np.logaddexp(0, logits).sum(axis=1))
        peak = log_joint.max(axis=1)
        joint = np.exp(np.maximum(log_joint - peak[:, None], -100))  # Underflow is slow.
        marginal = joint.sum(axis=1)
        self.log_marginal = peak + np.log(marginal)
        self.weights = joint / marginal[:, None]
        self.mean = self.weights @ NODES
        self.at_node = self.people @ self.weights

    def onto_grid(self, values: Floats | float) -> Floats:
        """Sum one value a person at each grid point."""
        upper = values * self.upper_share
        total = np.bincount(self.lower, values - upper, SCORE_POINTS)
        return np.asarray(total + np.bincount(self.lower + 1, upper, SCORE_POINTS), np.float64)

    def per_person(self, values: Floats) -> Floats:
        """Interpolate one value a grid point for each person."""
        return np.asarray(values[self.lower] + np.diff(values)[self.lower] * self.upper_share)

    def curvature(self) -> tuple[Floats, Floats, Floats]:
        """Each item's information if abilities were known: intercept, mixed and slope terms."""
        spread = self.at_node[:, None] * self.chance * (1 - self.chance)
        return spread.sum(axis=0), NODES @ spread, NODES**2 @ spread


def _improve(posterior: _Posterior, number_right: Floats, model: Model) -> tuple[Floats, Floats]:
    """One Newton step for every item, then a rescaling that returns ability to N(0, 1)."""
    at_node, chance = posterior.at_node, posterior.chance
    by_intercept = number_right - at_node @ chance
    by_slope = posterior.per_person(posterior.mean) @ posterior.right - (at_node * NODES) @ chance
    level, mixed, steep = posterior.curvature()
    pull, resistance = by_slope - mixed / level * by_intercept, steep - mixed**2 / level
    if model == "rasch":
        pull, resistance = pull.mean(keepdims=True), resistance.mean(keepdims=True)
    slope_step = np.clip(pull / resistance, -1, 1)
    slope = posterior.slope + slope_step
    intercept = posterior.intercept + np.clip((by_intercept - mixed * slope_step) / level, -1, 1)

    mean = np.average(NODES, weights=at_node)
    sd = np.sqrt(np.average((NODES - mean) ** 2, weights=at_node))
    return slope * sd, intercept + slope * mean


def _observed_information(posterior: _Posterior) -> Floats:
    """Intercepts then slopes: the information with abilities known, less what not knowing costs."""
    right, weights = posterior.right, posterior.weights
    items = right.shape[1]
    level, mixed, steep = (np.diag(term) for term in posterior.curvature())
    information = np.block([[level, mixed], [mixed, steep]])

    expected = np.hstack([posterior.chance, NODES[:, None] * posterior.chance])
    mean_expected = weights @ expected
    information -= (expected.T * posterior.at_node) @ expected
    information += (mean_expected.T * posterior.people) @ mean_expected

    deviation = NODES - posterior.mean[:, None]
    right_on_grid = np.array([posterior.onto_grid(column) for column in right.T])
    cross = right_on_grid @ (weights * deviation) @ expected
    information[items:] += cross
    information[:, items:] += cross.T

    variance = posterior.per_person((weights * deviation**2).sum(axis=1))
    for start in range(0, len(right), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        information[items:, items:] -= (right[rows].T * variance[rows]) @ right[rows]
    return information


def _summarise(
    posterior: _Posterior, number_right: Floats, model: Model, cycles: int
) -> IrtFit | Undefined:
    slope, intercept = posterior.slope, posterior.intercept
    items = len(slope)
    # Maps the model's free parameters to the intercepts and slopes.
    free = np.eye(2 * items)
    if model == "rasch":
        free = np.column_stack([free[:, :items], free[:, items:].sum(axis=1)])
    information = free.T @ _observed_information(posterior) @ free
    if np.linalg.eigvalsh(information)[0] < MIN_CURVATURE:
        return NOT_CONVERGED
    covariance = free @ np.linalg.inv(information) @ free.T

    # The Rasch model's one slope is the standard deviation of ability.
    scale = float(slope[0]) if model == "rasch" else 1.0
    fits = tuple(
        _rasch_item(float(intercept[item]), float(covariance[item, item]))
        if model == "rasch"
        else _two_parameter_item(
            float(slope[item]), float(intercept[item]), covariance[item::items, item::items]
        )
        for item in range(items)
    )
    return IrtFit(
        items=fits,
        people_at_nodes=posterior.at_node,
        ability_variance=scale**2,
        reliability=float(posterior.per_person(posterior.mean).var()),
        log_likelihood=float(posterior.people @ posterior.log_marginal + number_right @ intercept),
        cycles=cycles,
    )


def _rasch_item(intercept: float, variance: float) -> ItemFit:
    fixed = Undefined("The Rasch model fixes every slope at 1.")
    return ItemFit(1.0, intercept, -intercept, fixed, variance**0.5)


def _two_parameter_item(slope: float, intercept: float, covariance: Floats) -> ItemFit:
    slope_se = float(np.sqrt(covariance[1, 1]))
    if abs(slope) < MIN_SLOPE:
        flat = Undefined("The curve is nearly flat, so it has no meaningful difficulty.")
        return ItemFit(slope, intercept, flat, slope_se, flat)
    gradient = np.array([-1 / slope, intercept / slope**2])
    difficulty_se = float(np.sqrt(gradient @ covariance @ gradient))
    return ItemFit(slope, intercept, -intercept / slope, slope_se, difficulty_se)
