"""Storing a reviewed import, as a new survey or in one that exists."""

import math
from dataclasses import replace

import pyarrow as pa
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from grading.models import Mark
from imports import attempts
from imports.people import Whose
from imports.questions.scales import add_scales
from imports.review import Review, earlier_import
from imports.staging import Stage
from imports.versions.storing import add_versions, with_versions
from surveys.editing import history
from surveys.editing.context import editing
from surveys.jobs.progress import Progress, no_progress
from surveys.models import Batch, Question, Survey
from surveys.people import enrol_class
from surveys.storing import batches, tags
from tabular.errors import UnreadableError

MARKS_AT_ONCE = 500


def store(
    review: Review, user: User | None, progress: Progress = no_progress, stage: Stage | None = None
) -> Survey:
    if review.problems:
        first = review.problems[0]
        raise UnreadableError(first.message, first.setting, [first.column, first.value])
    stage = stage or Stage()
    survey, converted, is_new = review.survey, review.converted, review.plan.survey is None
    with stage.undone_on_failure():
        if is_new:
            stage.new_survey(survey, user)
            listed = {entry.draft.name for entry in review.plan.entries if entry.listed}
            for position, question in enumerate(converted.questions, 1):
                question.survey, question.position = survey, position
                if question.name not in listed:
                    found = question.all_options
                    question.all_options = [replace(each, from_answers=True) for each in found]
            with editing(survey, user, copying=True):
                Question.objects.bulk_create(converted.questions)
                drafts = {entry.draft.name: entry.draft for entry in review.plan.entries}
                add_scales(survey, user, ((q, drafts[q.name]) for q in converted.questions))
            if survey.course:
                enrol_class(survey.course)
                review.whose = Whose(review.plan, survey)  # Its people now have their places.
        add_versions(survey, user, converted)
        rows = _rows(review)
        batch = stage.reserve(survey, len(rows), review.digest, review.file_name)
        progress(0.2, _("Storing the responses"))
        batches.fill(
            batch, rows, lambda done: progress(0.2 + 0.8 * done / len(rows)), _prose(review)
        )
        _store_marks(review, batch)
        _store_tags(review, batch)
        with transaction.atomic():
            if not is_new:
                _update_survey(review, user, len(rows))
                attempts.link_added_attempts(review, batch)
            stage.publish(survey, batch)
    return survey


def _rows(review: Review) -> pa.Table:
    converted = review.converted
    columns = with_versions(converted.columns(converted.questions), converted)
    if converted.submitted_at is not None:
        columns["submitted_at"] = converted.submitted_at
    if review.plan.choices.blank_did_not_sit:
        columns["did_not_sit"] = pa.array(review.blank)
    columns |= review.whose.columns(review.kept)
    if review.plan.survey is None and (people := attempts.new_people(review)) is not None:
        columns["participant"] = people
    rows = pa.table(columns)
    return rows if review.kept.all() else rows.filter(review.kept)


def _prose(review: Review) -> dict[str, batches.Texts]:
    questions, prose = review.converted.questions, review.converted.prose
    return {questions[place].column: texts[review.kept] for place, texts in prose.items()}


def _store_marks(review: Review, batch: Batch) -> None:
    converted = review.converted
    if not converted.marks:
        return
    stored = review.survey.responses.filter(number__range=(batch.first, batch.last))
    ids = list(stored.values_list("pk", flat=True))
    for (place, round), credits in converted.marks.items():
        question, kept = converted.questions[place], credits[review.kept].tolist()
        worth = question.points
        reason = _("As in the imported file") if round == Mark.Round.OVERRIDE else ""
        alike = {"question": question, "round": round, "out_of": worth, "reason": reason}
        marks = [
            Mark(response_id=pk, points=credit * float(worth), **alike)
            for pk, credit in zip(ids, kept, strict=True)
            if not math.isnan(credit)
        ]
        for start in range(0, len(marks), MARKS_AT_ONCE):  # Each in a short transaction.
            Mark.objects.bulk_create(marks[start : start + MARKS_AT_ONCE])


def _store_tags(review: Review, batch: Batch) -> None:
    for (place, name), tagged in review.converted.tags.items():
        question = review.converted.questions[place]
        if question.kind.comment_column(question):
            numbers = batch.first + tagged[review.kept].nonzero()[0]
            tags.put_on(tags.tag_named(question, name), numbers.tolist())


def _update_survey(review: Review, user: User | None, count: int) -> None:
    survey = review.survey
    survey.lock()  # So that two uploads of one file take turns.
    if not review.plan.choices.again and (repeat := earlier_import(review)):
        raise UnreadableError(repeat, "again")
    stored = survey.questions.in_bulk()
    read_with = {
        entry.question.pk: entry.question for entry in review.plan.entries if entry.question
    }
    for question in review.converted.questions:
        current = stored.get(question.pk)
        if current is None or current.stored_options != read_with[question.pk].stored_options:
            raise UnreadableError(_("The questions were edited during the import. Try again."))
        if question.stored_options != current.stored_options:
            # The key stays as it is: a preview would hold back the options that these rows chose.
            with editing(survey, user):
                current.stored_options = question.stored_options
                current.save()
    note = _("Imported %(count)s responses from “%(name)s”")
    history.add_entry(survey, user, note % {"count": f"{count:,}", "name": review.file_name})
