"""Reference and simulated tests, as the matrices that the statistics take."""

import numpy as np
from scipy.special import expit

from tests import reference


def choices_and_keys(name):
    """Options are numbered from 1 in the data set's order; 0 is a blank."""
    design, table = reference.facts(name)["design"], reference.table(name)
    labels = {item: ["", *design["options"][item]] for item in design["items"]}
    choices = np.array([table[item].map(known.index) for item, known in labels.items()]).T
    keys = np.array([known.index(design["key"][item]) for item, known in labels.items()])
    return choices, keys


def right_matrix(name):
    choices, keys = choices_and_keys(name)
    return (choices == keys).astype(float)


def simulate_right(rng, abilities, slopes, difficulties):
    chance = expit(slopes * (abilities[:, None] - difficulties))
    return (rng.random(chance.shape) < chance).astype(float)


def degenerate_matrices():
    """Tiny, constant, repeated and opposed columns, then seeded random ones."""
    rng = np.random.default_rng(6)
    column = np.arange(40)[:, None] % 2
    yield from (np.zeros((40, 4)), np.ones((40, 4)), np.ones((1, 4)), np.zeros((0, 4)), np.eye(12))
    yield from (np.tile(column, 5) * 1.0, np.hstack([column, 1 - column] * 2) * 1.0, np.tri(12))
    for _ in range(12):
        yield (rng.random((rng.integers(2, 30), rng.integers(1, 6))) < rng.random()) * 1.0
