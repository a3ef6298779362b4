import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.core.exceptions import ValidationError
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from numpy.typing import NDArray

from common.markup import plain_text, render
from common.searching import contains
from common.text import clean_text, folded
from surveys.models import Option, Part, Question, question_types
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import PART_TEXTS, TEXT, Column, Floats, Mask
from surveys.types.accepting import (
    MATCH_CASE,
    TOLERANCES,
    WILDCARDS,
    accepts,
    as_compared,
    judge,
    switches_in,
)
from surveys.types.aliases import alias
from surveys.types.authoring import EditorForm, Flaw, Revision, Written
from surveys.types.base import Key, Variable
from surveys.types.figures import Decision
from surveys.types.form import Choice, Choices, Gap, Piece, Rows, Shuffled, Typed, Values, last
from surveys.types.inputs import Input
from surveys.types.keyed_parts import KeyedByPart
from surveys.types.marking import Given
from surveys.types.paper import OnPaper, Place, gap
from surveys.types.parts import (
    MENU_OPTION,
    box_name,
    label_of,
    named,
    part_name,
    partial_credit,
    picked,
    reported_options,
)
from surveys.types.reading.base import Earned
from surveys.types.reading.draft import Draft
from surveys.types.reading.parts import KeyedPartsReader, lists_in
from surveys.types.rows import Row, drafts, new_rows, row_values, rows_in
from surveys.types.search import Search
from surveys.types.spellings import Spellings
from tabular.errors import CellError, shorten
from tabular.numbers import clean_number, plain
from tabular.options import Options

MARKER = re.compile(r"\[blank ([0-9]{1,4})\]", re.IGNORECASE)
# What an author types for a new blank. Code is matched only to be skipped, since R has `x[[1]]`.
SHORTHAND = re.compile(r"(`+)[^`]*\1|\[\[([^][\n]*)\]\]")
# A marker becomes this while Markdown is rendered. No box can stand in a formula or inside a tag.
PLACE = "\ue000{}\ue001"
PLACE_IN_HTML = re.compile(r'<math.*?</math>|<(?:"[^"]*"|[^>"])*>|\ue000([0-9]+)\ue001', re.DOTALL)
# One more than a question can have, so that saving says what is wrong.
MOST_ROWS = 51
HEAVIEST = 1000


class BlanksReader(KeyedPartsReader):
    heading = "{}[{}] (blank)"

    def list_options(self, draft: Draft, cell: str) -> None:
        draft.choices = lists_in(cell)

    def complete(self, draft: Draft, cells: Collection[str]) -> None:
        """A blank that the text lacks is put at its end."""
        in_text = MARKER.findall(draft.text)
        wanted = draft.parts or in_text or self.accepted(draft)
        wanted = wanted or sorted({part for part, _words in self.pairs_in(cells)})
        markers = [f"[blank {part}]" for part in wanted if part not in in_text]
        draft.text = " ".join([draft.text, *filter(MARKER.fullmatch, markers)]).strip()
        draft.parts = MARKER.findall(draft.text)

    def possible_keys(self, draft: Draft, earned: Earned) -> Iterator[Draft]:
        yield from self.keys_comparing(draft, earned, folded)
        yield from self.keys_comparing(replace(draft, match_case=True), earned, str)

    def check(self, draft: Draft) -> None:
        lists_in(self.typed_key(draft))
        if not draft.parts:
            raise CellError(gettext("Its text needs [blank 1] where the first blank goes."))
        if unknown := sorted(draft.choices.keys() - draft.parts):
            message = gettext("It has options for “%(part)s”, but its text has no such blank.")
            raise CellError(message % {"part": shorten(unknown[0])})

    def spelled_out(self, draft: Draft, part: Part) -> Callable[[str], str]:
        codes = {str(choice.code): choice.label for choice in part.all_choices}
        return Options(list(codes.values()), codes).one if codes else str


@question_types.register
class Blanks(KeyedByPart):
    """`[blank 1]` in the question's text stands for the part labelled 1.

    A part with choices is picked from a list, and its value is the choice's id, as text. The value
    of any other is what was typed. The key also has `match_case`, and may have `wildcards`,
    `tolerances` and `weights`, which are by part id.
    """

    key = "blanks"
    position = 76
    label = _("Fill in the blanks")
    description = _("Type or pick the missing words")
    icon = "minus"
    storage = PART_TEXTS
    reader = BlanksReader("blanks", "fill in the blanks")
    nothing = ""
    limit = 200
    editor_template = "surveys/types/editors/blanks.html"
    key_inputs = (
        partial_credit(_("Each right blank earns its share of the points.")),
        MATCH_CASE,
        WILDCARDS,
        TOLERANCES,
        Input("weights", _("Blank weights"), refines=True, example="2, 1, 1"),
    )

    def revise(self, question: Question, revision: Revision) -> None:
        """The text decides which blanks there are, and their order."""
        labels = MARKER.findall(question.text)
        if twice := [label for label, times in Counter(labels).items() if times > 1]:
            message = _("[blank %(label)s] is in the text twice. Give one another number.")
            raise ValidationError({"text": message % {"label": twice[0]}})
        question.all_parts = revision.parts(labels)

    def clean_value(self, question: Question, part: Part, value: object) -> str:
        if not part.all_choices:
            return clean_text(value, self.limit)
        if str(value) not in {str(choice.id) for choice in part.all_choices}:
            raise ValidationError(_("Choose from the options shown."))
        return str(value)

    def value_in_words(self, question: Question, part: Part, value: str) -> str:
        return label_of(part.all_choices, value) if part.all_choices else value

    def value_named(self, question: Question, part: Part, words: str) -> str:
        return str(named(part.all_choices, words).id) if part.all_choices else words

    def texts(self, part: Part, column: Column) -> pa.Array:
        """What everybody put in one blank, in words."""
        if not part.all_choices:
            return column[part.id]
        ids = pa.array([str(choice.id) for choice in part.all_choices])
        labels = pa.array([choice.label for choice in part.all_choices])
        return labels.take(pc.index_in(column[part.id], ids))

    def matches(self, question: Question, table: AnswerTable, search: Search) -> Mask:
        found = np.zeros(len(table), bool)
        for part in question.all_parts:
            found |= contains(self.texts(part, table[question]), search.words)
        return found

    def gave(self, column: Column, part: Part) -> Mask:
        return TEXT.answered(column[part.id])

    def decisions(self, question: Question, table: AnswerTable) -> list[Decision]:
        return [
            self._decision(question, part, table[question][part.id])
            for part in self.reported_parts(question, table)
        ]

    def _decision(self, question: Question, part: Part, given: pa.Array) -> Decision:
        accepted = self.accepted(question, question.key).get(part, [])
        label = self.part_title(part)
        if part.all_choices:
            picks = _choice_ids(given)
            choices = {each.id: each for each in reported_options([*part.all_choices], picks)}
            return Decision(picks, choices, [*map(int, accepted)], label, is_keyed=bool(accepted))
        normal = partial(as_compared, question.key or {})
        spellings, is_right = Spellings.of(given, normal), judge(question.key or {}, accepted)
        right = [place for place, text in enumerate(spellings.texts, 1) if is_right(text)]
        # A right spelling is listed however rare it is.
        listed = [*spellings.commonest, *(Option(at, spellings.texts[at - 1], at) for at in right)]
        answers = {each.id: each for each in listed}
        return Decision(spellings.places, answers, right, label, True, is_keyed=bool(accepted))

    def variables(self, question: Question, table: AnswerTable) -> list[Variable]:
        column = table[question]
        return [
            self.coded_variable(question, part, _choice_ids(column[part.id]), [*part.all_choices])
            if part.all_choices
            else self.part_variable(question, part, column[part.id])
            for part in self.reported_parts(question, table)
        ]

    def options_for(self, question: Question, part: Part) -> Sequence[Option]:
        return part.all_choices

    def part_title(self, part: Part) -> str:
        return _("Blank %(label)s") % {"label": part.label}

    def field(self, question: Question) -> Piece:
        """A blank that cannot be drawn where it stands, as in a formula, follows the text."""
        parts, html = question.parts, _passage(question)
        boxes = {
            part: self._box(question, part, at, len(parts)) for at, part in enumerate(parts, 1)
        }
        rows: list[Piece | SafeString] = []
        start = 0
        for found in PLACE_IN_HTML.finditer(html):
            if part := next((part for part in boxes if part.label == found[1]), None):
                rows += [mark_safe(html[start : found.start()]), boxes.pop(part)]
                start = found.end()
        rows += [mark_safe(html[start:]), *boxes.values()]
        return Piece(self.template, gaps={"passage": Rows(dict(enumerate(rows)))})

    def _box(self, question: Question, part: Part, place: int, count: int) -> Piece:
        name = part_name(question, part)
        choices = [
            Choice(_alias(question, part, each.id), plain_text(each.label), retired=each.retired)
            for each in part.all_choices
        ]
        shuffled = Shuffled.ALWAYS if question.key else Shuffled.WITH_OPTIONS
        menu = Choices(name, MENU_OPTION, choices, shuffled)
        gaps: dict[str, Gap] = {"options": menu} if choices else {"value": Typed(name)}
        context = {"name": name, "place": place, "count": count, "limit": self.limit}
        return Piece("surveys/types/pieces/blank.html", context, gaps)

    def on_paper(self, question: Question, options: Sequence[Option]) -> OnPaper:
        places = []
        for part in question.parts:
            choices = part.choices
            if question.key:  # The order typed would give the key away.
                choices.sort(key=lambda choice: _alias(question, part, choice.id))
            places.append(Place(part.id, choices=choices))
        gaps = {part.label: gap(index) for index, part in enumerate(question.parts)}
        return OnPaper(MARKER.sub(lambda marker: gaps[marker[1]], question.text), places)

    def posted_as(self, question: Question, part: Part, value: str) -> str:
        return str(_alias(question, part, int(value))) if part.all_choices else value

    def value_posted(self, question: Question, part: Part, posted: str) -> str:
        if not part.all_choices:
            return posted
        return str(picked(part.all_choices, partial(_alias, question, part), posted))

    def given_for(self, question: Question, part: Part, value: Any, wanted: list[str]) -> Given:
        words = self.value_in_words(question, part, value) if value else ""
        correction = self.in_words(question, part, wanted)
        return Given(typed=words, prompt=self.part_title(part), correction=correction)

    def editor_values(self, question: Question) -> Values:
        values: dict[str, list[str]] = {}
        accepted = self.accepted(question, question.key)
        for part in question.parts:
            right = accepted.get(part, [])
            choices = [Row(str(c.id), c.label, str(c.id) in right) for c in part.choices]
            values |= _blank_values(part.label, [] if choices else right, choices)
        return values

    def complete_editor(self, stored: Question, values: Values) -> Values:
        """Each `[[Paris]]` or `[[*Paris|Lyon]]` becomes a marker, so the text holds no answer."""
        text, more = last(values, "text"), {}
        used = [*MARKER.findall(text), *(part.label for part in stored.all_parts)]
        numbers = iter(range(first := max(map(int, used), default=0) + 1, first + MOST_ROWS))

        def marker(found: re.Match[str]) -> str:
            if found[1] or not (number := next(numbers, None)):
                return found[0]
            words = [word.strip() for word in found[2].split("|") if word.strip()]
            choices = [
                Row(f"new{place}", word.removeprefix("*").strip(), word.startswith("*"))
                for place, word in enumerate(words)
            ]
            is_list = len(choices) > 1 and any(choice.is_right for choice in choices)
            more.update(_blank_values(str(number), [] if is_list else words, choices * is_list))
            return f"[blank {number}]"

        return {"text": [SHORTHAND.sub(marker, text)], **more}

    def editor_context(self, values: Values) -> Mapping[str, Any]:
        labels = list(dict.fromkeys(MARKER.findall(last(values, "text"))))[:MOST_ROWS]
        return {"blanks": [_BlankRow(label, values) for label in labels]}

    def read_editor(self, form: EditorForm) -> Written:
        blanks: list[_BlankRow] = self.editor_context(form.values)["blanks"]
        if not blanks:
            message = _("Select the words to leave out, and press “Make a blank”.")
            raise ValidationError({"parts": message})
        lists = {p.label: p.all_choices for p in reversed(form.stored.all_parts) if p.all_choices}
        parts = [
            {"label": blank.label, "choices": drafts(blank.listed(), lists.get(blank.label, ()))}
            for blank in blanks
        ]
        revised = form.revised(parts=parts)
        key_values = {}
        for blank, part in zip(blanks, revised.parts, strict=True):
            ticked = zip(blank.listed(), part.choices, strict=True)
            right = [str(choice.id) for row, choice in ticked if row.is_right]
            key_values[box_name(part)] = right if blank.is_list else [blank.accepted]
        return Written({"parts": parts}, key_values, holds_key=True)

    def key_boxes(self, question: Question) -> Sequence[Input]:
        boxes = [
            Input(
                box_name(part),
                self.part_title(part),
                "options" if part.choices else "lines",
                choices=[(str(choice.id), choice.label) for choice in part.choices],
                takes_one=True,
            )
            for part in question.parts
        ]
        return [*boxes, *self.key_inputs]

    def flaws(self, question: Question) -> Iterable[Flaw]:
        if not question.parts:
            yield Flaw(str(_("It has no blanks to fill in.")), blocks=True)
        placed = PLACE_IN_HTML.findall(_passage(question))
        if any(part.label not in placed for part in question.parts):
            yield Flaw(str(_("A blank cannot stand inside a formula, so it follows the text.")))

    def clean_key(self, question: Question, key: Mapping[str, Any]) -> Key:
        cleaned = super().clean_key(question, key)
        cleaned["match_case"] = key.get("match_case") is True
        given = _weights_by_id(question, key.get("weights") or {})
        weights = {id: clean_number(given.get(id, 1)) for id in cleaned["parts"]}
        if not all(0 < weight <= HEAVIEST for weight in weights.values()):
            raise ValidationError(_("A blank’s weight must be above 0, and at most 1,000."))
        if len(set(weights.values())) > 1:
            cleaned["weights"] = weights
        return cleaned | switches_in(key, WILDCARDS, TOLERANCES)

    def weights(self, question: Question, key: Key | None) -> list[float]:
        """In the order of the blanks' numbers. Empty if they all count the same."""
        by_id = (key or {}).get("weights")
        return [by_id.get(str(part.id), 1) for part in _by_number(question)] if by_id else []

    def key_in_boxes(self, question: Question) -> Mapping[str, Any]:
        typed = ", ".join(map(plain, self.weights(question, question.key)))
        return {**super().key_in_boxes(question), "weights": typed}

    def key_to_json(self, question: Question, key: Key) -> Key:
        weights = self.weights(question, key)
        return super().key_to_json(question, key) | ({"weights": weights} if weights else {})

    def describe_key(self, question: Question, key: Key) -> str:
        words = super().describe_key(question, key)
        if weights := ", ".join(map(plain, self.weights(question, key))):
            return gettext("%(key)s (weights %(weights)s)") % {"key": words, "weights": weights}
        return words

    def share(self, column: Column, key: Key) -> Floats:
        if "weights" not in key:
            return super().share(column, key)
        right = self.right_parts(column, key)
        weights = {id: key["weights"][str(id)] for id in right}
        # Summed in the same order, so that a wholly right answer earns exactly 1.
        return np.asarray(sum(right[id] * weights[id] for id in right) / sum(weights.values()))

    def right_parts(self, column: Column, key: Key) -> dict[int, Mask]:
        return {int(id): accepts(key, texts, column[int(id)]) for id, texts in key["parts"].items()}


def _by_number(question: Question) -> list[Part]:
    return sorted(question.parts, key=lambda part: int(part.label))


def _weights_by_id(question: Question, given: Any) -> Mapping[str, Any]:
    """They are stored by id. An author or a file lists them in the order of the blanks' numbers."""
    if isinstance(given, Mapping):
        return given
    listed = given if isinstance(given, list) else re.findall(r"[^\s,;]+", str(given))
    if len(listed) != len(question.parts):
        message = _("Give one weight for each of the %(count)d blanks, or none at all.")
        raise ValidationError(message % {"count": len(question.parts)})
    return dict(zip((str(part.id) for part in _by_number(question)), listed, strict=True))


def _choice_ids(given: pa.Array) -> NDArray[np.int16]:
    return np.asarray(given.cast(pa.int16()).fill_null(0))


def _passage(question: Question) -> str:
    return render(MARKER.sub(lambda marker: PLACE.format(marker[1]), question.text))


def _alias(question: Question, part: Part, choice_id: int) -> int:
    return alias(question.pk, f"{part.id}.{choice_id}")


def _blank_values(label: str, accepted: list[str], choices: list[Row]) -> dict[str, list[str]]:
    name = f"blank{label}"
    typed = {
        f"{name}-is-list": ["on" if choices else ""],
        f"{name}-accepted": ["\n".join(accepted)],
    }
    return typed | row_values(name, choices)


class _BlankRow:
    """What the editor holds for one blank."""

    def __init__(self, label: str, values: Values) -> None:
        self.label, self.name = label, f"blank{label}"
        self.is_list = bool(last(values, f"{self.name}-is-list"))
        self.accepted = last(values, f"{self.name}-accepted")
        typed = [line for line in self.accepted.splitlines() if line.strip()]
        # Should its author switch it to a list, the accepted spellings become right options.
        rows = [replace(row, is_right=bool(row.label)) for row in new_rows([*typed, "", ""])]
        self.choices = rows_in(values, self.name) or rows

    def listed(self) -> list[Row]:
        rows = [row for row in self.choices if row.label] if self.is_list else []
        if self.is_list and len(rows) < 2:
            message = _("Give [blank %(label)s] at least two options, or let it be typed.")
            raise ValidationError({"parts": message % {"label": self.label}})
        return rows
