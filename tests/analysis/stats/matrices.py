"""Score matrices for the tests: small worked cases, reference sets and simulated classes."""

from functools import cache

import numpy as np
from scipy.special import expit

from tests import reference

TESTS = ["icar-ability", "lsat6", "medical-admission-biology", "training-assessment"]
SCORINGS = ["unit", "weighted", "negative"]
SCALES = ["agree", "conscientious", "extraversion", "neuroticism", "openness"]
STAIRCASE = ("111", "110", "100", "000")


def matrix(*rows):
    return np.array([[float(cell) for cell in row] for row in rows], order="F")


def staircase_plus(column):
    return np.column_stack([matrix(*STAIRCASE), column])


@cache
def graded(name, scoring):
    """A reference test's points, with its expected figures."""
    facts = reference.facts(name)
    design, cells = facts["design"], reference.table(name)
    items = design["items"]
    right = np.column_stack([cells[item] == design["key"][item] for item in items])
    points = right.astype(float)
    if scoring == "weighted":
        points *= [2 if item in design["two_point_items"] else 1 for item in items]
    if scoring == "negative":
        points -= 0.25 * (~right & (cells[items] != "").to_numpy())
    return np.asfortranarray(points), facts["expected"]["scorings"][scoring]


@cache
def rated(scale):
    """A reference scale's complete, reverse-keyed ratings, with its expected figures."""
    facts = reference.facts("big-five")
    design = facts["design"]["scales"][scale]
    cells = reference.table("big-five")[design["items"]]
    ratings = cells[(cells != "").all(axis=1)].astype(float)
    ratings[design["reversed"]] = 7 - ratings[design["reversed"]]
    return ratings.to_numpy(), facts["expected"]["scales"][scale]


def reference_set(case):
    return rated(case) if case in SCALES else graded(*case.split(":"))


REFERENCE_SETS = [f"{name}:{scoring}" for name in TESTS for scoring in SCORINGS] + SCALES


def simulated(rng, respondents, items, traits=1):
    """Right/wrong scores on sound four-option questions, which take the traits in turn."""
    ability = rng.normal(size=(respondents, traits))[:, np.arange(items) % traits]
    slopes, difficulties = rng.uniform(0.6, 1.8, items), rng.uniform(-2, 1.5, items)
    chance = 0.2 + 0.8 * expit(slopes * (ability - difficulties))
    return np.asfortranarray(rng.random((respondents, items)) < chance, dtype=float)
