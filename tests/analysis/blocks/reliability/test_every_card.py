"""What holds for all four cards."""

import re

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.results import as_json
from tests.analysis.blocks.reliability.cards import findings, markup
from tests.analysis.stats.matrices import matrix, simulated
from tests.factories import add_question, add_rows, make_survey, result

pytestmark = pytest.mark.django_db
BLOCKS = ["reliability", "item-analysis", "reliability-depth", "scale"]
HOSTILE = '<img src=x onerror="alert(1)">%s{{ 1 }}'


def rated_quiz(scores, labels=("No", "Yes"), prefix="Q"):
    """Graded ratings, which every one of the blocks accepts, and the options for each."""
    survey, columns = make_survey(time_limit_minutes=5), {}
    for place, column in enumerate(scores.T):
        name = f"{prefix}{place}"
        fields = {"name": name, "text": f"{prefix}?", "topics": [prefix], "options": list(labels)}
        add_question(survey, "rating", answer=labels[1], **fields)
        columns[name] = [labels[int(cell)] for cell in column]
    options = {block: {} for block in BLOCKS} | {"scale": {"items": list(columns)}}
    add_question(survey, name=f"{prefix} group", options=list(labels), points=0)
    add_rows(survey, columns | {f"{prefix} group": [labels[int(cell)] for cell in scores[:, 0]]})
    return survey, options


def numbers(data):
    if isinstance(data, dict | list):
        parts = data.values() if isinstance(data, dict) else data
        return [number for part in parts for number in numbers(part)]
    return [data] if isinstance(data, int | float) else []


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "rows",
    [
        ["00", "00"],
        ["11", "11"],
        ["10", "01"],
        ["11", "00"],
        ["11", "10"],
        ["111111", "000000"] * 30,
        ["101010", "010101"] * 30,
    ],
    ids=lambda rows: "-".join(rows[:2]),
)
def test_degenerate_scores_give_a_card_and_never_nan(rows):
    survey, options = rated_quiz(matrix(*rows))
    for block in BLOCKS:
        data = as_json(result(survey, block, **options[block]))
        assert np.isfinite(numbers(data)).all()
        assert not re.search(
            r"\b(nan|inf|None|Undefined)\b", markup(survey, block, **options[block])
        )
        assert all(finding.text for finding in findings(survey, block, **options[block]))


def test_labels_change_no_figure_and_stay_text():
    scores = simulated(np.random.default_rng(3), 60, 6)
    scores[:, 5] = 1 - scores[:, 4]
    plain, plain_options = rated_quiz(scores)
    odd, odd_options = rated_quiz(scores, (f"z{HOSTILE}", HOSTILE), HOSTILE)
    for block in BLOCKS:
        expected = as_json(result(plain, block, **plain_options[block]))
        assert numbers(as_json(result(odd, block, **odd_options[block]))) == numbers(expected)
        page = markup(odd, block, **odd_options[block])
        assert "<img" not in page
        assert "&lt;img" in page


def test_queries_do_not_grow_with_responses_or_questions():
    counts = []
    for shape in [(5, 2), (60, 8)]:
        survey, options = rated_quiz(simulated(np.random.default_rng(0), *shape))
        with CaptureQueriesContext(connection) as queries:
            for block in BLOCKS:
                markup(survey, block, **options[block])
        counts.append(len(queries))
    assert counts[0] == counts[1]
