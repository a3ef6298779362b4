"""Synthetic questionnaires whose factors are known."""

import numpy as np

from tests.factories import add_question, add_rows, make_survey


def three_traits(people=300):
    """A1 to A5, B1 to B4 and C1 to C4 follow three traits. A2 is worded the other way round."""
    rng = np.random.default_rng(3)
    columns = {}
    for letter, size in zip("ABC", (5, 4, 4), strict=True):
        trait = rng.normal(size=people)
        for place in range(1, size + 1):
            rating = 3 + trait + rng.normal(0, 0.8, people)
            columns[f"{letter}{place}"] = rating.round().clip(1, 5).astype(int)
    columns["A2"] = 6 - columns["A2"]
    return columns


def rated(columns, *owner, type="rating", **fields):
    survey = make_survey(*owner, is_graded=False)
    for name in columns:
        add_question(survey, type, name=name, points=0, **fields)
    add_rows(survey, columns)
    survey.refresh_from_db()
    return survey
