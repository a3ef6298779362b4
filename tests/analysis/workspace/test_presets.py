import pytest
from django.core.exceptions import ValidationError

from analysis.blocks import blocks
from analysis.blocks.base import Finding, Urgency
from analysis.models import View
from analysis.workspace.cards import Card, headlines
from analysis.workspace.presets import PRESETS, create_from_preset, opening_report
from common.direction import isolated
from surveys.editing import keys
from tests.factories import add_question, make_survey, reference_test


def placed(survey, preset):
    return [each.block for each in create_from_preset(survey, preset).placements.all()]


@pytest.mark.parametrize("preset", ["assessment", "smart"])
def test_both_reports_place_reliability_even_before_there_are_questions(survey, preset):
    assert "reliability" in placed(survey, preset)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_template_opens_on_an_empty_survey(signed_in, survey, preset):
    page = signed_in.post(f"/surveys/{survey.pk}/views/new/", {"template": preset}, follow=True)
    assert page.status_code == 200
    assert "This block failed" not in page.text


def test_the_assessment_report_needs_grading(owner):
    with pytest.raises(ValidationError, match="Enable grading"):
        create_from_preset(make_survey(owner, is_graded=False), "assessment")


def test_an_import_lands_on_one_report_however_often_it_appends(exam):
    assert opening_report(exam) == opening_report(exam)
    assert exam.views.get().name == "Assessment Report"


def test_the_smart_report_on_a_large_test_compares_its_groups(signed_in, owner):
    survey = reference_test("training-assessment", "weighted", owner)
    assert placed(survey, "smart") == [
        "test-results", "score-distribution", "reliability", "key-check", "item-analysis",
        "pass-decisions", "reliability-depth", "scores-by-group", "dif",
    ]  # fmt: skip
    page = signed_in.get(survey.views.get().get_absolute_url()).text
    assert "0.688" in page[page.index("Main findings") : page.index('id="board"')]


def test_the_smart_report_finds_raters(owner):
    survey = make_survey(owner, is_graded=False)
    for name in ("Rater A", "Rater B"):
        add_question(survey, name=name)
    assert placed(survey, "smart") == ["agreement", "responses-over-time", "question-summary"]


def test_the_smart_report_finds_a_scale_and_a_group(owner):
    survey = make_survey(owner, is_graded=False)
    for kind in ("single", "rating", "rating", "rating"):
        add_question(survey, kind)
    assert placed(survey, "smart") == ["likert", "group-gaps", "scale", "question-summary"]


def test_findings_go_by_urgency_and_key_checks_lead():
    cards = [
        Card("", blocks["test-results"], findings=[Finding("note")]),
        Card("", blocks["reliability"], findings=[Finding("act", Urgency.ACT), Finding("note")]),
        Card("", blocks["key-check"], findings=[Finding("key", Urgency.ACT), Finding("calm")]),
    ]
    assert [each.finding.text for each in headlines(cards, View())] == ["key"]
    found = headlines(cards, View(shows_findings=True))
    assert [each.finding.text for each in found] == ["key", "act", "calm", "note"]


def test_a_suspect_key_heads_the_report_that_an_import_opens(signed_in, owner):
    survey = reference_test("training-assessment", owner=owner)
    address = opening_report(survey).get_absolute_url()
    question = survey.questions.first()
    wrong = next(each.id for each in question.options if each.id not in question.right_options)
    warning = f"Review the key of {isolated(question.name)}"
    assert warning not in signed_in.get(address).text
    keys.change(survey, owner, {question: {"key": {"options": [wrong]}}}, confirmed=True)
    assert warning in signed_in.get(address).text.partition('id="board"')[0]
