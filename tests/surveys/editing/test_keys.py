import pytest
from django.core.exceptions import ValidationError

from analysis.samples.sample import Sample
from surveys.editing import keys, questions
from surveys.editing.context import editing
from surveys.models import Survey, score_change
from tests.factories import add_question, answer


def totals(survey):
    return Sample(Survey.objects.get(pk=survey.pk)).counted.scores.totals.tolist()


def test_crediting_everyone_covers_blanks_and_later_responses(survey, owner):
    question = add_question(survey, answer="A", points=2, penalty=1)
    for cell in ("A", "B", ""):
        answer(survey, cell)
    keys.apply(keys.change(survey, owner, {question: {"treatment": "credited"}}), owner)
    answer(survey, "C")
    assert totals(survey) == [2, 2, 2, 2]


def test_dropping_a_question_lowers_the_maximum(survey, owner):
    add_question(survey, answer="A")
    dropped = add_question(survey, answer="A", points=3)
    keys.change(survey, owner, {dropped: {"treatment": "dropped"}})
    assert Sample(survey).counted.scores.maximum == 1


def test_a_question_added_after_people_submitted_lowers_none_of_their_scores(survey, owner):
    add_question(survey, answer="A")
    answer(survey, "A")
    saved = questions.add(survey, owner, type="single", options=["A", "B"], key={"options": [1]})
    assert Sample(survey).counted.scores.percents.tolist() == [100]
    keys.apply(saved.proposal, owner)
    answer(survey, "A")
    assert Sample(survey).counted.scores.percents.tolist() == [100, 50]


def test_applying_a_change_twice_changes_nothing(survey, owner):
    question = add_question(survey, "multiple", answer="A|B")
    answer(survey, "A")
    proposal = keys.change(survey, owner, {question: {"key": {"options": [1]}}})
    assert totals(survey) == [0]
    keys.apply(proposal, owner)
    keys.apply(proposal, owner)
    assert totals(survey) == [1]
    assert keys.change(survey, owner, {question: {"key": {"options": [1]}}}) is None


def test_undo_restores_the_scores_and_is_recorded(survey, owner):
    question = add_question(survey, answer="A")
    answer(survey, "A")
    change = keys.change(survey, owner, {question: {"points": 5}}, confirmed=True)
    keys.apply(keys.propose_undo(change, owner), owner)
    assert totals(survey) == [1]
    assert survey.score_changes.first().undoes == change


def test_a_proposal_that_was_overtaken_is_refused(survey, owner):
    question = add_question(survey, answer="A")
    answer(survey, "A")
    slower = keys.change(survey, owner, {question: {"points": 2}})
    keys.change(survey, owner, {question: {"points": 3}}, confirmed=True)
    with pytest.raises(ValidationError, match="has changed since"):
        keys.apply(slower, owner)
    assert totals(survey) == [3]


def test_switching_grading_off_and_on_loses_nothing(survey, owner):
    add_question(survey, answer="A", points="2.5")
    answer(survey, "A")
    keys.change(survey, owner, is_graded=False)
    assert totals(survey) == [0]
    keys.change(survey, owner, is_graded=True)
    assert totals(survey) == [2.5]


def test_saving_a_stale_survey_undoes_neither_scoring_nor_counters(survey, owner):
    stale = Survey.objects.get(pk=survey.pk)
    keys.change(survey, owner, pass_percent=75)
    answer(survey)
    stale.title = "Renamed"
    with editing(stale, owner):
        stale.save()
    survey.refresh_from_db()
    assert (survey.title, survey.pass_percent, survey.last_number) == ("Renamed", 75, 1)


@pytest.mark.parametrize("fields", [{"points": -1}, {"points": "nan"}, {"key": {"options": [9]}}])
def test_a_bad_value_is_refused_by_its_name(survey, owner, fields):
    with pytest.raises(ValidationError) as refused:
        keys.change(survey, owner, {add_question(survey): fields})
    assert refused.value.message_dict.keys() == fields.keys()


@pytest.mark.parametrize("fields", [{"key": {"options": [1]}}, {"treatment": "credited"}])
def test_a_question_with_a_condition_cannot_come_to_count(survey, owner, fields):
    source, question = add_question(survey, answer="A"), add_question(survey)
    answer(survey, "A")
    earlier = keys.change(survey, owner, {question: fields})
    questions.edit(question, owner, show_if={"question": source.pk, "options": [1]})
    with pytest.raises(ValidationError, match="has a condition"):
        keys.change(survey, owner, {question: fields})
    with pytest.raises(ValidationError, match="has a condition"):
        keys.apply(earlier, owner)


def test_undo_does_not_bring_back_a_question_that_changed_its_type(signed_in, survey, owner):
    questions.edit(add_question(survey), owner, type="text")
    undo = keys.propose_undo(survey.score_changes.get(), owner)
    assert "replaced by a question of another type" in signed_in.post(undo.get_absolute_url()).text
    assert survey.questions.get().type == "text"


def test_undo_does_not_make_a_removed_option_right(survey, owner):
    question = add_question(survey, answer="A")
    change = keys.change(survey, owner, {question: {"key": {"options": [2]}}})
    questions.edit(question, owner, options=["B", "C"])
    undo = keys.propose_undo(change, owner)
    assert "“A” is no longer an option" in keys.obstacle(undo)
    questions.edit(question, owner, options=["A", "B", "C"])
    assert not keys.obstacle(undo)


def test_abandoned_proposals_go_and_the_history_stays(survey, owner, monkeypatch):
    monkeypatch.setattr(score_change, "MOST_PROPOSALS", 2)
    add_question(survey, answer="A")
    answer(survey, "A")
    proposals = [keys.change(survey, owner, pass_percent=percent) for percent in (1, 2, 3)]
    assert set(survey.score_changes.proposed()) == set(proposals[1:])
    keys.apply(proposals[2], owner)
    keys.discard(proposals[2])
    assert survey.score_changes.applied().count() == 2


def test_the_points_that_a_question_starts_with_make_no_history(survey):
    question = add_question(survey, points="2.5", penalty=0.25)
    question.refresh_from_db()
    assert (question.points, question.penalty, survey.score_changes.count()) == (2.5, 0.25, 0)
