import pytest
from django.core.exceptions import ValidationError

from analysis.samples.sample import Sample
from surveys.editing import questions
from surveys.models.guards import EditConflictError
from surveys.table.loading import load_table
from tests.factories import add_question, answer


def counts(question):
    table = load_table(question.survey)
    return {
        option.label: question.kind.chose(table[question], option.id).sum()
        for option in table.options(question)
    }


def test_a_renamed_option_keeps_its_answers_and_scores(survey):
    question = add_question(survey, options=["Pariss", "Rome"], answer="Pariss")
    for _ in range(3):
        answer(survey, "Pariss")
    questions.edit(question, None, options=["Rome", {"id": 1, "label": "Paris"}])
    for _ in range(2):
        answer(survey, "Paris")
    assert counts(question) == {"Rome": 0, "Paris": 5}
    assert [option.code for option in question.options] == [2, 1]
    assert Sample(survey).counted.scores.totals.tolist() == [1] * 5


def test_a_removed_option_is_reported_only_if_somebody_chose_it(survey):
    question = add_question(survey)
    answer(survey, "B")
    questions.edit(question, None, options=["A", "E"])
    assert [option.label for option in question.options] == ["A", "E"]
    assert counts(question) == {"A": 0, "E": 0, "B": 1}


def test_the_right_option_cannot_be_removed_once_people_have_answered(survey):
    question = add_question(survey, answer="A")
    answer(survey, "B")
    with pytest.raises(ValidationError, match="change the key"):
        questions.edit(question, None, options=["B", "C"])


def test_a_new_wrong_option_changes_partial_credit_only_through_the_preview(survey):
    question = add_question(survey, "multiple", options=list("ABC"))
    questions.edit(question, None, key={"options": [1], "partial": True})
    answer(survey, "A|B")
    assert questions.edit(question, None, options=list("ABCD")).proposal
    assert Sample(survey).counted.scores.totals.tolist() == [0.5]


def test_a_removed_question_comes_back_with_its_answers(survey):
    question = add_question(survey)
    answer(survey, "C")
    questions.remove(question, None)
    add_question(survey, name=question.name)
    questions.set_removed(survey, [question], None, removed=False)
    assert counts(question)["C"] == 1
    assert [each.name for each in survey.questions.all()] == ["Q1_2", "Q1"]


def test_the_type_changes_freely_until_somebody_answers(survey):
    question = questions.edit(add_question(survey, text="Why?"), None, type="text").question
    assert [(q.name, q.type, q.text) for q in survey.questions.all()] == [("Q1", "text", "Why?")]
    answer(survey, "Because")
    with pytest.raises(ValidationError, match="People have answered"):
        questions.edit(question, None, type="number")


def test_the_second_of_two_editors_is_told(survey):
    question = add_question(survey)
    loaded = question.version
    questions.edit(question, None, version=loaded, text="First")
    with pytest.raises(EditConflictError):
        questions.edit(question, None, version=loaded, text="Second")


@pytest.mark.parametrize("options", [["A", "A"], [""], [{"label": "A", "id": 7}]])
def test_bad_options_are_refused_and_nothing_is_added(survey, options):
    with pytest.raises(ValidationError):
        add_question(survey, options=options)
    assert not survey.questions.exists()
