import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from surveys.editing import keys
from surveys.editing.outline import Outline, duplicated
from surveys.models import ScoreChange
from surveys.table.loading import load_table
from tests.factories import add_question, answer
from tests.surveys.building.support import names, new_question, open_editor, post, save, url


@pytest.fixture
def three(survey):
    return [f"q{add_question(survey, text=text).pk}" for text in "abc"]


def new_grid(client, survey, **changes):
    typed = {"grid": "How far do you agree?", "statement_text": ["Clear", "Useful", ""]}
    return save(client, survey, open_editor(client, survey, new="grid"), **typed | changes)


def test_an_item_moves_after_another_or_to_the_top(signed_in, survey, three):
    post(signed_in, "outline-move", survey, item=three[0], after=three[2])
    assert names(survey) == ["Q2", "Q3", "Q1"]
    post(signed_in, "outline-move", survey, item=three[2], after="")
    assert names(survey) == ["Q3", "Q2", "Q1"]


def test_a_new_question_goes_where_it_was_written(signed_in, survey, three):
    new_question(signed_in, survey, "text", after=three[0])
    assert names(survey) == ["Q1", "Q4", "Q2", "Q3"]


def test_a_duplicate_follows_its_original_and_has_its_key(signed_in, survey):
    original = add_question(survey, text="Which?", answer="C", points=2)
    add_question(survey)
    post(signed_in, "outline-duplicate", survey, item=f"q{original.pk}")
    twin = survey.questions.all()[1]
    assert (twin.name, twin.text, twin.key, twin.points) == ("Q3", "Which?", {"options": [3]}, 2)
    assert twin.options == original.options


def test_a_deleted_question_comes_back_in_its_place_with_its_answers(signed_in, survey, three):
    answer(survey, "A", "B", "C")
    post(signed_in, "outline-delete", survey, item=three[1])
    post(signed_in, "outline-move", survey, item=three[2], after="")
    assert names(survey) == ["Q3", "Q1"]
    post(signed_in, "outline-restore", survey, question=three[1][1:])
    assert names(survey) == ["Q3", "Q1", "Q2"]
    assert load_table(survey)[survey.questions.last()].tolist() == [2]


@pytest.mark.parametrize("action", ["outline-delete", "outline-duplicate"])
def test_what_would_move_scores_waits_for_its_preview(signed_in, survey, action):
    question = add_question(survey, answer="A")
    answer(survey, "A")
    response = post(signed_in, action, survey, item=f"q{question.pk}")
    proposal = ScoreChange.objects.get(applied_at=None)
    assert response["HX-Redirect"].startswith(proposal.get_absolute_url())
    assert [each for each in survey.questions.all() if each.is_scored] == [question]


@pytest.mark.parametrize("action", ["move", "duplicate", "delete", "restore"])
def test_acting_on_something_that_is_gone_says_so(signed_in, survey, action):
    response = post(signed_in, f"outline-{action}", survey, item="q0", question="0")
    assert (response.status_code, "Reload" in response.text) == (410, True)


def test_a_section_takes_its_place_between_questions(signed_in, survey, three):
    values = open_editor(signed_in, survey, new="section", preset="page")
    save(signed_in, survey, values, title="Part 2", after=three[1])
    section = survey.sections.get()
    assert (section.title, section.starts_page) == ("Part 2", True)
    assert [item.key for item in Outline(survey).items] == [*three[:2], f"s{section.pk}", three[2]]

    revision = survey.advance("revision", 0)
    post(signed_in, "outline-delete", survey, item=f"s{section.pk}")
    assert [item.key for item in Outline(survey).items] == three
    assert survey.advance("revision", 0) > revision


def test_a_grid_is_a_rating_question_for_each_statement(signed_in, survey):
    new_grid(signed_in, survey)
    (grid,) = Outline(survey).items
    assert [(row.type, row.text, row.points) for row in grid.questions] == [
        ("rating", "Clear", 0),
        ("rating", "Useful", 0),
    ]
    assert {row.options[4].label for row in grid.questions} == {"Strongly agree"}


def test_editing_a_grid_keeps_each_statements_answers(signed_in, survey):
    new_grid(signed_in, survey)
    clear, useful = survey.questions.all()
    answer(survey, "Agree", "Disagree")
    save(
        signed_in,
        survey,
        open_editor(signed_in, survey, clear),
        statement=["new", useful.pk],
        statement_text=["Brief", "Helpful"],
        statement_name=["", "Q2"],
        option_label=["--", "-", "0", "+", "++"],
    )
    (grid,) = Outline(survey).items
    assert [row.text for row in grid.questions] == ["Brief", "Helpful"]
    assert grid.questions[0].options == grid.questions[1].options
    assert grid.questions[1].kind.display(grid.questions[1], load_table(survey)[useful][0]) == "-"
    assert Outline(survey).deleted == [clear]


def test_a_grid_moves_and_is_duplicated_whole(signed_in, survey, three):
    new_grid(signed_in, survey)
    grid = Outline(survey).items[-1].key
    post(signed_in, "outline-move", survey, item=grid, after=three[0])
    post(signed_in, "outline-duplicate", survey, item=grid)
    assert [len(item.questions) for item in Outline(survey).items] == [1, 2, 2, 1, 1]


def test_a_refused_grid_stores_none_of_its_rows(signed_in, survey):
    response = new_grid(signed_in, survey, statement_name=["same", "same", ""])
    assert "Another question has this short name." in response.text
    assert names(survey) == []


@pytest.mark.parametrize("page", ["survey-questions", "survey-answer-key", "survey-open", "home"])
def test_queries_do_not_grow_with_questions_or_responses(signed_in, survey, page):
    def queries():
        for type in ("single", "text", "number"):
            add_question(survey, type)
        answer(survey, "A")
        with CaptureQueriesContext(connection) as captured:
            assert signed_in.get("/" if page == "home" else url(page, survey)).status_code == 200
        return len(captured)

    assert queries() == queries()


def test_what_authors_type_stays_text(signed_in, survey):
    marked = '"></textarea><i>x</i>'
    question = add_question(survey, name=marked, text=marked, options=[marked], topics=[marked])
    add_question(survey, "text", show_if={"question": question.pk, "options": [1]})
    pages = [
        *(signed_in.get(url(p, survey)) for p in ("survey-questions", "survey-answer-key")),
        signed_in.get(url("survey-open", survey)),
        *(
            signed_in.get(url("outline-editor", survey), {"item": f"q{each.pk}"})
            for each in survey.questions.all()
        ),
        post(signed_in, "outline-delete", survey, item=f"q{question.pk}"),
    ]
    for page in pages:
        assert "&lt;i&gt;" in page.text
        assert "<i>" not in page.text


def test_a_duplicated_grid_has_one_preview_for_all_of_its_keys(survey):
    for _ in range(2):
        add_question(survey, grid="Which?", answer="A")
    answer(survey, "A", "A")
    (grid,) = Outline(survey).items
    copy = duplicated(survey, grid, None)
    assert names(survey) == ["Q1", "Q2"]
    keys.apply(copy.proposal, None)
    assert [question.key for question in survey.questions.all()] == [{"options": [1]}] * 4
