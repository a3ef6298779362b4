from itertools import pairwise

import numpy as np
import pytest

from analysis.histograms import bin_labels
from analysis.stats.binning import Bins, bin_values


def test_whole_scores_get_a_bar_each():
    bins = bin_values(np.array([0.0, 2, 2, 3]), 0, 3, anchor=1.8)
    assert (bins.counts, bin_labels(bins)) == ([1, 0, 2, 1], ["0", "1", "2", "3"])


def test_no_bar_mixes_passes_with_fails():
    rng = np.random.default_rng(0)
    for _ in range(300):
        maximum, step = rng.choice([1, 3, 14, 50, 300]), rng.choice([1, 0.25, 0.1])
        totals = (rng.integers(0, maximum / step + 1, 40) * step).round(9)
        mark = round(maximum * rng.choice([0, 33.33, 50, 58, 70, 100]) / 100, 9)
        bins = bin_values(totals, 0, maximum, anchor=mark)
        assert np.count_nonzero(totals < mark) in np.cumsum([0, *bins.counts])
        assert bins.counts == np.histogram(totals, bins.edges)[0].tolist()


@pytest.mark.parametrize(
    "values",
    [[2.5], [7, 7], [-1e100, 1e100], [1e-12, 3e-12], [1e17, 1e17 + 16], [0, 5e-324], [-0.5, 0]],
)
def test_odd_numbers_are_all_counted(values):
    bins = bin_values(np.array(values, float), min(values), max(values), outwards=True)
    assert sum(bins.counts) == len(values)
    assert all(low <= high for low, high in pairwise(bins.edges))


def test_merging_leaves_no_small_bar_and_keeps_the_pass_mark_if_it_can():
    edges = [0, 1, 2, 3, 4, 5]
    assert Bins(edges, [1, 4, 2, 6, 1], False).merged(5, keep=3) == Bins([0, 3, 5], [7, 7], False)
    assert Bins(edges, [1, 4, 6, 2, 1], False).merged(5, keep=3) == Bins([0, 2, 5], [5, 9], False)
