import re

import pytest

from analysis.blocks.compare.sentences import biggest_difference
from tests.analysis.blocks.compare.test_block import compared, crossed
from tests.factories import add_question, add_rows, make_survey

pytestmark = pytest.mark.django_db


def said(survey):
    return re.sub("[\u2066-\u2069]", "", biggest_difference(compared(survey)))


@pytest.mark.parametrize(
    ("counts", "sentence"),
    [
        (
            [[8, 2], [2, 8], [0, 0]],
            "The answer “X” differs most: it came from 80% of the group “A”, "
            "but from 20% of the group “B”.",
        ),
        (
            [[6, 4], [5, 5], [0, 2]],
            "The answer “X” differs most: it came from 60% of the group “A”, "
            "but from 50% of the group “B” "
            "(counting only groups of 5 or more).",
        ),
        (
            [[5, 5], [5, 5], [0, 2]],
            "The groups answered alike, to within one percentage point "
            "(counting only groups of 5 or more).",
        ),
        (
            [[6, 4], [1, 1], [0, 2]],
            "The answer “X” differs most: it came from 60% of the group “A”, "
            "but from 0% of the group “C”.",
        ),
    ],
)
def test_the_sentence_says_when_it_passes_over_a_group_that_the_chart_shows(counts, sentence):
    assert said(crossed(counts, rows="ABC")) == sentence


def test_so_does_the_sentence_about_means():
    survey = make_survey(is_graded=False)
    add_question(survey, name="group")
    add_question(survey, "number", name="answer")
    add_rows(survey, {"group": "AABBC", "answer": [1, 3, 4, 6, 99]})
    assert said(survey) == (
        "The mean runs from 2.00 for “A” to 5.00 for “B” (counting only groups of 2 or more)."
    )
