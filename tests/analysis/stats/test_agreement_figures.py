import numpy as np
import pytest

from analysis.stats.crosstab import cross_count
from analysis.stats.icc import intraclass_correlations
from analysis.stats.kappa import WEIGHTINGS, cohen_kappa
from analysis.stats.many_raters import (
    complete_entries,
    fleiss_kappa,
    gwet_ac1,
    krippendorff_alpha,
    raw_agreement,
)
from tests import reference

PAIRS = ["role-play-ratings", "ms-diagnosis-winnipeg", "vision-grades"]
CATEGORICAL = [*PAIRS, "krippendorff-missing", "psychiatric-diagnoses"]


def load(name):
    facts = reference.facts(name)
    categories = facts["design"].get("categories", range(1, 11))
    codes = {str(label): code for code, label in enumerate(categories, 1)} | {"": np.nan}
    cells = reference.table(name)[facts["design"]["raters"]]
    return cells.map(codes.__getitem__).to_numpy(float), len(categories), facts["expected"]


def exactly(figure):
    return pytest.approx(figure["value"], abs=1e-9)


def limits(figure):
    return [figure.interval.lower, figure.interval.upper]


@pytest.mark.parametrize("name", PAIRS)
@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_cohens_kappa_matches_vcd(name, weighting):
    ratings, k, expected = load(name)
    table = cross_count(*ratings.astype(int).T, (k, k))
    kappa, wanted = cohen_kappa(table, weighting), expected["cohen"][weighting]
    assert table.tolist() == expected["table"]["value"]
    assert cohen_kappa(table).chance == exactly(expected["chance_agreement"])
    assert kappa.value == exactly(wanted["kappa"])
    assert kappa.se == exactly(wanted["se"])
    assert kappa.se_under_null == exactly(wanted["se_under_null"])
    assert limits(kappa) == exactly(wanted["ci95"])


@pytest.mark.parametrize("name", CATEGORICAL)
def test_raw_agreement_and_fleiss_kappa_match_irr(name):
    ratings, _, expected = load(name)
    raw = raw_agreement(ratings)
    assert raw.complete == expected["n_complete"]
    assert raw.pairwise == exactly(expected["pairwise_agreement"])
    assert 100 * raw.unanimous == exactly(expected["percent_agreement_all"])
    assert fleiss_kappa(complete_entries(ratings)) == exactly(expected["fleiss_kappa"])


def test_fleiss_kappa_with_missing_ratings_matches_irrcac():
    ratings, _, expected = load("krippendorff-missing")
    assert fleiss_kappa(ratings) == exactly(expected["fleiss_kappa_all_ratings"])


@pytest.mark.parametrize("name", CATEGORICAL)
def test_ac1_matches_irrcac(name):
    ratings, k, expected = load(name)
    ac1 = gwet_ac1(ratings, k)
    assert ac1.value == exactly(expected["gwet_ac1"]["ac1"])
    assert ac1.se == exactly(expected["gwet_ac1"]["se"])
    assert limits(ac1) == exactly(expected["gwet_ac1"]["ci95"])


@pytest.mark.parametrize("name", [*CATEGORICAL, "shrout-fleiss"])
def test_krippendorffs_alpha_matches_the_krippendorff_package(name):
    ratings, _, expected = load(name)
    for level, wanted in expected["krippendorff_alpha"].items():
        assert krippendorff_alpha(ratings, level) == exactly(wanted)


def test_the_six_iccs_match_psych():
    ratings, _, expected = load("shrout-fleiss")
    found = intraclass_correlations(ratings)
    assert found.keys() == expected["icc"].keys()
    for name, wanted in expected["icc"].items():
        assert found[name].value == exactly(wanted["icc"])
        assert limits(found[name]) == exactly(wanted["ci95"])
        assert found[name].f == exactly(wanted["f"])
        assert list(found[name].df) == wanted["df"]["value"]
        assert found[name].p == exactly(wanted["p"])
