import pytest

from surveys.editing import questions
from tests.analysis.blocks.reliability.cards import card, findings
from tests.factories import add_question, add_rows, make_survey, result


@pytest.fixture
def commute(db):
    """Of 16 people 12 drive, and one of those left the follow-ups blank."""
    survey = make_survey(is_graded=False)
    source = add_question(survey, name="Drives", options=["Yes", "No"])
    condition = {"question": source.pk, "options": [1]}
    for name in ("Parking", "Traffic"):
        add_question(survey, "rating", name=name, show_if=condition)
    ratings = [*"44444444442", *[""] * 5]
    add_rows(survey, {"Drives": ["Yes"] * 12 + ["No"] * 4, "Parking": ratings, "Traffic": ratings})
    return survey


def counts(survey, name):
    (summary,) = result(survey, "question-summary", question=name)["questions"]
    return summary.answered, summary.blank, summary.not_asked


def test_people_who_were_never_shown_a_follow_up_did_not_leave_it_blank(commute):
    assert counts(commute, "Parking") == (11, 1, 4)
    assert "11 answered · 1 blank · 4 not asked" in card(commute, "question-summary")
    assert result(commute, "scale", items=["Parking", "Traffic"])["left_out"] == 1


def test_somebody_who_answered_before_the_condition_was_set_was_asked(commute):
    add_rows(commute, {"Drives": ["No"], "Parking": ["3"]})
    assert counts(commute, "Parking") == (12, 1, 4)


def test_only_later_people_are_all_asked_once_the_condition_has_lost_its_question(commute):
    questions.remove(commute.questions.get(name="Drives"), None)
    add_rows(commute, {"Parking": ["", "3"]})
    assert counts(commute, "Parking") == (12, 2, 4)


def test_no_finding_repeats_a_filter_or_the_condition_that_it_implies(commute):
    assert len(findings(commute, "question-summary")) == 3
    (finding,) = findings(commute, "question-summary", "Parking=4")
    assert "Traffic" in finding.text
