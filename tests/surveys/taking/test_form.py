import re

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from surveys.editing import questions
from surveys.storing import responses
from tests.factories import add_question
from tests.surveys.taking.respondent import Fields, Respondent, configure, stored


def test_a_form_stores_an_answer_of_every_type(survey):
    given = [
        ("single", 2, 2),
        ("multiple", [1, 3], [1, 3]),
        ("rating", 5, 5),
        ("number", "2,5", 2.5),
        ("text", " Paris ", "Paris"),
        ("long-text", "One\r\nTwo", "One\nTwo"),
        ("date", "2030-02-28", "2030-02-28"),
        ("identifier", "007", "007"),
    ]
    asked = [(add_question(survey, type), typed, kept) for type, typed, kept in given]
    respondent = Respondent(survey).press("submit", {q: typed for q, typed, _ in asked})
    assert "Thank you" in respondent.text
    assert stored(survey) == [{question.column: kept for question, _, kept in asked}]
    assert not survey.attempts.exists()


def test_errors_stand_beside_their_field_and_keep_what_was_typed(survey, choice):
    number = add_question(survey, "number")
    needed = add_question(survey, "text", required=True)
    respondent = Respondent(survey).press("submit", {choice: 3, number: '"><b>ten'})
    assert respondent.page.status_code == 422
    assert respondent.fields.values[f"q{choice.pk}"] == ["3"]
    assert respondent.fields.values[f"q{number.pk}"] == ['"><b>ten']
    assert "<b>" not in respondent.text
    beside = re.findall(r'class="error-text"[^>]*>([^<]*)', respondent.text)
    assert [beside[0], beside[2]] == ["", "Answer this question."]
    assert "is not a number" in beside[1]
    assert stored(survey) == []

    respondent.press("submit", {number: "10", needed: "x"})
    assert stored(survey) == [{choice.column: 3, number.column: 10, needed.column: "x"}]


def test_a_resent_form_stores_one_response(survey, choice):
    respondent = Respondent(survey).press("submit", {choice: 1}).resend()
    assert stored(survey) == [{choice.column: 1}]
    assert "Thank you" in respondent.text
    assert "do not count" not in respondent.text


def test_the_link_leads_back_to_the_thanks_until_somebody_else_starts(survey, choice):
    respondent = Respondent(survey).press("submit", {choice: 1})
    assert "Thank you" in respondent.open().text
    respondent.open("?again").press("submit", {choice: 2})
    assert stored(survey) == [{choice.column: 1}, {choice.column: 2}]


def test_the_page_is_the_same_whatever_the_key(survey):
    asked = {
        add_question(survey, answer="A", explanation="SECRET"): "C",
        add_question(survey, "multiple", answer="A|B"): "D",
        add_question(survey, "number", answer="4711"): "3",
        add_question(survey, "text", answer="SECRET"): "other",
    }
    respondent = Respondent(survey)
    before = respondent.text
    for question, key in asked.items():
        questions.edit(question, None, key=question.kind.parse_key(question, key))
    clock = re.compile(r'data-clock="\d+"')
    assert clock.sub("", respondent.open().text) == clock.sub("", before)
    assert "SECRET" not in before


def test_the_words_beside_other_are_kept_only_with_it(survey):
    question = add_question(survey, options=["A", {"label": "Other", "is_other": True}])
    for option in (1, 2):
        Respondent(survey).press("submit", {question: option, f"q{question.pk}.other": "Tram"})
    assert stored(survey) == [
        {question.column: 1},
        {question.column: 2, question.other_column: "Tram"},
    ]


def test_markdown_is_drawn_and_html_is_not(survey):
    add_question(survey, text="Is **this** <i>so</i>?\n\n```\nx = 1\n```", options=["$x^2$", "<u>"])
    page = Respondent(survey).text
    assert all(part in page for part in ("<strong>this</strong>", "<pre>", "<math", "&lt;u&gt;"))
    assert "<i>" not in page


@pytest.mark.parametrize("status", ["draft", "closed"])
def test_only_an_open_survey_shows_questions_or_takes_answers(survey, choice, status):
    respondent = Respondent(survey)
    configure(survey, status=status)
    assert "Pick one" not in Respondent(survey).text
    assert respondent.autosave({choice: 1}).status_code == 409
    assert respondent.press("submit", {choice: 1}).page.status_code == 409
    assert stored(survey) == []

    configure(survey, status="open")
    respondent.press("submit")
    assert stored(survey) == [{choice.column: 1}]


def test_an_unknown_or_binned_link_is_not_found(client, survey, choice):
    configure(survey, binned_at=timezone.now())
    assert client.get(f"/s/{survey.token}/").status_code == 404
    assert client.get("/s/guess/").status_code == 404


def test_a_failed_write_says_so_and_keeps_the_answers(survey, choice, essay, monkeypatch):
    def fail(*args, **kwargs):
        raise OperationalError("disk full")

    respondent = Respondent(survey).press("save", {choice: 1})
    with monkeypatch.context() as patch:
        patch.setattr(responses, "submit", fail)
        respondent.press("submit", {choice: 2, essay: "Because"})
    assert respondent.page.status_code == 503
    assert "could not store your answers" in respondent.text
    respondent.press("submit")
    assert stored(survey) == [{choice.column: 2, essay.column: "Because"}]


def test_a_respondent_gets_no_session_and_looking_writes_nothing(survey, choice):
    respondent = Respondent(survey, Client(enforce_csrf_checks=True))
    assert not survey.attempts.exists()
    respondent.press("submit", {choice: 1})
    assert list(respondent.client.cookies) == ["receipt"]
    assert len(stored(survey)) == 1


def test_queries_do_not_grow_with_the_questions(survey):
    def queries_after_adding(count):
        for _ in range(count):
            add_question(survey)
        Respondent(survey)
        answers = dict.fromkeys(survey.questions.all(), 1)
        with CaptureQueriesContext(connection) as queries:
            Respondent(survey).press("submit", answers)
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(10)


def test_a_missing_option_stands_apart_from_its_scale_and_can_be_chosen(survey):
    rating = add_question(survey, "rating", options=["N/A", "1", "2"])
    respondent = Respondent(survey).press("save", {rating: 1})
    scale, apart = map(Fields, respondent.text.split('class="off-scale"'))
    assert (scale.options, apart.options) == ({f"q{rating.pk}": [2, 3]}, {f"q{rating.pk}": [1]})
    respondent.press("submit")
    assert stored(survey) == [{rating.column: 1}]


@pytest.mark.parametrize("is_missing_in_both", [True, False])
def test_a_grid_is_a_table_only_if_its_columns_line_up(survey, is_missing_in_both):
    for missing in (True, is_missing_in_both):
        options = [{"label": "Away", "missing": missing}, "1", "2"]
        add_question(survey, "rating", grid="Rate", options=options)
    assert ("matrix-columns" in Respondent(survey).text) == is_missing_in_both


@pytest.mark.parametrize("type", ["single", "multiple", "rating"])
def test_an_option_cannot_be_chosen_by_the_order_in_which_it_was_typed(survey, type):
    question, respondent = add_question(survey, type), Respondent(survey)
    sent = respondent.fields.values | {f"q{question.pk}": "1", "go": "submit"}
    assert "Choose from the options shown" in respondent.client.post(respondent.link, sent).text
    assert stored(survey) == []
