"""Surveys with named scales."""

import json

from surveys.editing import scales
from surveys.editing.context import editing
from tests import needs, reference
from tests.factories import add_question, add_rows, make_survey

LABELS = ["Never", "It’s 'rare', and the label is long enough to be cut", "Often", "Always"]
# Synthetic. With R3 reversed, and at least two answers, the means are as in SCORES.
ROWS = [
    ("Day", 4, 3, 1),
    ("Day", 4, 4, 2),
    ("Day", 3, "N/A", 1),
    ("Evening", 1, 2, 4),
    ("Evening", 2, 1, 3),
    ("Evening", "", "N/A", 4),
]
SCORES = [11 / 3, 11 / 3, 3.5, 4 / 3, 5 / 3, None]


def calm_survey(owner=None, times=1, **rule):
    survey = make_survey(owner, is_graded=False)
    add_question(survey, name="Class", options=["Day", "Evening"], points=0)
    options = [*LABELS, {"label": "N/A", "missing": True}]
    fields = {"options": options, "points": 0, "grid": "How often?"}
    items = [add_question(survey, "rating", name=f"R{n}", **fields) for n in (1, 2, 3)]
    cells = [[LABELS[c - 1] if isinstance(c, int) else c for c in row] for row in ROWS * times]
    add_rows(survey, dict(zip(["Class", "R1", "R2", "R3"], zip(*cells, strict=True), strict=True)))
    scales.add(survey, owner, "Calm", items, **{"reverse": items[2:], "least_percent": 60} | rule)
    survey.refresh_from_db()
    return survey


def big_five_facts():
    return json.loads(needs.shared("reference/more/big-five-scales.expected.json").read_text())


def big_five(owner=None):
    survey = make_survey(owner, is_graded=False)
    with editing(survey, owner):
        for name, design in big_five_facts()["design"]["scales"].items():
            fields = {"options": list("123456"), "points": 0}
            items = [add_question(survey, "rating", name=n, **fields) for n in design["items"]]
            reverse = [item for item in items if item.name in design["reversed"]]
            scales.add(survey, owner, name, items, reverse=reverse)
        add_question(survey, name="gender", options=["female", "male"], points=0)
    add_rows(survey, reference.table("big-five"))
    return survey
