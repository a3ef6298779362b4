"""Fitting a file's columns to the questions of a survey that exists."""

from collections import Counter

from django.utils.translation import gettext as _

from imports.cells.selections import selections
from imports.choices import Choices
from imports.draft import CHOICES, Kind
from imports.layout import Entry, Layout
from imports.planning.describing import pair_up
from imports.planning.keys import points_name
from imports.planning.kinds import guess_kind
from imports.planning.options import merge_spellings, options_of
from imports.questions.building import draft_of
from surveys.models import Question
from tabular import limits
from tabular.errors import CellError, shorten


def fit_to_survey(layout: Layout, questions: list[Question], choices: Choices) -> list[str]:
    """Give each entry its question, or skip it. Returns the problems."""
    layout.entries = [part for entry in layout.entries for part in _with_points(entry, questions)]
    drafts = {question.name: draft_of(question) for question in questions}
    free = [entry for entry in layout.entries if entry.draft.name not in choices.targets]
    open_drafts = [draft for name, draft in drafts.items() if name not in choices.targets.values()]
    targets = {entry.draft.name: name for name, entry in pair_up(free, open_drafts).items()}
    targets |= choices.targets
    by_name = {question.name: question for question in questions}
    for entry in layout.entries:
        name = entry.draft.name
        entry.question = by_name.get(targets.get(name, ""))
        if entry.question:
            codes, entry.draft = entry.draft.codes, draft_of(entry.question)
            entry.draft.name, entry.draft.codes = name, entry.draft.codes | codes
            # Options that an earlier import only guessed were never a complete list.
            if entry.draft.kind in CHOICES and (choices.add_options or entry.draft.order_guessed):
                _add_options(entry)
        elif name in targets or (entry.draft.kind or guess_kind(entry, "")) is not Kind.SUBMITTED:
            if entry.draft.kind is not Kind.SKIP and name not in targets:
                entry.notes.append(_("The survey has no such question, so it is left out."))
            entry.draft.kind = Kind.SKIP
        else:
            entry.draft.kind = Kind.SUBMITTED
    return _problems(layout.entries, questions)


def _with_points(entry: Entry, questions: list[Question]) -> list[Entry]:
    name = points_name(entry)
    if entry.earned and any(question.name == name for question in questions):
        return [entry, Entry.of(name, entry.earned)]
    return [entry]


def _add_options(entry: Entry) -> None:
    options = options_of(entry)
    read = options.several if entry.draft.kind is Kind.MULTIPLE else options.one
    unknown: Counter[str] = Counter()
    for cell, count in list(entry.cells.counts.items())[: 10 * limits.OPTIONS]:
        try:
            read(cell)
        except CellError:
            parts = selections([cell])[0] if entry.draft.kind is Kind.MULTIPLE else [cell]
            unknown.update({part: count for part in parts if not options.find(part)})
    if new := merge_spellings(unknown, entry.notes):
        entry.draft.options += new
        entry.notes.append(_("New options: %(labels)s.") % {"labels": shorten(", ".join(new))})


def _problems(entries: list[Entry], questions: list[Question]) -> list[str]:
    filled = Counter(entry.question.name for entry in entries if entry.question)
    problems = [
        _("Two columns are both set to fill “%(name)s”.") % {"name": shorten(name)}
        for name, count in filled.items()
        if count > 1
    ]
    if missing := [q.name for q in questions if q.is_scored and q.name not in filled]:
        problems.append(
            _("The file has no column for %(names)s, so everybody in it would score 0 there.")
            % {"names": shorten(", ".join(missing))}
        )
    elif not filled:
        problems.append(_("No column of the file matches a question of this survey."))
    return problems
