from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from surveys.editing import keys, questions
from surveys.editing.context import editing
from surveys.editing.design import Design
from surveys.models import Question, Response, Section, Survey
from surveys.models.guards import EditConflictError, UnguardedWriteError
from tests.factories import add_question, answer, make_survey
from tests.surveys.taking.respondent import Respondent, add_section


def reloaded(survey):
    return Survey.objects.get(pk=survey.pk)


def is_unchanged(design):
    """As far as anybody can see: a question that waits to be added is out of sight."""
    now = Design.load(design.survey.pk)
    return now.survey.revision == design.survey.revision and not any(
        design.difference(now)[1].values()
    )


@pytest.fixture
def live(survey):
    add_question(survey, answer="A", text="Which?")
    add_section(survey, title="Part 2")
    answer(survey, "A")
    return survey


WRITES = {
    "save": lambda rows: rows.get().save(),
    "delete": lambda rows: rows.get().delete(),
    "delete all": lambda rows: rows.all().delete(),
    "update": lambda rows: rows.update(id=rows.get().pk),
    "bulk create": lambda rows: rows.bulk_create([rows.get()]),
}


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize("model", [Survey, Question, Section, Response])
def test_a_write_outside_an_edit_raises(live, model, write):
    with pytest.raises(UnguardedWriteError):
        WRITES[write](model.objects)
    assert model.objects.count() == 1


def test_related_managers_and_bulk_updates_are_guarded_too(live):
    with pytest.raises(UnguardedWriteError):
        live.sections.create(title="Part 3")
    with pytest.raises(UnguardedWriteError):
        live.responses.update(answers={})
    with pytest.raises(UnguardedWriteError):
        Question.with_removed.bulk_update(live.questions.all(), ["text"])


def test_an_edit_opens_neither_another_survey_nor_the_responses(live, owner):
    with editing(make_survey(owner), owner), pytest.raises(UnguardedWriteError):
        live.questions.update(text="Why?")
    with editing(live, owner), pytest.raises(UnguardedWriteError):
        live.responses.get().save()


def test_a_question_is_never_deleted_outright(live, owner):
    with pytest.raises(UnguardedWriteError), editing(live, owner):
        live.questions.get().delete()
    assert live.questions.count() == 1


def test_a_saved_pass_mark_is_stored_with_its_history(survey, owner):
    with editing(survey, owner):
        survey.pass_percent = 80
        survey.save()
    entry = survey.score_changes.applied().get()
    assert reloaded(survey).pass_percent == 80
    assert entry.author == owner
    assert [entry.before["survey"], entry.after["survey"]] == [
        {"pass_percent": "60"},
        {"pass_percent": "80"},
    ]


def test_respondents_see_a_saved_question_at_once(live, owner):
    assert "Which?" in Respondent(live).text
    question = live.questions.get()
    version = question.version
    with editing(live, owner):
        question.text = "Why not?"
        question.save()
    assert "Why not?" in Respondent(live).text
    assert question.version == live.questions.get().version == version + 1


def test_a_list_changed_in_place_is_saved(live, owner):
    question = live.questions.get()
    with editing(live, owner):
        question.topics.append("Sums")
        question.save()
    assert live.questions.get().topics == ["Sums"]


def test_an_edit_that_changes_nothing_leaves_the_revision_alone(live, owner):
    before = Design.load(live.pk)
    with editing(live, owner):
        live.save()
        live.questions.get().save()
    assert is_unchanged(before)


def test_two_editors_conflict_only_over_the_same_field(live, owner):
    first, second, third = (Question.objects.get() for _ in range(3))
    first.text, second.required, third.text = "First", True, "Third"
    with editing(live, owner):
        first.save()
        second.save()
    with pytest.raises(EditConflictError, match="text"), editing(live, owner):
        third.save()
    assert live.questions.values_list("text", "required").get() == ("First", True)


def test_an_edit_inside_another_is_part_of_it(survey, owner):
    revision = survey.revision
    with editing(survey, owner) as outer:
        for _ in range(2):
            add_question(survey, answer="A")
    assert reloaded(survey).revision == revision + 1
    assert survey.score_changes.get() == outer.change


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("pass_percent", 180, "less than or equal to 100"),
        ("access", "code", "Choose an access code"),
        ("is_anonymous", True, "after the first attempt"),
    ],
)
def test_a_refused_edit_leaves_nothing_behind(live, owner, field, value, message):
    before = Design.load(live.pk)
    live.title = "Renamed"
    setattr(live, field, value)
    with pytest.raises(ValidationError, match=message), editing(live, owner):
        live.save()
    assert is_unchanged(before)
    assert live.title == "Quiz"


@pytest.fixture
def proposal(live, owner):
    """One edit with a part of every kind."""
    with editing(live, owner) as edit:
        live.title, live.pass_percent = "Renamed", Decimal("70.5")
        live.save()
        questions.edit(live.questions.get(), owner, options=["B", "C"], key={"options": [2]})
        questions.add(live, owner, type="number", key={"values": [4]})
        live.sections.get().delete()
        add_section(live, title="Part 3")
    return edit.proposal


def summary(survey):
    survey = reloaded(survey)
    asked = [(q.name, len(q.options), q.key) for q in survey.questions.all()]
    return survey.title, survey.pass_percent, asked, survey.sections.get().title


UNEDITED = ("Quiz", 60, [("Q1", 4, {"options": [1]})], "Part 2")


def test_an_edit_that_moves_scores_waits_whole_and_applies_whole(live, proposal, owner):
    assert summary(live) == UNEDITED
    keys.apply(proposal, owner)
    asked = [("Q1", 2, {"options": [2]}), ("Q2", 0, {"values": [4], "tolerance": 0})]
    assert summary(live) == ("Renamed", Decimal("70.5"), asked, "Part 3")
    assert live.score_changes.first().after["survey"] == {"pass_percent": "70.5"}


def test_a_declined_edit_leaves_no_trace(signed_in, live, proposal):
    page = signed_in.get(proposal.get_absolute_url()).text
    for part in ("Adding Q2", "other changes to Q1", "other changes to the settings"):
        assert part in page
    signed_in.post(proposal.get_absolute_url(), {"discard": ""})
    assert summary(live) == UNEDITED
    assert Question.with_removed.count() == 1


def test_a_proposal_never_overwrites_a_later_edit(live, proposal, owner):
    questions.edit(live.questions.get(), owner, options=list("ABCDE"))
    with pytest.raises(ValidationError, match="has changed since"):
        keys.apply(proposal, owner)


def test_questions_that_wait_side_by_side_can_both_be_added(live, owner):
    saved = [questions.add(live, owner, type="number", key={"values": [n]}) for n in (1, 2)]
    for each in reversed(saved):
        keys.apply(each.proposal, owner)
    assert [(q.pk, q.name) for q in live.questions.all()[1:]] == [
        (saved[0].question.pk, "Q2"),
        (saved[1].question.pk, "Q3"),
    ]


def test_a_new_type_that_waited_does_not_hide_answers_given_meanwhile(live, owner):
    question = add_question(live, "text")
    saved = questions.edit(question, owner, type="number", key={"values": [4]})
    answer(live, "A", "four")
    assert "People have answered" in keys.obstacle(saved.proposal)
