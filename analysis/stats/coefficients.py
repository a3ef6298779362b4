"""Other estimates of internal consistency, alpha's interval, and the effect of test length."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtri

from analysis.stats.arrays import Floats
from analysis.stats.estimate import Interval
from analysis.stats.factor_fit import FactorFit, fit_factors
from analysis.stats.moments import NEGLIGIBLE, Moments
from analysis.stats.reliability import cronbach_alpha, why_no_coefficient
from common.undefined import Figure, Undefined

MORE_PEOPLE_THAN_ITEMS = Undefined("It needs more respondents than questions.")
FEW_VARYING = Undefined("It needs at least two questions on which scores differ.")


@dataclass(frozen=True)
class SplitHalf:
    correlation: Figure
    spearman_brown: Figure


def feldt_interval(summary: Moments) -> Interval | Undefined:
    """Alpha's 95% interval (Feldt, Woodruff & Salih, 1987).

    The limits are 1 − (1 − alpha) × F, at the 97.5th and 2.5th percentiles of F with n − 1 and
    (n − 1)(k − 1) degrees of freedom.
    """
    alpha = cronbach_alpha(summary)
    if isinstance(alpha, Undefined):
        return alpha
    df = summary.respondents - 1
    limits = 1 - (1 - alpha) * fdtri(df, df * (summary.items - 1), [0.975, 0.025])
    return Interval(*limits.tolist())


def standardised_alpha(summary: Moments) -> Figure:
    """Alpha on the correlations. Constant items have none, and are left out."""
    standardised = summary.standardised()
    if standardised.items < 2:
        return why_no_coefficient(summary) or FEW_VARYING
    return cronbach_alpha(standardised)


def lambda2(summary: Moments) -> Figure:
    """Guttman's (1945) λ2 = (Σc + √(k / (k − 1) × Σc²)) / variance of totals.

    The sums are over the covariances c between different items. Never below alpha.
    """
    if why := why_no_coefficient(summary):
        return why
    between = summary.covariance - np.diag(summary.variances)
    root = math.sqrt(summary.items / (summary.items - 1) * np.square(between).sum())
    return float(between.sum() + root) / summary.total_variance


def lambda6(summary: Moments) -> Figure:
    """Guttman's (1945) λ6 = 1 − Σe² / variance of totals.

    e² is an item's residual variance when regressed on all the others. Undefined when the
    covariance matrix of the varying items is singular.
    """
    if why := why_no_coefficient(summary):
        return why
    varying = summary.varying()
    if varying.respondents <= varying.items:
        return MORE_PEOPLE_THAN_ITEMS
    values, vectors = np.linalg.eigh(varying.standardised().covariance)
    if values[0] < NEGLIGIBLE * values[-1]:
        return Undefined("One question’s scores follow exactly from the others’.")
    errors = varying.variances / (np.square(vectors) @ (1 / values))
    return 1 - float(errors.sum()) / summary.total_variance


def split_half(summary: Moments) -> SplitHalf:
    """Items 1, 3, 5… against 2, 4, 6…: their correlation r, and 2r / (1 + r)."""
    if why := why_no_coefficient(summary):
        return SplitHalf(why, why)
    odd = summary.of_items(range(0, summary.items, 2)).total_variance
    even = summary.of_items(range(1, summary.items, 2)).total_variance
    if not odd or not even:
        why = Undefined("Everybody has the same score on one of the halves.")
        return SplitHalf(why, why)
    r = min(1.0, float(summary.covariance[::2, 1::2].sum()) / math.sqrt(odd * even))
    if r < -1 + NEGLIGIBLE:
        return SplitHalf(-1.0, Undefined("The two halves are exact opposites."))
    return SplitHalf(r, 2 * r / (1 + r))


def omega(summary: Moments) -> Figure:
    """McDonald's omega total on covariances: (Σλ)² / ((Σλ)² + Σψ).

    The loadings λ and unique variances ψ are those of one factor fitted by maximum likelihood.
    Undefined below three varying items, or when the fit does not settle on a proper solution.
    """
    if why := why_no_coefficient(summary):
        return why
    varying = summary.varying()
    if varying.items < 3:
        return Undefined("It needs at least three questions on which scores differ.")
    if varying.respondents <= varying.items:
        return MORE_PEOPLE_THAN_ITEMS
    loadings = factor_loadings(varying.standardised().covariance)
    if isinstance(loadings, Undefined):
        return loadings
    common = float(loadings @ np.sqrt(varying.variances)) ** 2
    return common / (common + float((1 - loadings**2) @ varying.variances))


def factor_loadings(correlations: Floats) -> Floats | Undefined:
    """One factor's maximum-likelihood loadings, unless it collapses onto an item."""
    fit = fit_factors(correlations, 1)
    if isinstance(fit, FactorFit) and not fit.collapsed:
        return fit.loadings[:, 0]
    return Undefined("A model with one common factor has no stable fit to these answers.")


def spearman_brown(coefficient: float, factor: float) -> float:
    """The reliability (0 to 1) of a test made `factor` times as long with similar items."""
    return factor * coefficient / (1 + (factor - 1) * coefficient)


def extra_items(coefficient: Figure, items: int, target: float) -> int | Undefined:
    """How many more similar items would reach `target`, by Spearman-Brown; 0 if it is reached."""
    if isinstance(coefficient, Undefined):
        return coefficient
    if coefficient <= 0:
        return Undefined("More questions of this kind would not help while alpha is 0 or below.")
    needed = items * target * (1 - coefficient) / (coefficient * (1 - target))
    return max(0, math.ceil(needed - 1e-9) - items)
