import numpy as np
import pytest
from django.core.exceptions import ValidationError

from analysis.samples.sample import UnavailableError
from analysis.stats.items import looking_reversed
from analysis.stats.moments import moments
from tests import reference
from tests.analysis.blocks.reliability.cards import card, findings, report
from tests.analysis.stats.matrices import SCALES, rated
from tests.factories import add_question, add_rows, change, make_survey, result

pytestmark = pytest.mark.django_db


def ratings(columns, type="rating", **fields):
    survey = make_survey(is_graded=False)
    for name in columns:
        add_question(survey, type, name=name, **fields)
    add_rows(survey, columns)
    return survey


def big_five(scale):
    design = reference.facts("big-five")["design"]["scales"][scale]
    return ratings(reference.table("big-five")[design["items"]], options=list("123456")), design


@pytest.mark.parametrize("scale", SCALES)
def test_the_report_matches_the_reference(scale):
    (survey, design), expected = big_five(scale), rated(scale)[1]
    items, reverse = ",".join(design["items"]), ",".join(design["reversed"])
    found = report(survey, "scale", "--option", f"items={items}", "--option", f"reverse={reverse}")
    for field, name in {"alpha": "alpha", "sem": "sem", "score_mean": "mean"}.items():
        assert found[field] == pytest.approx(expected[name]["value"], abs=1e-9)
    for field, name in {"mean": "item_mean", "item_total": "item_total_corrected"}.items():
        figures = {item["question"]: item[field] for item in found["items"]}
        assert figures == pytest.approx(expected[name]["value"], abs=1e-9)
    assert (found["respondents"], found["left_out"]) == (expected["n"], 2800 - expected["n"])
    assert found["looks_reversed"] == []


@pytest.mark.parametrize("scale", SCALES)
def test_reversed_questions_are_hinted_at_but_never_flipped(scale):
    survey, design = big_five(scale)
    data, expected = result(survey, "scale", items=design["items"]), rated(scale)[1]
    assert [question.name for question in data["looks_reversed"]] == design["reversed"]
    if design["reversed"]:
        assert data["alpha"] == pytest.approx(expected["alpha_not_reversed"]["value"], abs=1e-9)
        assert f"an alpha of {expected['alpha']['value']:.3f}" in data["hint"]


def test_a_question_reversed_by_mistake_is_pointed_out():
    survey, design = big_five("neuroticism")
    (finding,) = findings(survey, "scale", items=design["items"], reverse="N2")
    assert "Check whether N2 should be reverse-keyed at all." in finding.text


def test_sound_scales_in_a_class_of_30_get_next_to_no_hints():
    rng = np.random.default_rng(1)
    scales = (0.7 * rng.normal(size=(30, 1)) + rng.normal(size=(30, 6)) for _ in range(300))
    assert sum(bool(looking_reversed(moments(scale.round()))) for scale in scales) <= 3


def test_the_card_says_who_was_left_out_and_is_ready_to_cite():
    survey, design = big_five("agree")
    options = {"items": design["items"], "reverse": "A1"}
    words, citation = (
        card(survey, "scale", **options),
        result(survey, "scale", **options)["citation"],
    )
    assert "Acceptable 0.704" in words
    assert "Respondents 2,709 Left out for a missing answer 91" in words
    assert "Scoring was reversed for A1." in citation
    assert "alpha was .70, 95% CI [.69, .72]" in citation


def test_a_rating_is_reversed_within_its_options_and_a_number_within_its_answers():
    columns = {"X": [1, 2, 3], "Y": [3, 2, 1]}
    means = [
        result(ratings(columns, type), "scale", items="X,Y", reverse="Y")["items"][1].mean
        for type in ("rating", "number")
    ]
    assert means == [4, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"items": "X"}, "at least two"), ({"items": "X,Y", "reverse": "Z"}, "not Z")],
)
def test_options_that_make_no_scale_are_refused(options, message):
    with pytest.raises(ValidationError, match=message):
        result(ratings({"X": [1], "Y": [2], "Z": [3]}), "scale", **options)


def test_it_needs_two_complete_responses_and_five_on_a_shared_link():
    survey = ratings({"X": [1, 2, 3, 4, 5], "Y": [1, 2, "", "", ""], "Z": [1, "", "", "", ""]})
    with pytest.raises(UnavailableError, match="2 people who answered every question"):
        result(survey, "scale", items="X,Z")
    with pytest.raises(UnavailableError, match="5 people who answered every question"):
        result(survey, "scale", items="X,Y", public=True)


def test_a_guessed_order_must_be_confirmed_first():
    survey = ratings({"X": [1, 2], "Y": [1, 2]})
    change(survey.questions.get(name="Y"), order_is_guessed=True)
    with pytest.raises(UnavailableError, match="guessed the order of the options in Y"):
        result(survey, "scale", items="X,Y")
