import numpy as np
import pytest
from django.core.management import CommandError

from analysis.blocks import blocks
from analysis.samples.sample import UnavailableError
from surveys.models import Option
from tests import reference
from tests.analysis.blocks.simulated_surveys import card, report, simulated, survey_of, view_of
from tests.factories import change, reference_test, result, scored_survey

pytestmark = pytest.mark.django_db


def test_the_question_known_for_its_bias_is_the_only_one_to_review():
    survey = reference_test("medical-admission-biology", "weighted")
    expected = reference.facts("medical-admission-biology")["expected"]["dif"]["female"]
    data = report(survey, "dif", "--option", "by=gender", "--option", "focal=female")
    [comparison] = data["comparisons"]
    rows = comparison["questions"]
    assert (comparison["focal_size"], comparison["reference_size"]) == (923, 484)
    assert {row["question"]: row["test"]["delta"] for row in rows} == pytest.approx(
        expected["ets_delta"]["value"], rel=1e-9
    )
    assert [row["question"] for row in rows if row["review"]] == ["Item49"]

    [finding] = blocks["dif"].findings(result(survey, "dif", by="gender"))
    assert finding.text == "Review Item49: harder for “male” than for “female”, at equal scores."


def test_chance_results_among_the_demos_departments_are_not_sent_for_review():
    comparisons = result(reference_test("training-assessment"), "dif", by="Department")[
        "comparisons"
    ]
    rows = [row for comparison in comparisons for row in comparison.questions]
    assert len(rows) == 4 * 12
    assert any(row.test.ets_class != "A" for row in rows)
    assert not any(row.review for row in rows)


def test_a_class_of_thirty_is_told_that_it_is_too_small(signed_in, owner):
    view = view_of(survey_of(simulated(30)[1], owner), "dif")
    assert "Too few people to compare by Group" in card(signed_in, view)


def test_people_without_a_group_are_left_out_and_small_groups_are_named():
    groups = np.repeat(["Day", "Evening", "Weekend", ""], [40, 30, 6, 9])
    right = simulated(85)[1]
    data = report(survey_of(right, groups=groups), "dif", "--option", "by=Group")
    assert (data["too_small"], data["without_group"]) == (["Weekend"], 9)
    alone = report(survey_of(right[:76], groups=groups[:76]), "dif", "--option", "by=Group")
    assert data["comparisons"] == alone["comparisons"]


def test_somebody_who_was_never_asked_for_a_group_did_not_leave_it_blank():
    survey = survey_of(
        simulated(100)[1], Track=({"options": ["X", "Y"], "points": 0}, ["", None] * 50)
    )
    assert result(survey, "dif", by="Track")["without_group"] == 50


def test_a_biased_question_whose_answer_is_in_the_filter_is_not_sent_for_review():
    right = simulated(600)[1]
    right[:400:2, 0] = 0
    survey = survey_of(right)

    def to_review(*filters):
        [comparison] = result(survey, "dif", *filters, by="Group")["comparisons"]
        return [each.question.name for each in comparison.to_review]

    assert "Q1" in to_review()
    assert "Q1" not in to_review("Q1=A,B")


def test_a_saved_group_survives_renaming(signed_in, owner):
    survey = survey_of(simulated(60)[1], owner)
    view, question = view_of(survey, "dif", focal="Day"), survey.questions.get(name="Group")
    change(question, all_options=[Option(1, "<b>Morning", 1), question.options[1]])
    assert "“&lt;b&gt;Morning” (30) against “Evening” (30)" in card(signed_in, view)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "by: This field is required"),
        (["by=Q1"], "cannot be used here"),
        (["by=Group", "focal=Night"], "Its options are: Day, Evening"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(CommandError, match=message):
        report(survey_of(simulated(5, 3)[1]), "dif", *(f"--option={each}" for each in options))


def test_it_says_when_no_question_forms_groups():
    with pytest.raises(UnavailableError, match="puts people into groups"):
        result(scored_survey(), "dif")
