import pytest

from surveys.editing import keys, questions
from surveys.editing.context import editing
from surveys.models import ScoreChange, question_types
from tests.factories import add_question, answer
from tests.surveys.building.support import add_example, url, values_in


@pytest.fixture
def page(signed_in, survey):
    class Page:
        def load(self):
            self.values = values_in(signed_in.get(url("survey-answer-key", survey)))

        def type(self, question, **fields):
            self.values |= {f"q{question.pk}-{name}": value for name, value in fields.items()}

        def save(self):
            return signed_in.post(url("survey-answer-key", survey), self.values)

    return Page()


def test_all_keys_and_points_are_saved_as_one_change(survey, page):
    choice, number = add_question(survey), add_question(survey, "number")
    page.load()
    page.type(choice, options=["1", "3"], points="2")
    page.type(number, values="9.81", tolerance="0.01", penalty="0.5")
    page.save()
    assert [(q.key, q.points, q.penalty) for q in survey.questions.all()] == [
        ({"options": [1, 3]}, 2, 0),
        ({"values": [9.81], "tolerance": 0.01}, 1, 0.5),
    ]
    assert ScoreChange.objects.count() == 1


def test_an_untouched_page_changes_nothing_for_any_type(survey, page):
    for type in question_types:
        add_example(survey, type)
    changes = ScoreChange.objects.count()
    page.load()
    assert page.save().status_code == 302
    assert ScoreChange.objects.count() == changes


def test_one_mistake_saves_nothing_and_keeps_what_was_typed(survey, page):
    choice, number = add_question(survey), add_question(survey, "number")
    page.load()
    page.type(choice, options="2")
    page.type(number, values="nine")
    response = page.save()
    assert "“nine” is not a number." in response.text
    assert values_in(response)[f"q{choice.pk}-options"] == ["2"]
    assert [question.key for question in survey.questions.all()] == [None, None]


def test_crediting_everyone_waits_for_its_preview(survey, page):
    question = add_question(survey, answer="A")
    answer(survey, "B")
    page.load()
    page.type(question, treatment="credited")
    response = page.save()
    proposal = ScoreChange.objects.get(applied_at=None)
    assert response.url.startswith(proposal.get_absolute_url())
    assert proposal.after["questions"] == {question.column: {"treatment": "credited"}}


def test_a_colleagues_changes_to_other_questions_stand(survey, page):
    mine, theirs = add_question(survey), add_question(survey, answer="A")
    page.load()
    keys.change(survey, None, {theirs: {"key": {"options": [4]}}})
    add_question(survey, answer="C")
    page.type(mine, options="2")
    page.save()
    assert [question.key["options"] for question in survey.questions.all()] == [[2], [4], [3]]


def test_two_changes_to_one_key_are_pointed_out(survey, page):
    question = add_question(survey, answer="A")
    page.load()
    questions.edit(question, None, key={"options": [4]})
    page.type(question, options="2")
    refused = page.save()
    assert "Somebody else has just changed this." in refused.text
    assert survey.questions.get().key == {"options": [4]}

    page.values = values_in(refused)
    page.save()
    assert survey.questions.get().key == {"options": [2]}


def test_two_hundred_questions_of_five_options_save(survey, page):
    first = add_question(survey, options=list("ABCDE"))
    with editing(survey, None):
        for _ in range(199):
            questions.add_copy(first)
    page.load()
    for question in survey.questions.all():
        page.type(question, options=["4", "5"])
    page.save()
    assert [question.key for question in survey.questions.all()] == [{"options": [4, 5]}] * 200
