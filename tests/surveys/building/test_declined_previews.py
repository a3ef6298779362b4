"""Whichever page an edit comes from, it waits whole for its preview."""

import pytest
from django.urls import reverse

from imports.models import Upload
from surveys.editing import keys
from surveys.editing.design import Design
from tests.factories import add_question, answer, scored_survey
from tests.surveys.building.support import new_question, open_editor, post, save, url, values_in


def remove_the_right_option(client, survey):
    values = open_editor(client, survey, survey.questions.get())
    kept = {name: values[name][1:] for name in ("option", "option-label", "option-code")}
    return save(client, survey, values | kept, key_options="2")


def add_a_keyed_question(client, survey):
    return new_question(client, survey, option_label=list("ABC"), key_options="new0", after="")


def duplicate_a_question(client, survey):
    return post(client, "outline-duplicate", survey, item=f"q{survey.questions.get().pk}")


def change_settings(client, survey):
    page = url("survey-settings", survey)
    return client.post(page, values_in(client.get(page)) | {"title": "New", "pass_percent": 70})


def import_questions(client, survey):
    client.post(
        url("survey-import-questions", survey), {"text": "Which?\nA. One\nB. Two\nANSWER: A"}
    )
    return client.post(
        reverse("survey-import-questions-confirm", args=[survey.pk, Upload.objects.get().pk])
    )


@pytest.mark.parametrize("decision", ["discard", "note"])
@pytest.mark.parametrize(
    "edit",
    [
        remove_the_right_option,
        add_a_keyed_question,
        duplicate_a_question,
        change_settings,
        import_questions,
    ],
)
def test_nothing_changes_unless_the_preview_is_accepted(signed_in, survey, edit, decision):
    add_question(survey, answer="A")
    answer(survey, "A")
    before = Design.load(survey.pk)

    def has_changed():
        return any(before.difference(Design.load(survey.pk))[1].values())

    reply = edit(signed_in, survey)
    assert not has_changed()
    signed_in.post(reply.get("HX-Redirect") or reply.url, {decision: ""})
    assert has_changed() == (decision != "discard")


@pytest.mark.parametrize(
    ("first", "second", "told", "pass_percent"),
    [
        ({"note": ""}, {"discard": ""}, "applied", 80),
        ({"discard": ""}, {"note": ""}, "discarded", 60),
    ],
)
def test_a_preview_that_was_settled_in_another_tab_says_how(
    signed_in, owner, first, second, told, pass_percent
):
    survey = scored_survey(owner=owner)
    preview = keys.change(survey, owner, pass_percent=80).get_absolute_url()
    signed_in.post(preview, first, follow=True)

    assert f"had been {told} already" in signed_in.post(preview, second, follow=True).text
    survey.refresh_from_db()
    assert survey.pass_percent == pass_percent
