from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from string import ascii_uppercase
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from common.markup import plain_text, preview, render_inline
from surveys.models import Option, Part, Question, question_types
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import PARTS, Column, Mask
from surveys.types.aliases import alias
from surveys.types.authoring import EditorForm, Entry, Flaw, Listing, Revision, Written
from surveys.types.base import Key, Variable
from surveys.types.figures import Decision
from surveys.types.form import Choice, Choices, Piece, Rows, Shuffled, Values
from surveys.types.inputs import Input
from surveys.types.keyed_parts import KeyedByPart
from surveys.types.marking import Given
from surveys.types.paper import Arranged, OnPaper, Place
from surveys.types.parts import (
    MENU_OPTION,
    box_name,
    label_of,
    named,
    part_alias,
    part_name,
    partial_credit,
    picked,
    reported_options,
)
from surveys.types.reading.draft import Draft
from surveys.types.reading.parts import KeyedPartsReader
from surveys.types.rows import Row, drafts, new_rows, row_values, rows_in
from surveys.types.search import Search
from tabular.options import Options, loosely

# A menu on a phone shows about this many characters.
LONGEST_IN_MENU = 40


class MatchingReader(KeyedPartsReader):
    heading = "{}[{}] (match)"

    def complete(self, draft: Draft, cells: Collection[str]) -> None:
        accepted = self.accepted(draft)
        draft.parts = draft.parts or list(accepted)
        # An export lists the options with each prompt.
        listed, draft.choices = dict.fromkeys(chain(*draft.choices.values())), {}
        draft.options = draft.options or list(listed)
        given = [] if draft.parts and draft.options else self.pairs_in(cells)
        draft.parts = draft.parts or list(dict.fromkeys(part for part, _words in given))
        if not draft.options:  # Sorted, since the key's order would give the key away.
            met = chain(*accepted.values(), (words for _part, words in given))
            spellings = {loosely(words): words for words in reversed(list(met))}
            draft.options = [spellings[words] for words in sorted(spellings)]

    def unlisted_options(self, options: Options, cell: str) -> list[str]:
        return [words for _part, words in self.pairs_in([cell]) if not options.find(words)]

    def spelled_out(self, draft: Draft, part: Part) -> Callable[[str], str]:
        return Options(draft.options, {code: label for label, code in draft.codes.items()}).one


@question_types.register
class Matching(KeyedByPart):
    """Each part is a prompt, and its value is the id of one of the question's options.

    An option may match several prompts; one that matches none is a distractor.
    """

    key = "matching"
    position = 72
    label = _("Matching")
    description = _("Pair each item with its match")
    icon = "link"
    storage = PARTS
    reader = MatchingReader()
    editor_template = "surveys/types/editors/matching.html"
    key_inputs = (partial_credit(_("Each right match earns an equal share of the points.")),)

    def revise(self, question: Question, revision: Revision) -> None:
        question.all_parts, question.all_options = revision.parts(), revision.options()

    def clean_value(self, question: Question, part: Part, value: object) -> int:
        if str(value) not in {str(stored["id"]) for stored in question.stored_options}:
            raise ValidationError(_("Choose from the options shown."))
        return int(str(value))

    def value_in_words(self, question: Question, part: Part, value: int) -> str:
        return label_of(question.all_options, value)

    def value_named(self, question: Question, part: Part, words: str) -> int:
        return named(question.all_options, words).id

    def right_parts(self, column: Column, key: Key) -> dict[int, Mask]:
        return {
            int(id): np.logical_or.reduce([column[:, int(id)] == option for option in options])
            for id, options in key["parts"].items()
        }

    def matches(self, question: Question, table: AnswerTable, search: Search) -> Mask:
        found = [option.id for option in question.all_options if option.label in search.labels]
        return np.asarray(np.isin(table[question], found).any(axis=1))

    def decisions(self, question: Question, table: AnswerTable) -> list[Decision]:
        accepted, options = self.accepted(question, question.key), question.all_options
        return [
            Decision(
                picks := table[question][:, part.id],
                {option.id: option for option in reported_options(options, picks)},
                accepted.get(part, ()),
                plain_text(part.label),
                is_keyed=part in accepted,
            )
            for part in self.reported_parts(question, table)
        ]

    def variables(self, question: Question, table: AnswerTable) -> list[Variable]:
        return [
            self.coded_variable(question, part, table[question][:, part.id], question.all_options)
            for part in self.reported_parts(question, table)
        ]

    def options_for(self, question: Question, part: Part) -> Sequence[Option]:
        return question.all_options

    def field(self, question: Question) -> Piece:
        """Matches that a menu cannot show are listed above it, and picked by their letters."""
        choices = [
            Choice(alias(question.pk, option.id), option.label, retired=option.retired)
            for option in question.all_options
        ]
        shuffled = Shuffled.ALWAYS if question.key else Shuffled.WITH_OPTIONS
        lettered = []
        if any(len(o.label) > LONGEST_IN_MENU or preview(o.label) for o in question.options):
            choices.sort(key=lambda choice: (choice.retired, choice.value if question.key else 0))
            offered = len(question.options)
            letters = ascii_uppercase if offered <= 26 else map(str, range(1, offered + 1))
            lettered = list(zip(letters, (c.label for c in choices[:offered]), strict=False))
            for place, (letter, label) in enumerate(lettered):
                choices[place] = replace(choices[place], label=_in_menu(letter, label))
            shuffled = Shuffled.NEVER
        rows = {
            part_alias(question, part): Piece(
                "surveys/types/pieces/match.html",
                {"name": (name := part_name(question, part)), "label": part.label},
                {"options": Choices(name, MENU_OPTION, choices, shuffled)},
            )
            for part in question.parts
        }
        gaps = {"rows": Rows(rows, Shuffled.WITH_OPTIONS)}
        return Piece(self.template, {"lettered": lettered}, gaps)

    def on_paper(self, question: Question, options: Sequence[Option]) -> OnPaper:
        if question.key:  # The order typed would give the key away.
            options = sorted(options, key=lambda option: alias(question.pk, option.id))
        places = [Place(part.id, part.label, options) for part in question.parts if options]
        hint = _("For each item, mark the letter of its match.")
        return OnPaper(question.text, places, str(hint), Arranged.SHARED)

    def posted_as(self, question: Question, part: Part, value: int) -> str:
        return str(alias(question.pk, value))

    def value_posted(self, question: Question, part: Part, posted: str) -> int:
        return picked(question.all_options, partial(alias, question.pk), posted)

    def given_for(self, question: Question, part: Part, value: Any, wanted: list[int]) -> Given:
        chosen = self.value_in_words(question, part, value) if value else ""
        correction = render_inline(self.in_words(question, part, wanted))
        return Given(chosen, prompt=part.label, correction=correction)

    def editor_values(self, question: Question) -> Values:
        labels = {option.id: option.label for option in question.options}
        first = {part: ids[0] for part, ids in self.accepted(question, question.key).items()}
        pairs = [
            Row(str(p.id), p.label, match=labels.get(id := first.get(p, 0), ""), option=str(id))
            for p in question.parts
        ]
        others = [Row(str(id), label) for id, label in labels.items() if id not in first.values()]
        return row_values("part", pairs) | row_values("distractor", others)

    def editor_context(self, values: Values) -> Mapping[str, Any]:
        pairs = rows_in(values, "part") or new_rows([""] * 3)
        return {"pairs": pairs, "distractors": rows_in(values, "distractor")}

    def read_editor(self, form: EditorForm) -> Written:
        typed = [row for row in rows_in(form.values, "part") if row.label or row.match]
        pairs = [row for row in typed if row.label]
        if not pairs:
            raise ValidationError({"parts": _("Give at least one item to match.")})
        matches = [Row(row.option, row.match) for row in typed] + rows_in(form.values, "distractor")
        lists = {"parts": drafts(pairs, form.stored.all_parts)}
        lists["options"] = _option_drafts([row for row in matches if row.label], form.stored)
        if not lists["options"]:
            raise ValidationError({"parts": _("Give the matches to choose from.")})
        revised = form.revised(**lists)
        ids = {option.label: option.id for option in revised.options}
        stored, key_values = self.accepted(revised, form.stored.key), {}
        for part, row in zip(revised.parts, pairs, strict=True):
            right = [ids[row.match]] if row.match else []
            # A pair shows one match, and the key may accept more.
            if right == stored.get(part, [])[:1]:
                right = [id for id in stored.get(part, []) if id in ids.values()]
            key_values[box_name(part)] = list(map(str, right))
        return Written(lists, key_values, holds_key=True)

    def key_boxes(self, question: Question) -> Sequence[Input]:
        choices = [(str(option.id), option.label) for option in question.options]
        menus = [Input(box_name(p), p.label, "menu", choices=choices) for p in question.parts]
        return [*menus, *self.key_inputs]

    def listing(self, question: Question, key: Mapping[str, Any] | None) -> Listing:
        used = {id for ids in (key or {}).get("parts", {}).values() for id in ids}
        listing = super().listing(question, key)
        if not (rest := [option.label for option in question.options if option.id not in used]):
            return listing
        words = _("Distractors: %(labels)s") if key else _("Matches: %(labels)s")
        entry = Entry(words % {"labels": ", ".join(rest)})
        return replace(listing, entries=[*listing.entries, entry])

    def flaws(self, question: Question) -> Iterable[Flaw]:
        if not question.parts or not question.options:
            yield Flaw(str(_("It has nothing to match.")), blocks=True)
        elif len(question.options) == 1:
            yield Flaw(str(_("It has only one match to choose from.")))


def _in_menu(letter: str, label: str) -> str:
    """A formula or an image is left to the list above."""
    return letter if preview(label) else f"{letter}. {Truncator(label).chars(LONGEST_IN_MENU)}"


def _option_drafts(rows: list[Row], stored: Question) -> list[dict[str, Any]]:
    """Equal words are one option.

    Words that an option already has stay that option, so that swapping two matches changes the key
    and not what people chose. Other words reword the option that their row was drawn from.
    """
    known = {option.label: option.id for option in reversed(stored.all_options)}
    ids = {row.label: known.get(row.label) for row in rows}
    free = {str(option.id): option.id for option in stored.options if option.label not in ids}
    for row in rows:
        ids[row.label] = ids[row.label] or free.pop(row.token, None)
    return [{"id": id, "label": label} for label, id in ids.items()]
