"""The six intraclass correlations of Shrout and Fleiss (1979)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, fdtri

from analysis.stats.estimate import Interval
from analysis.stats.many_raters import Ratings, complete_entries
from common.undefined import Figure, Undefined

_NO_ERROR = Undefined("The ratings hold no error to measure this against.")
_ALIKE = Undefined("The entries differ too little for this figure.")


@dataclass(frozen=True)
class Icc:
    value: Figure
    interval: Interval | Undefined
    f: Figure
    df: tuple[int, int]
    p: Figure


def intraclass_correlations(ratings: Ratings) -> dict[str, Icc] | Undefined:
    """ICC1, ICC2, ICC3 and, for the mean of the k raters, ICC1k, ICC2k, ICC3k; complete entries.

    With mean squares B (between entries), W (within), J (raters) and E (residual):
    ICC1 = (B − W) / (B + (k − 1)W), one-way;
    ICC2 = (B − E) / (B + (k − 1)E + k(J − E)/n), two-way, absolute agreement;
    ICC3 = (B − E) / (B + (k − 1)E), two-way, consistency.
    Intervals come from the F distribution, ICC2's with Satterthwaite's degrees of freedom. The k
    forms and their limits are the single ones stepped up by Spearman-Brown, as in R's psych.
    Undefined with fewer than two complete entries, and when no rater tells the entries apart.
    """
    ratings = complete_entries(ratings)
    n, k = ratings.shape
    if n < 2 or k < 2:
        return Undefined("It takes two entries that every rater has rated.")
    if not np.ptp(ratings, axis=0).any():
        return Undefined("No rater tells the entries apart: each gave one value throughout.")

    centred = ratings - ratings.mean()
    entries, raters = centred.mean(axis=1), centred.mean(axis=0)
    residuals = centred - entries[:, None] - raters
    squares = np.array([k * entries @ entries, n * raters @ raters, (residuals**2).sum()])
    squares[squares < 1e-20 * squares.sum()] = 0  # Rounding error is not variance.
    between, judges, error = map(float, squares / [n - 1, k - 1, (n - 1) * (k - 1)])
    within = (judges + (n - 1) * error) / n

    def form(noise: float, df: int, bias: float = 0, interval_df: float | None = None) -> Icc:
        def icc(signal: float) -> float:
            return float((signal - noise) / (signal + (k - 1) * noise + bias))

        f: Figure = between / noise if noise else _NO_ERROR
        p = f if isinstance(f, Undefined) else float(fdtrc(n - 1, df, f))
        if between + (k - 1) * noise + bias <= 1e-12 * noise:
            return Icc(_ALIKE, _ALIKE, f, (n - 1, df), p)
        interval: Interval | Undefined = _ALIKE if noise or bias else _NO_ERROR
        if between and (noise or bias):
            quantiles = fdtri(n - 1, interval_df or df, [0.975, 0.025])
            interval = Interval(*(icc(between / float(q)) for q in quantiles))
        return Icc(icc(between), interval, f, (n - 1, df), p)

    two_way_df = (n - 1) * (k - 1)
    singles = {
        "ICC1": form(within, n * (k - 1)),
        "ICC2": form(
            error,
            two_way_df,
            k * (judges - error) / n,
            _satterthwaite(between, judges, error, n, k),
        ),
        "ICC3": form(error, two_way_df),
    }
    return singles | {f"{name}k": _for_mean(single, k) for name, single in singles.items()}


def _satterthwaite(between: float, judges: float, error: float, n: int, k: int) -> float:
    # Shrout and Fleiss's two terms with ICC2 written out and their common factor dropped.
    a, b = (between - error) * judges, (judges + (n - 1) * between) * error
    spread = a**2 / (k - 1) + b**2 / ((n - 1) * (k - 1))
    # A negative ICC2 can drive the approximation to 0, where F has no finite quantiles.
    return max(1.0, (a + b) ** 2 / spread) if spread else 1.0


def _for_mean(single: Icc, k: int) -> Icc:
    def stepped_up(r: Figure) -> Figure:
        if isinstance(r, Undefined) or 1 + (k - 1) * r < 1e-12:
            return _ALIKE
        return k * r / (1 + (k - 1) * r)

    interval = single.interval
    if isinstance(interval, Interval):
        lower, upper = stepped_up(interval.lower), stepped_up(interval.upper)
        if isinstance(lower, Undefined) or isinstance(upper, Undefined):
            interval = _ALIKE
        else:
            interval = Interval(lower, upper)
    return Icc(stepped_up(single.value), interval, single.f, single.df, single.p)
