"""What holds for all four advice blocks."""

import json
import re

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.blocks import blocks
from analysis.blocks.base import Urgency
from analysis.results import as_json
from analysis.workspace.publishing import share_view
from tests.analysis.blocks.simulated_surveys import (
    OPTIONS,
    card,
    edit,
    simulated,
    survey_of,
    view_of,
)
from tests.factories import result

pytestmark = pytest.mark.django_db

ALTERNATING = np.arange(120)[:, None] % 2
DEGENERATE = {
    "all wrong": np.zeros((120, 3)),
    "all right": np.ones((120, 3)),
    "identical questions": np.tile(ALTERNATING, 3),
    "opposed questions": np.hstack([ALTERNATING, 1 - ALTERNATING] * 2),
    "two people": np.tri(2),
    "nobody": np.zeros((0, 3)),
}


def numbers_in(value):
    """Every figure of a result, whatever its place, but for the responses' own numbers."""
    if isinstance(value, dict):
        return numbers_in([each for name, each in value.items() if name != "number"])
    if isinstance(value, list):
        return sorted(number for each in value for number in numbers_in(each))
    return [float(value)] if isinstance(value, int | float) else []


def with_a_wrong_key(right, name="Q2", **arguments):
    survey = survey_of(right, **arguments)
    edit(survey, name, key={"options": [2]})
    return survey


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_answers_give_a_card_and_never_nan(signed_in, owner, name):
    survey = survey_of(DEGENERATE[name], owner)
    for key, options in OPTIONS.items():
        assert not re.search(r"\b(nan|inf|None)\b", card(signed_in, view_of(survey, key)))
        if len(DEGENERATE[name]):
            json.dumps(as_json(result(survey, key, **options)), allow_nan=False)


def test_row_order_question_order_and_group_labels_change_no_figure():
    right, groups = simulated(120)[1], np.repeat(["Day", "Evening"], [70, 50])
    renamed = np.where(groups == "Day", "Weekday", "Night")
    one = with_a_wrong_key(right, groups=groups)
    other = with_a_wrong_key(right[::-1, ::-1], "Q7", groups=renamed[::-1])
    for key, options in OPTIONS.items():
        before, after = (numbers_in(as_json(result(each, key, **options))) for each in (one, other))
        assert len(before) > 20
        assert after == pytest.approx(before)


def test_a_filter_on_score_withholds_advice_and_says_why(signed_in, owner):
    survey = with_a_wrong_key(simulated(400)[1], owner=owner)
    for key, options in OPTIONS.items():
        assert blocks[key].findings(result(survey, key, "result=pass", **options)) == []
        text = card(signed_in, view_of(survey, key), "?result=pass")
        assert "advice are withheld" in text
        assert not re.search("Review|needs review|to call|measures .* best", text)
    assert blocks["key-check"].findings(result(survey, "key-check"))[0].urgency == Urgency.ACT


def test_a_shared_card_has_no_names_links_or_forms(client):
    names = {"type": "identifier", "points": 0}, [f"Student {n}" for n in range(60)]
    survey = with_a_wrong_key(simulated(60)[1], Name=names)
    for key in OPTIONS:
        share_view(view := view_of(survey, key))
        text = client.get(view.shared_path).text.partition("</main>")[0]
        assert "How this is computed" in text
        assert not re.search("Student|/surveys/|<form", text)


def test_queries_do_not_grow_with_responses_or_questions(signed_in, owner):
    def queries(survey, key):
        view = view_of(survey, key)
        card(signed_in, view)  # Stores the snapshot.
        with CaptureQueriesContext(connection) as made:
            card(signed_in, view)
        return len(made)

    small, large = (with_a_wrong_key(simulated(*n)[1], owner=owner) for n in [(70, 4), (200, 12)])
    for key in OPTIONS:
        assert queries(large, key) == queries(small, key)
