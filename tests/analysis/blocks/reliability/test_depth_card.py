import pytest

from surveys.editing.context import editing
from tests import reference
from tests.analysis.blocks.reliability.cards import card, findings, report
from tests.factories import add_question, answer, reference_test, result, scored_survey

pytestmark = pytest.mark.django_db
BLOCK = "reliability-depth"


@pytest.fixture
def demo():
    return reference_test("training-assessment", "weighted")


def test_the_report_matches_the_reference(demo):
    expected = reference.facts("training-assessment")["expected"]
    figures, found = expected["scorings"]["weighted"] | expected["right_wrong"], report(demo, BLOCK)
    for field, name in {
        "alpha_standardised": "alpha_standardized",
        "lambda2": "lambda2",
        "lambda6": "lambda6",
        "split_half": "split_half_spearman_brown",
        "kr21": "kr21",
    }.items():
        assert found[field] == pytest.approx(figures[name]["value"], abs=1e-9)
    assert found["omega"] == pytest.approx(figures["omega_total"]["value"], abs=1e-4)
    assert {group["name"]: group["alpha"] for group in found["groups"]} == pytest.approx(
        expected["by_group"]["Department"]["alpha_weighted"]["value"], abs=1e-9
    )


def test_the_demo_is_told_how_many_more_questions_it_needs(demo):
    # 12 × t(1 − 0.6877) / (0.6877(1 − t)) is 12.7, 21.8 and 49.04 questions.
    words = card(demo, BLOCK)
    assert "To reach 0.7 1 more To reach 0.8 10 more To reach 0.9 38 more" in words
    assert "Assumes equally hard questions" in words
    assert "Scree plot" in words
    assert "1 more question" in findings(demo, BLOCK)[0].text


def test_a_score_filter_withholds_the_advice(demo):
    words = card(demo, BLOCK, "result=pass")
    assert "picks people by their score" in words
    assert "How many more questions" not in words
    assert findings(demo, BLOCK, "result=pass") == []


def test_a_question_counts_under_each_of_its_topics():
    survey = scored_survey(["1110", "1100", "1001", "0001"])
    with editing(survey, None):
        survey.questions.exclude(name="Q4").update(topics=["Basics"])
        survey.questions.filter(name="Q3").update(topics=["Basics", "Rare"])
    basics, rare = result(survey, BLOCK)["topics"]
    assert (basics.name, basics.items, basics.alpha) == ("Basics", 3, 0.75)
    assert "two questions" in rare.alpha.reason


def test_a_shared_link_hides_groups_under_five():
    survey = scored_survey(["11", "00"])
    add_question(survey, name="Class", options=["Large", "Middling", "Small", "Empty"], points=0)
    for group in ["Large"] * 6 + ["Middling"] * 5 + ["Small"] * 4:
        answer(survey, "A", "B", group)
    assert [group.name for group in result(survey, BLOCK)["groups"]] == [
        "Large",
        "Middling",
        "Small",
    ]
    assert [g.name for g in result(survey, BLOCK, public=True, by="Class")["groups"]] == ["Large"]


def test_a_small_class_is_told_what_could_not_be_checked():
    words = card(scored_survey(), BLOCK)
    assert "More than one dimension Not checked It needs at least 50 respondents." in words
    assert "Rely on alpha and its interval." in words
