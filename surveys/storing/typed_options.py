"""An import makes an option of every answer that it meets, even of a note that one person typed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from surveys.answers import chosen
from surveys.editing.context import editing
from surveys.editing.worded_scales import scale_with
from surveys.models import Option, Question, Response
from surveys.table.loading import load_table
from surveys.types.base import Answer

Answers = Mapping[str, Answer]


def may_be_typed(question: Question, option: Option) -> bool:
    """Whether the label could be somebody's own words: not a right answer, a letter or "Agree"."""
    is_point = question.kind.as_measure(question) is not None
    if not option.from_answers or is_point or option.id in question.right_options:
        return False
    return not (len(option.label) < 2 or option.missing or scale_with([option.label]))


def erase_own_options(response: Response, before: Answers, after: Answers, user: User) -> None:
    """Erase the imported labels that only this response chose, when it loses those answers."""
    survey = response.survey
    questions = list(Question.with_removed.filter(survey=survey))
    own = _typed_labels(questions, before) - _typed_labels(questions, after)
    if not own:
        return
    table = load_table(survey)
    others = table.numbers != response.number
    own -= {
        option.label
        for question, option in _labelled(questions, own)
        if (question.kind.chose(table[question], option.id) & others).any()
    }
    if not own:
        return
    with editing(survey, user, confirmed=True):
        # Columns that are numbered alike share their options, so others may list the label too.
        for question, option in list(_labelled(questions, own)):
            if may_be_typed(question, option):
                _erase(question, option)


def _typed_labels(questions: list[Question], answers: Answers) -> set[str]:
    return {
        option.label
        for question in questions
        for option in chosen(question, answers.get(question.column))
        if may_be_typed(question, option)
    }


def _labelled(questions: list[Question], labels: set[str]) -> Iterator[tuple[Question, Option]]:
    return ((q, option) for q in questions for option in q.all_options if option.label in labels)


def _erase(question: Question, option: Option) -> None:
    """It stays as a retired option, since ids are never reused."""
    label = _("Erased answer %(number)d") % {"number": option.id}
    erased = replace(option, label=label, retired=True)
    question.all_options = [erased if each == option else each for each in question.all_options]
    question.save()
    for proposal in question.survey.score_changes.proposed():
        if "stored_options" in proposal.before["questions"].get(question.column, {}):
            proposal.withdraw()
