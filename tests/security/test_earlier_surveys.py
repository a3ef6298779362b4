"""The Change block reads a second survey, which its reader must be allowed to analyse."""

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from rest_framework.test import APIClient

from analysis.workspace.arranging import add_block, create_view
from analysis.workspace.publishing import share_view
from imports.saved.design import duplicate
from imports.saved.restoring import restore_survey
from imports.saved.writing import save_survey
from imports.waves import run_again
from surveys.jobs.progress import no_progress
from surveys.models import Member
from surveys.storing import responses
from tests.factories import add_question, add_rows, change, make_survey, make_user
from tests.security.test_shared_pages import TRACES, planted

TITLE, REFUSAL = "Autumn secrets", "you have no role on it"
IDS = [f"person{n}" for n in range(12)]


@pytest.fixture
def earlier(owner):
    survey = make_survey(owner, title=TITLE, is_graded=False)
    add_question(survey, "identifier", name="ID")
    add_question(survey, "rating", name="Mood")
    add_rows(survey, {"ID": [*IDS, "leaver"], "Mood": "1232123212325"})
    return survey


@pytest.fixture
def view(earlier, owner):
    later = run_again(earlier, owner)
    change(later, title="Spring")
    add_rows(later, {"ID": IDS, "Mood": "334433443355"})
    later.refresh_from_db()
    return later.views.get()


@pytest.mark.parametrize("role", [None, "marker", "analyst"])
def test_a_colleague_needs_to_be_allowed_to_analyse_both(view, earlier, role):
    survey, client = view.survey, Client()
    colleague = make_user("colleague", survey, "editor")
    if role:
        Member.objects.create(survey=earlier, user=colleague, role=role)
    client.force_login(colleague)
    program = APIClient()
    program.force_authenticate(colleague)
    page, api = view.get_absolute_url(), f"/api/v1/surveys/{survey.pk}"
    placement = view.placements.get()
    replies = [
        client.get(page).text,
        client.get(reverse("view-block-options", args=[survey.pk, view.pk, placement.pk])).text,
        program.get(f"{api}/blocks/change/?earlier={earlier.pk}").text,
        program.get(f"{api}/views/{view.pk}/results/").text,
        share_view(view, colleague).html,
    ]
    assert [TITLE in reply for reply in replies] == [role == "analyst"] * 5
    assert ("leaver" in replies[0]) == (role == "analyst") == (REFUSAL not in replies[0])
    added = client.post(f"{page}add/change/", {"earlier": earlier.pk})
    assert (added.status_code == 422) == (role != "analyst")


def test_a_survey_in_the_bin_is_not_read(signed_in, view, earlier):
    change(earlier, binned_at=timezone.now())
    assert REFUSAL in signed_in.get(view.get_absolute_url()).text


def test_a_shared_link_names_nobody_and_gives_nobody_away_by_subtraction(signed_in, view, owner):
    own, shared = signed_in.get(view.get_absolute_url()).text, share_view(view, owner).html
    assert "+1.67" in shared
    for words in ("leaver", ">2.00<"):
        assert (words in own, words in shared) == (True, False)


def test_a_link_waits_when_one_person_leaves_the_earlier_survey(view, earlier, owner):
    published = share_view(view, owner).html
    responses.delete(earlier.responses.first(), owner)
    assert share_view(view, owner).html == published


def test_a_copy_or_a_restored_survey_points_at_no_earlier_one(view, owner, tmp_path):
    save_survey(view.survey, tmp_path / "saved", no_progress)
    for copy in (duplicate(view.survey, owner), restore_survey(tmp_path / "saved", owner)):
        assert copy.views.get().placements.get().options == {"earlier": None}
        assert copy.questions.last().origin == view.survey.questions.last().origin


def test_titles_names_and_ids_stay_text(signed_in, view, earlier):
    hostile = "<x-leak>"
    change(earlier, title=hostile)
    change(view.survey.questions.last(), name=hostile, text=f"`{hostile}`")
    add_question(earlier, "rating", name=f"{hostile}!")
    earlier.refresh_from_db()
    add_rows(earlier, {"ID": [hostile]})
    page = signed_in.get(view.get_absolute_url()).text
    assert hostile not in page
    assert page.count("&lt;x-leak&gt;") >= 4


def test_no_name_typed_answer_or_rare_option_of_either_survey_is_shared(owner):
    earlier, view = planted(owner), create_view(planted(owner), "Report", shows_findings=True)
    for match in ("", "nobody"):
        add_block(view, "change", {"earlier": earlier.pk, "match": match}, reader=owner)
    page = share_view(view, owner).html
    assert page.count("Effect size") >= 2
    assert [trace for trace in TRACES if trace in page] == []
