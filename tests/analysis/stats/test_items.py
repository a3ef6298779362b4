import numpy as np
import pytest

from analysis.stats.items import Verdict, item_statistics, verdict
from analysis.stats.moments import moments
from analysis.stats.score_groups import option_shares, score_groups, upper_lower
from tests.analysis.stats.matrices import REFERENCE_SETS, SCALES, reference_set, simulated


def values(figure):
    return pytest.approx(list(figure["value"].values()), abs=1e-9)


@pytest.mark.parametrize("case", REFERENCE_SETS)
def test_item_statistics_match_the_reference(case):
    scores, expected = reference_set(case)
    items = item_statistics(moments(scores))
    assert [item.mean for item in items] == values(expected["item_mean"])
    assert [item.sd for item in items] == values(expected["item_sd_sample"])
    assert [item.item_total for item in items] == values(expected["item_total_corrected"])
    assert [item.alpha_if_deleted for item in items] == values(expected["alpha_if_deleted"])


@pytest.mark.parametrize("case", [case for case in REFERENCE_SETS if case not in SCALES])
def test_the_upper_lower_index_matches_the_reference(case):
    scores, expected = reference_set(case)
    groups = score_groups(scores.sum(axis=1), bands=5)
    index = upper_lower(scores, scores.max(axis=0), groups).index
    assert groups.size == expected["upper_lower_27"]["group_size"]
    assert index.tolist() == values(expected["upper_lower_27"]["ties_shared"])


def test_people_tied_at_a_cut_share_its_places():
    totals = np.array([3, 2, 2, 2, 1, 1, 1, 0.0])
    choices = np.array([7, 7, 9, 9, 7, 9, 0, 9], dtype=np.int16)
    seven, unused = option_shares(choices, [7, 8], score_groups(totals, bands=2))
    assert (seven.count, seven.overall) == (3, 3 / 8)
    assert seven.upper == pytest.approx((1 + 1 / 3) / 2)
    assert seven.lower == pytest.approx((0 + 1 / 3) / 2)
    assert seven.bands == [1 / 4, 2 / 4]
    assert (unused.count, unused.bands) == (0, [0, 0])


def test_totals_that_differ_by_rounding_error_tie():
    groups = score_groups(np.array([0.1 + 0.2, 0.3, 0.3, 0.3]), bands=2)
    assert upper_lower(np.array([[1.0], [0], [0], [0]]), np.ones(1), groups).index.tolist() == [0]


@pytest.mark.parametrize(
    ("correlation", "respondents", "difficulty", "expected"),
    [
        (0.296, 250, 0.6, Verdict.GOOD),
        (0.2, 250, 0.6, Verdict.FAIR),
        (0.07, 250, 0.6, Verdict.WEAK),
        (0.07, 30, 0.6, Verdict.UNCLEAR),
        (0.07, 250, 0.95, Verdict.EASY),
        (-0.15, 30, 0.6, Verdict.WEAK),
        (-0.15, 250, 0.6, Verdict.REVERSED),
        (0.6, 9, 0.5, Verdict.UNCLEAR),
        (-1.0, 2, 0.5, Verdict.REVERSED),
    ],
)
def test_a_verdict_allows_for_the_size_of_the_class(correlation, respondents, difficulty, expected):
    assert verdict(correlation, respondents, difficulty) == expected


def test_sound_questions_in_a_class_of_30_are_seldom_blamed():
    rng = np.random.default_rng(1)
    verdicts = [
        verdict(item.item_total, 30, item.mean)
        for _ in range(200)
        for item in item_statistics(moments(simulated(rng, 30, 30)))
    ]
    assert verdicts.count(Verdict.REVERSED) / len(verdicts) < 0.005
    assert verdicts.count(Verdict.WEAK) / len(verdicts) < 0.04
