"""A comparison in words."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from analysis.blocks.compare.comparison import Comparison, Table
from analysis.blocks.compare.sides import name_of
from analysis.formatting import bounded, fixed, number, p_clause, percent
from analysis.naming import gist
from analysis.stats.crosstab import Association
from analysis.stats.group_means import GroupMean, WelchTest
from analysis.stats.significance import SIGNIFICANCE
from common.direction import isolated
from common.undefined import Undefined

FEWEST_FOR_A_SHARE = 5
FEWEST_FOR_A_MEAN = 2


@dataclass(frozen=True)
class Verdict:
    label: str
    tone: str
    why: str = ""


def verdict(found: Comparison) -> Verdict:
    if isinstance(found.test, Undefined):
        return Verdict(_("No test"), "", found.test.reason)
    if found.p is None:
        why = _("Too many counts are small to tell a difference from chance.")
        return Verdict(_("Too few to tell"), "", why)
    if found.is_clear:
        return Verdict(_("Clear difference"), "info", _("That is more than chance would explain."))
    if found.p < SIGNIFICANCE:
        why = _("Among several comparisons, one such gap can turn up by chance.")
        return Verdict(_("Possible difference"), "warn", why)
    return Verdict(_("No clear difference"), "", _("A gap of this size could be chance."))


def biggest_difference(found: Comparison) -> str:
    """The one contrast that a reader would point to in the picture.

    Small groups are passed over, since one person is always at 0% or 100%. The picture still shows
    them, so the sentence then says which groups it is about.
    """
    sizes = found.table.row_totals if found.table else [group.n for _name, group in _groups(found)]
    answered = [row for row, size in enumerate(sizes) if size]
    fewest = FEWEST_FOR_A_SHARE if found.table else FEWEST_FOR_A_MEAN
    large = [row for row in answered if sizes[row] >= fewest]
    used = large if len(large) > 1 else answered
    if len(used) < 2:
        return ""
    if found.table:
        sentence = _difference_in_shares(found.rows, found.table, used)
    else:
        sentence = _difference_in_means(_groups(found), used)
    if used == answered:
        return sentence
    scope = _("%(sentence)s (counting only groups of %(fewest)d or more).")
    return scope % {"fewest": fewest, "sentence": sentence.removesuffix(".")}


def _difference_in_means(groups: list[tuple[str, GroupMean]], used: list[int]) -> str:
    means = [(group.mean, name) for name, group in (groups[row] for row in used)]
    (low, lowest), (high, highest) = min(means), max(means)
    if fixed(low) == fixed(high):
        return _("Every group has a mean of %s.") % fixed(low)
    return _("The mean runs from %(low)s for “%(lowest)s” to %(high)s for “%(highest)s”.") % {
        "low": fixed(low),
        "lowest": _brief(lowest),
        "high": fixed(high),
        "highest": _brief(highest),
    }


def _difference_in_shares(rows: list[str], table: Table, used: list[int]) -> str:
    shares = np.array(table.counts)[used] / np.array(table.row_totals)[used, None]
    column = int(np.ptp(shares, axis=0).round(9).argmax())
    lowest, highest = shares[:, column].argmin(), shares[:, column].argmax()
    low, high = percent(shares[lowest, column]), percent(shares[highest, column])
    if low == high:
        return _("The groups answered alike, to within one percentage point.")
    return _(
        "The answer “%(answer)s” differs most: it came from %(high)s of the group “%(highest)s”, "
        "but from %(low)s of the group “%(lowest)s”."
    ) % {
        "answer": _brief(table.columns[column]),
        "low": low,
        "lowest": _brief(rows[used[lowest]]),
        "high": high,
        "highest": _brief(rows[used[highest]]),
    }


def _brief(label: str) -> str:
    """Shortened, so that it can be quoted in a sentence."""
    return isolated(gist(label.strip('“”"') or label, 80))


def _groups(found: Comparison) -> list[tuple[str, GroupMean]]:
    return list(zip(found.rows, found.means.groups, strict=True)) if found.means else []


def statistics(found: Comparison) -> list[str]:
    """The stats line, part by part."""
    if isinstance(test := found.test, Association):
        parts = [
            _("Chi-square = %s") % fixed(test.chi_square),
            f"df = {test.df}",
            p_clause(test.p),
            _("Cramér’s V = %s") % fixed(test.cramers_v),
        ]
        if test.fisher_p is not None:
            parts.append(_("Fisher’s exact test: %s") % p_clause(test.fisher_p))
        if test.simulated_p is not None:
            parts.append(_("Simulated %s") % p_clause(test.simulated_p))
        return parts
    return mean_statistics(found)


def mean_statistics(found: Comparison) -> list[str]:
    if not found.means or not isinstance(test := found.means.test, WelchTest):
        return []
    return [
        _("Welch’s F = %s") % fixed(test.f),
        f"df = {test.df1}, {test.df2:.1f}",
        p_clause(test.p),
        _("Eta squared = %s") % fixed(found.means.eta_squared),
    ]


def caution(found: Comparison) -> str:
    test = found.test
    if isinstance(test, WelchTest) and any(group.n == 1 for _name, group in _groups(found)):
        return _("Groups of one are left out of the test.")
    if not isinstance(test, Association) or not test.small_cells:
        return ""
    small = ngettext(
        "Small expected counts: %(small)d of %(cells)d cells expects fewer than 5.",
        "Small expected counts: %(small)d of %(cells)d cells expect fewer than 5.",
        test.small_cells,
    ) % {"small": test.small_cells, "cells": test.cells}
    if test.fisher_p is not None:
        return small + " " + _("Go by Fisher’s test.")
    if test.simulated_p is not None:
        return small + " " + _("The simulated p is the one to trust.")
    if test.best_p is None:
        return small + " " + _("The p value cannot be relied on.")
    return small


def citation(by: str, found: Comparison) -> str:
    """A methods-and-results paragraph in APA style."""
    test = found.test
    names = {"by": isolated(by), "question": isolated(name_of(found.question))}
    if isinstance(test, Association):
        method = _(
            "The association between %(by)s and %(question)s was examined with Pearson’s "
            "chi-square test of independence, without continuity correction."
        )
        result = f"χ²({test.df}, N = {number(test.n)}) = {fixed(test.chi_square)}, {_p(test.p)}"
        result += ", " + _("Cramér’s V = %s") % bounded(fixed(test.cramers_v))
        if test.fisher_p is not None:
            result += "; " + _("Fisher’s exact test, %s") % _p(test.fisher_p)
        if test.simulated_p is not None:
            result += "; " + _("Monte Carlo %s") % _p(test.simulated_p)
    elif isinstance(test, WelchTest) and found.means:
        method = _("%(question)s was compared across levels of %(by)s with Welch’s one-way ANOVA.")
        result = f"F({test.df1}, {test.df2:.2f}) = {fixed(test.f)}, {_p(test.p)}"
        result += f", η² = {bounded(fixed(found.means.eta_squared))}"
    else:
        return ""
    if found.p is None:
        outcome = _("Expected counts were too small for a dependable test, %s.")
    elif found.p < SIGNIFICANCE:
        outcome = _("The result was statistically significant, %s.")
    else:
        outcome = _("The result was not statistically significant, %s.")
    parts = [method % names, outcome % result]
    if found.tests > 1 and found.adjusted_p is not None:
        adjusted = {"tests": found.tests, "p": _p(found.adjusted_p)}
        parts.append(_("With Holm’s adjustment for %(tests)d comparisons, %(p)s.") % adjusted)
    if not found.table:
        described = (
            f"{isolated(name)} (M = {fixed(group.mean)}, SD = {fixed(group.sd)},"
            f" n = {number(group.n)})"
            for name, group in _groups(found)
            if group.n > 1
        )
        parts.append(_("The groups were %s.") % "; ".join(described))
    return " ".join(parts)


def _p(p: float) -> str:
    return "p > .999" if p >= 0.9995 else bounded(p_clause(p))
