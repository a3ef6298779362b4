"""The figures when people were given different questions."""

import numpy as np
import pytest

from analysis.stats.pairwise import estimate_alpha, pairwise
from common.undefined import Undefined
from surveys.editing.context import editing
from tests import reference
from tests.analysis.blocks.reliability.cards import card
from tests.factories import add_question, add_rows, make_survey, result, scored_survey

pytestmark = pytest.mark.django_db


def test_totals_are_percentages_and_difficulty_is_among_those_asked():
    survey = scored_survey(["11..", "10..", "1110", "0-0."], pass_percent=60)
    results = result(survey, "test-results")
    assert (results["mean"], results["passed"], results["in_percent"]) == (56.25, 2, True)
    assert [row["correct"] for row in results["questions"]] == [0.75, 0.5, 0.5, 0]
    assert "The mean score is 56.25%, against a pass mark of 60%." in card(survey, "test-results")
    items = result(survey, "item-analysis")["items"]
    assert [(item.difficulty, item.asked, item.blanks) for item in items] == [
        (0.75, 4, 0),
        (0.5, 4, 1),
        (0.5, 2, 0),
        (0, 1, 0),
    ]
    assert [option.overall for option in items[2].options] == [0.5, 0.5, 0, 0]
    # The shares on the other questions are 1, 0, 2/3 and 0.
    assert items[0].item_total == pytest.approx(5 / 9)
    (summary,) = result(survey, "question-summary", question="Q3")["questions"]
    assert (summary.not_asked, summary.blank, summary.tallies[0].share) == (2, 0, 0.5)


def test_a_filter_on_score_goes_by_each_persons_own_maximum():
    survey = scored_survey(["11..", "1100"])
    assert result(survey, "test-results", "result=pass")["respondents"] == 1


def test_a_shared_link_shows_nothing_of_a_question_that_few_were_given():
    survey = scored_survey(["11.", "10.", "00."] * 4 + ["111", "000"])
    assert len(result(survey, "item-analysis", public=True)["items"]) == 2
    shown = result(survey, "test-results", public=True)["questions"]
    assert isinstance(shown[2]["correct"], Undefined)
    assert not result(survey, "reliability", public=True)["sets"]


def test_each_pisa_booklet_has_the_alpha_and_sem_that_r_gives():
    table, facts = (
        reference.table("more/pisa-two-booklets"),
        reference.facts("more/pisa-two-booklets"),
    )
    survey, items = make_survey(), facts["design"]["items"]
    with editing(survey, None):
        for item in items:
            add_question(survey, name=item, options=["0", "1"], answer="1")
    add_rows(survey, {item: [cell or None for cell in table[item]] for item in items})

    data, versions = result(survey, "reliability"), facts["expected"]["versions"].values()
    for found, version in zip(data["sets"], versions, strict=True):
        figures = found.figures
        assert (figures.respondents, figures.items) == (version["n"], version["items"])
        assert figures.alpha == pytest.approx(version["alpha"]["value"])
        assert figures.sem == pytest.approx(version["sem"]["value"])
    alphas = [version["alpha"]["value"] for version in versions]
    assert min(alphas) < data["alpha"] < max(alphas)
    assert "Estimated alpha" in card(survey, "reliability")
    assert "Estimated std deviation" in card(survey, "reliability")
    assert not result(survey, "key-check")["suspects"]
    assert "23 questions are left out" in card(survey, "irt")


def test_the_estimate_for_random_draws_finds_the_known_reliability():
    """Ten of 30 items, each a trait of variance 1 plus an error of variance 4: 10 / 14."""
    random = np.random.default_rng(1)
    estimates = []
    for _ in range(200):
        scores = random.normal(size=(150, 1)) + random.normal(np.arange(30) / 10, 2, (150, 30))
        asked = random.random((150, 30)).argsort(axis=1) < 10
        estimates.append(estimate_alpha(pairwise(scores * asked, asked)).alpha)
    assert np.mean(estimates) == pytest.approx(10 / 14, abs=0.01)
    assert np.std(estimates) < 0.05
