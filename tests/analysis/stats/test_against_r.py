"""Every statistic against R, on synthetic data. These tests need neither R nor outside data.

To add one, give it a value in `make_synthetic.R`, run that, and compute it in `figures.py`.
"""

import ast
from fnmatch import fnmatch
from pathlib import Path

import pytest

from analysis import stats
from common.undefined import Undefined
from tests.analysis.stats.figures import FIGURES, read

EXPECTED = read("synthetic_expected.json")

CLOSED_FORM = {"rel": 1e-9, "abs": 1e-14}
APPROXIMATE = {
    # Both sides iterate towards an optimum.
    "coefficients.factor_loadings/*": {"abs": 1e-6},
    "coefficients.omega": {"abs": 1e-7},
    "factor_fit.fit_factors/*": {"abs": 1e-6},
    "rotation.oblimin/*": {"abs": 1e-5},
    # Scorelens sums over a grid.
    "decisions.judge_decisions/*": {"abs": 2e-5},
    "irt.IrtFit.people_between/*": {"abs": 0.2},
    "irt.fit_irt/*/log_likelihood": {"rel": 1e-5},
    "irt.*": {"abs": 2e-4},
    # Both sides simulate, with different random numbers.
    "assumptions.dimensions/chance/*": {"abs": 0.04},
    "factorability.*chance*": {"abs": 0.025},
    "crosstab.association/sparse/simulated_p": {"abs": 0.01},
}

NOT_STATISTICS = {
    # Verdicts: a statistic held against a threshold.
    "crosstab.Association.stands_out",
    "dif.classify",
    "factorability.copies",
    "factorability.redundant",
    "harshness.Leaning.beyond_chance",
    "items.verdict",
    "key_check.KeyReview.strong",
    "reliability.badge",
    "reliability.why_no_coefficient",
    # Selecting, counting and reshaping.
    "binning.Bins.merged",
    "decisions.ScoreModel.share",
    "estimate.limits",
    "many_raters.complete_entries",
    "many_raters.ratings_per_entry",
    "moments.Moments.items",
    "moments.Moments.of_items",
    "moments.Moments.varying",
    "pairwise.Pairwise.of_items",
}
# R gives these as part of the result that holds them.
CHECKED_WITHIN_ANOTHER = {"key_check.OptionUse.thirds"}


def paired(found, expected, path):
    """Each single value that R gave, with its path and the value that Scorelens has there."""
    if isinstance(expected, dict | list):
        assert expected, path
        assert not isinstance(found, Undefined), path
    if isinstance(expected, dict):
        for name, value in expected.items():
            part = found[name] if isinstance(found, dict) else getattr(found, name)
            yield from paired(part, value, f"{path}/{name}")
    elif isinstance(expected, list):
        for place, values in enumerate(zip(found, expected, strict=True)):
            yield from paired(*values, f"{path}/{place}")
    else:
        yield path, None if isinstance(found, Undefined) else found, expected


def agrees(path, found, expected):
    if expected is None or isinstance(expected, str | bool):
        return found == expected
    tolerances = (each for paths, each in APPROXIMATE.items() if fnmatch(path, paths))
    return found == pytest.approx(expected, **next(tolerances, CLOSED_FORM))


def public_functions(parent, prefix):
    for node in parent.body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and not node.name.startswith("_"):
            name = f"{prefix}.{node.name}"
            yield from public_functions(node, name) if isinstance(node, ast.ClassDef) else [name]


@pytest.mark.parametrize("name", FIGURES)
def test_the_statistic_agrees_with_r(name):
    differences = {
        path: (found, expected)
        for path, found, expected in paired(FIGURES[name](), EXPECTED[name], name)
        if not agrees(path, found, expected)
    }

    assert not differences


def test_every_public_function_is_checked_against_r_or_declared_not_a_statistic():
    package = Path(stats.__file__).parent
    public = {
        name
        for path in package.rglob("*.py")
        for name in public_functions(
            ast.parse(path.read_bytes()), ".".join(path.relative_to(package).with_suffix("").parts)
        )
    }

    assert public - NOT_STATISTICS - CHECKED_WITHIN_ANOTHER == set(FIGURES) == set(EXPECTED)
    assert public >= NOT_STATISTICS
