"""Laying what a question sheet, an SPSS file or a survey says over a file's columns."""

from collections import defaultdict
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import fields

from django.utils.translation import gettext as _

from imports.layout import Entry
from imports.planning.kinds import type_of_variable
from imports.sources.base import squeezed
from surveys.types.reading.draft import Draft
from tabular.errors import UnreadableError, shorten
from tabular.grid import Variable

NAME_LIMIT = 240


def name_distinctly(entries: list[Entry], headed: bool) -> None:
    taken: set[str] = set()
    for place, entry in enumerate(entries, 1):
        draft = entry.draft
        if len(draft.name) > NAME_LIMIT or "\n" in draft.name:
            draft.text = draft.text or draft.name
            draft.name = " ".join(draft.name.split())[:NAME_LIMIT].strip()
        unnamed = _("Column %(number)s") % {"number": place} if headed else f"Q{place}"
        wanted = draft.name = draft.name or unnamed
        suffix = 1
        while draft.name in taken:
            suffix += 1
            draft.name = f"{wanted}_{suffix}"
        taken.add(draft.name)


def pair_up(entries: list[Entry], drafts: Iterable[Draft]) -> dict[str, Entry]:
    """Each draft's column: the one with its name, else one like it, else one with its text."""
    exact = {entry.draft.name: entry for entry in entries}
    drafts = list(drafts)
    pairs = {draft.name: exact[draft.name] for draft in drafts if draft.name in exact}
    alike: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        for name in {squeezed(n) for n in (entry.draft.name, entry.header, entry.draft.text) if n}:
            alike[name].append(entry)
    used = set(map(id, pairs.values()))
    for draft in drafts:
        found = alike[squeezed(draft.name)] or alike[squeezed(draft.text)]
        free = [entry for entry in found if id(entry) not in used]
        if draft.name not in pairs and len(free) == 1:
            pairs[draft.name] = free[0]
            used.add(id(free[0]))
    return pairs


def apply_sheet(entries: list[Entry], sheet: list[Draft]) -> None:
    pairs = pair_up(entries, sheet)
    headers = [entry.header for entry in entries]
    for draft in sheet:
        if draft.name not in pairs:
            raise UnreadableError(
                _(
                    "The question sheet lists “%(name)s”, but the file has no such column. "
                    "Its columns are: %(columns)s."
                )
                % {"name": shorten(draft.name), "columns": ", ".join(map(shorten, headers[:30]))}
            )
        if headers.count(draft.name) > 1 and not pairs[draft.name].earned:
            raise UnreadableError(
                _("The file has two columns called “%(name)s”. Rename one.")
                % {"name": shorten(draft.name)}
            )
        describe(pairs[draft.name], draft)
        pairs[draft.name].listed = True
        may_be_rated = draft.is_ungraded_scale or not draft.type
        pairs[draft.name].options_are_open = may_be_rated and not draft.options


def apply_variables(entries: list[Entry], variables: list[Variable]) -> None:
    by_name = {variable.name: variable for variable in variables}
    for entry in entries:
        if not entry.draft.type_or_role and (variable := by_name.get(entry.header)):
            draft = Draft("", variable.label, options=list(variable.codes), codes=variable.codes)
            draft.type = type_of_variable(variable)
            draft.missing, entry.declared_missing = variable.missing or None, variable.missing
            describe(entry, draft)


def describe(entry: Entry, described: Draft) -> None:
    """Whatever `described` knows replaces what the entry had."""
    for field in fields(Draft):
        value = getattr(described, field.name)
        if value or (field.name in ("points", "missing", "partial_credit") and value is not None):
            setattr(entry.draft, field.name, deepcopy(value))
    if described.type_or_role:
        entry.draft.read_as(described.type_or_role)
    if described.options:
        entry.draft.order_guessed = described.order_guessed
    if described.answer:
        entry.earned = entry.overrides = None
