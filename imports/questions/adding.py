"""Adding a file's questions to a survey, all or none."""

from copy import deepcopy
from itertools import count

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from imports.planning.kinds import type_without_cells
from imports.questions.building import question_from
from imports.questions.found import Found
from imports.questions.scales import add_scales
from surveys.editing import questions
from surveys.editing.context import editing
from surveys.editing.rules import MOST_QUESTIONS
from surveys.models import Question, ScoreChange, Survey
from surveys.types.offered import offered_types
from surveys.types.reading.draft import Draft
from tabular.errors import CellError, UnreadableError

NAME_LIMIT = 60


def questions_for(survey: Survey, found: Found) -> list[Question]:
    """Checked questions under names that are free. A draft that fails joins those left out."""
    return [question for question, _draft in _built(survey, found)]


def _built(survey: Survey, found: Found) -> list[tuple[Question, Draft]]:
    taken = set(survey.questions.values_list("name", flat=True))
    numbered = (f"Q{number}" for number in count(len(taken) + 1))
    wanted = {draft.name for draft in found.drafts}
    built = []
    for draft in map(deepcopy, found.drafts):
        if not draft.name or draft.name in taken or len(draft.name) > NAME_LIMIT:
            draft.text = draft.text or draft.name
            draft.name = next(name for name in numbered if name not in taken | wanted)
        try:
            draft.read_as(draft.type_or_role or type_without_cells(draft))
            if draft.role or draft.kind not in offered_types():
                raise CellError(_("This type describes a column of a file, not a question."))
            draft.reader.complete(draft, ())
            built.append((question_from(draft), draft))
            taken.add(draft.name)
        except CellError as error:
            found.leave_out(draft.line, draft.text or draft.name, error)
    if len(taken) > MOST_QUESTIONS:
        raise UnreadableError(_("A survey can have at most 2,000 questions."))
    return built


def add_questions(survey: Survey, found: Found, user: User) -> tuple[int, ScoreChange | None]:
    """How many there are, and the proposal that holds them all if they could move scores."""
    with editing(survey, user) as edit:
        pairs = _built(survey, found)
        built = [question for question, _draft in pairs]
        for position, question in enumerate(built, questions.next_position(survey)):
            question.survey, question.position = survey, position
        Question.objects.bulk_create(built)
        survey.is_graded |= any(question.key for question in built)
        survey.save()
        add_scales(survey, user, pairs)
    return len(built), edit.proposal
