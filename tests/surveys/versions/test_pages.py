"""The author's side of versions and draws: pages, readiness, results and the API."""

import csv
import re

import pytest
from django.urls import reverse

from surveys.building.readiness import problems
from surveys.editing import keys, versions
from surveys.versions import versions_of
from tests.factories import add_question, answer, change, result
from tests.surveys.taking.respondent import Fields, Respondent, add_section
from tests.surveys.versions.test_sitting import add, names, roster, shown, standing


def words(page):
    return " ".join(re.sub("<[^>]+>|[\u2066-\u2069]", " ", page.text).split())


def flaws(survey):
    found = problems(survey, list(survey.questions.all()))
    return re.sub("[\u2066-\u2069]", "", " ".join(problem.message for problem in found))


@pytest.fixture
def scrambled(survey):
    """Version B asks Q3, Q1, and has the right option of Q1 at C."""
    q1, q2, q3 = (add_question(survey, text=f"Text {n}", answer="A") for n in (1, 2, 3))
    versions.add(survey, None, "A")
    versions.add(survey, None, "B", [q3, q1], {q1: [4, 3, 1, 2]})
    return q1, q2, q3


def test_the_page_makes_versions_and_refuses_too_many(survey, signed_in):
    add(survey, 3)
    address = reverse("survey-versions", args=[survey.pk])
    page = signed_in.post(address, {"count": 3, "reorder_questions": "on"}, follow=True)
    assert "Made versions A, B, C." in page.text
    assert "at most 26 versions" in signed_in.post(address, {"count": 24}).text
    survey.refresh_from_db()
    made = versions_of(survey)
    assert len({names(version.questions) for version in made}) == len(made) == 3
    assert not any(version.option_orders for version in made)


def test_versions_for_paper_each_keep_one_draw(survey):
    add_section(survey, draw=2)
    add(survey, 8)
    (version,) = versions.make(survey, None, 1, own_draws=True)
    assert len(version.numbered) == 2
    assert shown(Respondent(survey).press("start")) == version.numbered
    assert "no version" not in flaws(survey)


def test_a_key_has_the_versions_numbers_and_letters_and_follows_a_key_change(
    survey, scrambled, signed_in
):
    address = reverse("version-keys", args=[survey.pk])
    assert "1 A A Q3 Text 3 1 2 C A Q1 Text 1 1" in words(signed_in.get(address, {"version": 2}))
    keys.change(survey, None, {scrambled[0]: {"key": {"options": [2, 4]}}})
    both = words(signed_in.get(address))
    assert "1 B or D B or D Q1" in both
    assert "2 A or D B or D Q1" in both
    assert signed_in.get(address, {"version": "x"}).status_code == 404


def test_a_card_says_which_versions_have_its_question(survey, scrambled, signed_in):
    versions.set_left_out(survey, None, 1, scrambled[:1])
    page = signed_in.get(reverse("survey-questions", args=[survey.pk])).text
    assert re.findall(r"Only in version \W*(\w+)", page) == ["B", "A"]  # Q1, then Q2.


def test_a_stale_form_keeps_a_new_question_and_a_colleagues_tick(survey, scrambled, signed_in):
    q1, q2, _q3 = scrambled
    address = reverse("version-edit", args=[survey.pk, 1])
    baseline = re.search('name="baseline" value="([^"]+)"', signed_in.get(address).text)[1]
    add(survey, 1)
    versions.set_left_out(survey, None, 1, [q1])
    form = {"baseline": baseline, "name": "Blue", f"q{q1.pk}": "on", f"q{q2.pk}": "on"}
    assert "already named" in signed_in.post(address, form | {"name": "b"}).text
    signed_in.post(address, form)
    survey.refresh_from_db()
    assert [(v.name, names(v.questions)) for v in versions_of(survey)] == [
        ("Blue", "Q2 Q4"),
        ("B", "Q3 Q1 Q4"),
    ]


def test_the_section_editor_sets_and_clears_a_draw(survey, signed_in):
    section = add_section(survey, title="Pool")
    add(survey, 5)
    address = reverse("outline-editor", args=[survey.pk]) + f"?item=s{section.pk}"

    def save(**typed):
        form = Fields(signed_in.get(address).text).values
        reply = signed_in.post(address, form | typed | {"save": ""}, headers={"HX-Request": "true"})
        section.refresh_from_db()
        return reply

    save(draw="2", draw_by="topic-share")
    assert (section.draw, section.draw_by) == (2, "topic-share")
    tab = words(signed_in.get(reverse("survey-questions", args=[survey.pk])))
    assert "5 questions · each person gets 2 · 2 points" in tab
    assert "Each attempt draws 2 of 5 questions" in tab
    assert save(draw="0").status_code == 422
    save(draw="")
    assert (section.draw, section.draw_by) == (None, "")


def test_readiness_names_what_is_wrong_with_a_draw(survey):
    section = add_section(survey, draw=2)
    assert "no questions to draw from" in flaws(survey)
    add(survey, 2, topics=["Easy"])
    assert "draws all of its questions" in flaws(survey)
    add(survey, 2, topics=["Hard"], points=3)
    assert "out of 2–6 points" in flaws(survey)
    change(section, draw_by="topic-share")
    assert "out of" not in flaws(survey)
    change(section, draw=1, draw_by="each-topic")
    add(survey, 1)
    assert "out of" not in flaws(survey)
    assert "1 of its questions has no topic" in flaws(survey)


def test_readiness_names_what_is_wrong_with_versions(survey, scrambled):
    q2 = scrambled[1]
    assert "different numbers of points (A: 3, B: 2)" in flaws(survey)
    versions.set_left_out(survey, None, 1, [q2])
    add_question(survey, points=0, show_if={"question": q2.pk, "options": [1]})
    assert "different numbers" not in flaws(survey)
    assert "It is in no version." in flaws(survey)
    assert "Version B leaves out Q2, on which a condition depends." in flaws(survey)


def test_starting_again_as_somebody_new_brings_back_the_same_draw(survey):
    add_section(survey, draw=3)
    add(survey, 30)
    versions.make(survey, None, 2)
    respondent = Respondent(survey).press("start")
    drawn, receipt = shown(respondent), respondent.receipt
    assert shown(respondent.arrive("?again").press("start")) == drawn
    assert respondent.receipt != receipt


def test_results_and_marked_responses_are_in_the_order_that_was_sat(survey, scrambled, signed_in):
    q1, _q2, q3 = scrambled
    settings = {"results_shown": "answers", "results_shown_when": "at-once"}
    respondent = Respondent(roster(survey, 2, keys_while_sitting=True, **settings)[1])
    receipt = respondent.press("start").receipt
    respondent.press("submit", {q1: 1, q3: 2})
    editing = signed_in.get(reverse("response-edit", args=[survey.pk, 1]))
    assert Fields(editing.text.partition("<main")[2].partition("</main")[0]).options[
        f"q{q1.pk}"
    ] == [4, 3, 1, 2]
    versions.edit(survey, None, 2, questions=scrambled)
    own = respondent.client.get(reverse("result", args=[survey.token, receipt]))
    marked = signed_in.get(reverse("survey-response", args=[survey.pk, 1]))
    for page in (own, marked):
        assert re.findall(r"Text \d", page.text) == ["Text 3", "Text 1"]
    assert re.search("Version B .* No. 1 · Q3 .* No. 2 · Q1 .* Not asked: Q2", words(marked))


def test_one_key_change_rescores_every_version(survey, scrambled):
    answer(survey, "B", "A", "A", version=1)
    answer(survey, "B", "", "A", version=2)
    keys.change(survey, None, {scrambled[0]: {"key": {"options": [2]}}}, confirmed=True)
    assert standing(survey) == [(3, 3), (2, 2)]


def test_the_version_is_a_filter_a_grouping_and_a_column(survey, scrambled, export):
    for version in (1, 2, 2):
        answer(survey, "A", version=version)
    answer(survey)
    versions.remove(survey, None, 2)
    assert result(survey, "test-results", "Version=B")["respondents"] == 2
    assert result(survey, "scores-by-group", by="Version")
    rows = export(survey, "csv").read_text("utf-8-sig").splitlines()
    assert [row["Version"] for row in csv.DictReader(rows)] == ["A", "B", "B", ""]


def test_the_api_makes_reads_and_changes_versions(survey, api):
    add(survey, 3)
    base = f"/api/v1/surveys/{survey.pk}/"
    made = api.post(f"{base}versions/make/", {"count": 1}).json()
    assert made[0]["key"] == {"1": "A", "2": "A", "3": "A"}
    given = {"questions": ["Q3", "Q1"], "options": {"Q1": list("DCAB")}}
    added = api.post(f"{base}versions/", given).json()
    assert (added["name"], added["key"]) == ("B", {"1": "A", "2": "C"})
    again = {name: added[name] for name in ("name", "questions", "options")}
    assert api.patch(f"{base}versions/2/", again).json() == added
    for wrong in ({"questions": ["Q9"]}, {"questions": []}, {"options": {"Q1": ["A"]}}):
        assert api.patch(f"{base}versions/2/", wrong).status_code == 400

    sat = api.post(f"{base}responses/", {"version": "b", "answers": {"Q1": "A"}}).json()
    assert (sat["version"], sat["not_asked"], sat["score"]["maximum"]) == ("B", ["Q2"], 2)
    assert api.patch(f"{base}responses/1/", {"version": "A"}).json()["score"]["maximum"] == 3
    assert api.patch(f"{base}responses/1/", {"version": "Z"}).status_code == 400
    assert api.patch(f"{base}responses/1/", {"version": None}).json()["version"] is None


def test_the_api_sets_up_a_draw(survey, api):
    add(survey, 4)
    base = f"/api/v1/surveys/{survey.pk}/sections/"
    assert api.post(base, {"draw": 1, "before": "Q9"}).status_code == 400
    section = api.post(base, {"draw": 1, "before": "Q2"}).json()
    assert section["questions"] == ["Q2", "Q3", "Q4"]
    assert api.patch(f"{base}{section['id']}/", {"draw": 0}).status_code == 400
    api.patch(f"{base}{section['id']}/", {"draw": 2, "before": "Q2"})
    assert [each["draw"] for each in api.get(base).json()["results"]] == [2]
    assert len(Respondent(survey).press("start").fields.questions) == 3
