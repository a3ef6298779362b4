"""The questions whose answers a marker may have to read."""

from functools import cache

import numpy as np
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from grading.cohort import Cohort
from grading.given import as_arrays
from grading.models import Mark
from grading.scoring import marked_rows
from surveys.models import Question, Survey, Treatment, question_types
from surveys.table.storage import Mask


def is_written(question: Question) -> bool:
    is_keyed = question.key is not None and question.treatment == Treatment.KEYED
    return question.survey.is_graded and is_keyed and bool(question.kind.written_column(question))


def written_questions(survey: Survey) -> list[Question]:
    return list(filter(is_written, _perhaps_written(survey))) if survey.is_graded else []


def has_written_questions(survey: Survey) -> bool:
    return survey.is_graded and _perhaps_written(survey).exists()


def _perhaps_written(survey: Survey) -> QuerySet[Question]:
    types = _written_types()
    return survey.questions.filter(type__in=types, key__isnull=False, treatment=Treatment.KEYED)


@cache
def _written_types() -> list[str]:
    return [key for key, kind in question_types.items() if kind.written_column(Question(pk=0))]


def written_or_404(survey: Survey, question_id: int) -> Question:
    question = get_object_or_404(survey.questions, pk=question_id)
    if not is_written(question):
        raise Http404
    return question


def answers_to(question: Question) -> Cohort:
    return Cohort.load(question.survey, [question], marks=as_arrays(question.marks.all())).sat


def has_mark(question: Question, cohort: Cohort, round: int) -> Mask:
    found = np.zeros(len(cohort), bool)
    found[marked_rows(cohort.table, cohort.marks, question, round)[0]] = True
    return found


def is_done(question: Question, cohort: Cohort, round: int) -> Mask:
    """Whose mark is complete. For the first marker, that is the mark that decides the score."""
    done = np.zeros(len(cohort), bool)
    later = (Mark.Round.SETTLED, Mark.Round.OVERRIDE) if round == Mark.Round.FIRST else ()
    for each in (round, *later):
        rows, credits = marked_rows(cohort.table, cohort.marks, question, each)
        done[rows] = ~np.isnan(credits)
    return done


def needs_marker(question: Question, cohort: Cohort) -> Mask:
    """Who has an answer that the key cannot score, or a marked one that it does not accept."""
    credit = question.kind.credit(cohort.table[question], question.key or {})
    by_hand = np.isnan(credit) | ((credit < 1) & has_mark(question, cohort, Mark.Round.FIRST))
    return np.asarray(by_hand & bool(question.points))
