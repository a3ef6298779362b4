"""Every question type, from the builder to the marked response."""

import pytest
from bs4 import BeautifulSoup
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse

from surveys.answers import from_form
from surveys.models import ScoreChange, question_types
from surveys.table.loading import load_table
from surveys.taking.fields import Field, Filling, values_from
from surveys.types.search import Search
from tests.factories import answer
from tests.imports.support import totals
from tests.surveys.building.support import new_question, open_editor, save
from tests.surveys.taking.respondent import Fields, aliased


def label_of(control, page):
    labels = [control.find_parent("label"), page.find("label", {"for": control.get("id", "none")})]
    labels += [page.find(id=id) for id in control.get("aria-labelledby", "").split()]
    words = [
        text
        for label in filter(None, labels)
        for text in label.find_all(string=True)
        if not text.find_parent("select")
    ]
    return " ".join([control.get("aria-label", ""), *words])


def fill_in(survey, wanted):
    """As a person whose browser runs no script: finds each control by its label, and submits."""
    client, link = Client(), reverse("take", args=[survey.token])
    page = BeautifulSoup(client.get(link, follow=True).text, "html.parser")
    sent, left = {"go": "submit"}, dict(wanted)
    for control in page.select("form input[name], form select[name], form textarea[name]"):
        is_shown = control.get("type") != "hidden" and control.find_parent(class_="question")
        words = [words for words in left if is_shown and words in label_of(control, page)]
        given = left.pop(words[0]) if words else None
        if control.name == "select":
            options = {each.text.strip(): each["value"] for each in control("option")}
            given = options[given] if given else ""
        elif control.get("type") in ("radio", "checkbox"):
            given = control["value"] if given else None
        elif given is None:
            given = control.get("value", "")
        if given is not None:
            sent.setdefault(control["name"], []).append(given)
    assert not left, "No control has these labels."
    assert client.post(link, sent, follow=True).status_code == 200


def test_typing_it_in_the_builder_makes_the_same_question_as_the_api(
    signed_in, survey, type_key, question, example
):
    if not question_types[type_key].offered:
        pytest.skip("Only an import makes a question of this type.")
    grading = {"key_points": "6", "graded": "on"} if example.key else {}
    reply = new_question(signed_in, survey, type_key, **grading | example.editor)
    assert reply.status_code == 200
    typed = survey.questions.exclude(pk=question.pk).get()
    for name in ("type", "text", "options", "parts", "key", "points"):
        assert getattr(typed, name) == getattr(question, name), name


def test_the_builder_opens_it_and_saves_it_unchanged(signed_in, survey, question, example):
    answer(survey, example.first.cell)
    question.refresh_from_db()
    before, changes = question.field_values(), ScoreChange.objects.count()
    values = open_editor(signed_in, survey, question)
    assert save(signed_in, survey, values, explanation="Because.").status_code == 200
    question.refresh_from_db()
    changed = {name for name, value in question.field_values().items() if value != before[name]}
    assert changed - {"version"} == {"explanation"}
    assert ScoreChange.objects.count() == changes


def test_the_form_takes_it_and_the_marked_response_shows_it(
    signed_in, api, url, survey, question, example
):
    both = [example.first, example.second]
    for wanted in [*(given.form for given in both), {}]:
        fill_in(survey, wanted)
    stored = api.get(f"{url}/responses/").json()["results"]
    assert [row["answers"]["X"] for row in stored] == [*(given.json for given in both), None]
    assert totals(survey) == pytest.approx([*(6 * (given.credit or 0) for given in both), 0])
    for number, given in enumerate(both, 1):
        page = signed_in.get(reverse("survey-response", args=[survey.pk, number])).text
        assert all(words in page for words in given.shown or [given.cell])


def test_the_api_takes_and_returns_it(api, url, question, example):
    for given in (example.first, example.second):
        reply = api.post(f"{url}/responses/", {"answers": {"X": given.json}}, "json").json()
        assert reply["answers"] == {"X": given.json}
        if example.key:
            assert reply["score"]["total"] == pytest.approx(6 * (given.credit or 0))
            assert (reply["score"]["passed"] is None) == (given.credit is None)
    address = f"{url}/questions/{question.pk}/"
    design = api.get(address).json()
    assert (design["key"] or {}).items() >= (example.key or {}).items()
    del design["id"]
    again = api.patch(address, design, "json")
    assert (again.status_code, again.json()["key"]) == (200, design["key"])


def test_a_blank_is_stored_as_nothing_and_nonsense_is_refused(survey, question, example):
    kind = question.kind
    given = answer(survey, example.second.cell).answers[question.column]
    assert answer(survey, " ").answers == {}
    assert kind.clean(question, given) == given
    assert kind.clean(question, None) is None
    with pytest.raises(ValidationError):
        kind.clean(question, {"not": "an answer"})
    table = load_table(survey, prose=True)
    assert table.answered(question).tolist() == [True, False]
    words = (example.second.shown or [example.second.cell])[0].lower()
    assert kind.matches(question, table, Search(words, [question])).tolist() == [True, False]


def test_a_stored_answer_is_drawn_so_that_it_posts_back_the_same(question, example):
    answers = {question.column: question.kind.parse_cell(question, example.second.cell)}
    html = Field(question).render(Filling(values_from([question], answers)))
    assert from_form([question], aliased(Fields(html).values)).answers == answers
