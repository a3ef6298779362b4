from decimal import Decimal

import numpy as np
import pytest

from analysis.blocks import blocks
from analysis.blocks.base import Urgency
from tests.analysis.blocks.simulated_surveys import (
    card,
    edit,
    report,
    simulated,
    survey_of,
    view_of,
)
from tests.factories import make_user, reference_test, result

pytestmark = pytest.mark.django_db
B_IS_RIGHT = {"options": [2]}


@pytest.mark.parametrize(
    ("name", "scoring"), [("icar-ability", "negative"), ("training-assessment", "weighted")]
)
def test_sound_tests_have_no_suspects(name, scoring):
    assert report(reference_test(name, scoring), "key-check")["suspects"] == []


def test_the_report_lists_wrong_keys_strongest_first():
    survey = reference_test("icar-ability")
    edit(survey, "rotate.8", key={"options": [1]})
    edit(survey, "reason.17", key={"options": [1]})
    suspects = report(survey, "key-check")["suspects"]
    assert [(each["question"], each["suggested"]) for each in suspects] == [
        ("reason.17", "4"),
        ("rotate.8", "7"),
    ]


def test_a_wrong_key_is_a_finding_to_act_on():
    survey = survey_of(simulated(200)[1])
    edit(survey, "Q2", key=B_IS_RIGHT)
    [finding] = blocks["key-check"].findings(result(survey, "key-check"))
    assert finding.text == "Review the key of Q2: the answers point clearly to “A”, not “B”."
    assert finding.urgency == Urgency.ACT


def test_weights_and_penalties_do_not_change_the_evidence():
    survey = survey_of(simulated(60)[1])
    edit(survey, "Q2", key=B_IS_RIGHT)
    [before] = result(survey, "key-check")["suspects"]
    edit(survey, "Q1", points=Decimal(7), penalty=Decimal(9))
    assert result(survey, "key-check")["suspects"] == [before]


def test_a_tick_all_question_gets_the_ticks_that_strong_people_make():
    abilities, right = simulated(300)
    ticks = np.where(abilities + np.random.default_rng(2).normal(size=300) > -0.5, "A,B", "A,C")
    survey = survey_of(right, Ticks=({"type": "multiple", "answer": "A|C"}, ticks))
    [suspect] = result(survey, "key-check")["suspects"]
    assert (suspect.question.name, suspect.suggested) == ("Ticks", "A|B")
    edit(survey, "Ticks", key={"options": [1, 2]})
    assert result(survey, "key-check")["suspects"] == []


def test_unused_options_are_listed_as_dead():
    dead = report(survey_of(simulated(200)[1]), "key-check")["dead_distractors"]
    assert dead[0] == {"question": "Q1", "shares": {"C": 0, "D": 0}}


def test_a_credited_question_is_no_longer_checked():
    survey = survey_of(simulated(200)[1])
    edit(survey, "Q2", key=B_IS_RIGHT, treatment="credited")
    data = report(survey, "key-check")
    assert (data["suspects"], data["not_checked"]) == ([], ["Q2"])


def test_filtering_by_a_wrong_answer_does_not_put_its_key_in_doubt():
    data = report(survey_of(simulated(200)[1]), "key-check", "--filter", "Q8=B")
    assert (data["suspects"], data["not_checked"]) == ([], ["Q8"])


@pytest.mark.parametrize(("respondents", "warned"), [(4, True), (30, True), (200, False)])
def test_a_small_class_is_told_that_no_flag_clears_nothing(signed_in, owner, respondents, warned):
    view = view_of(survey_of(simulated(respondents)[1], owner), "key-check")
    assert ("does not clear a key" in card(signed_in, view)) == warned


def test_only_those_who_may_edit_are_offered_the_new_key(client, owner, outsider):
    survey = survey_of(simulated(200)[1], owner)
    edit(survey, "Q2", key=B_IS_RIGHT)
    view = view_of(survey, "key-check")
    for user, offered in [(owner, True), (make_user("analyst", survey, "analyst"), False)]:
        client.force_login(user)
        assert "Review 1 key" in (text := card(client, view))
        assert ("Preview this key for Q2" in text) == offered
    client.force_login(outsider)
    assert client.get(view.get_absolute_url()).status_code == 404


def test_a_shared_link_shows_no_thirds_of_under_five_people():
    survey = survey_of(np.column_stack([np.tri(12)[:, :5], np.zeros(12)]))
    for public in (False, True):
        data = result(survey, "key-check", public=public)
        assert (data["suspects"][0].evidence[0].thirds is None) == public
        assert "Q6" in str(blocks["key-check"].present(data)["suspects"][0][1])
