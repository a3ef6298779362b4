"""What the types that are answered part by part share."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from common.text import folded
from surveys.models import Option, Part, Question
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Column, Floats, Mask
from surveys.types.accepting import comparison_notes
from surveys.types.aliases import alias
from surveys.types.authoring import Revision
from surveys.types.base import Answer, Key, QuestionType, Variable
from surveys.types.choices import option_codes
from surveys.types.form import Values, field_name, last
from surveys.types.inputs import Input
from surveys.types.paper import Filled, Place, only_choice
from surveys.types.part_cells import ARROW, escaped, read_pairs, unescaped
from surveys.types.search import Search
from tabular import codebook

Labelled = TypeVar("Labelled", Option, Part)
MENU_OPTION = "surveys/taking/fields/menu_option.html"


def named(among: Sequence[Labelled], label: object) -> Labelled:
    """The one with this label, and a retired one only if no other has it."""
    text = str(label).strip()
    for offered in ([each for each in among if not each.retired], among):
        alike = [each for each in offered if folded(each.label) == folded(text)]
        if found := [each for each in alike if each.label == text] or alike[: len(alike) == 1]:
            return found[0]
    known = ", ".join([each.label for each in among if not each.retired][:20])
    message = _("“%(label)s” is not one of these: %(known)s.")
    raise ValidationError(message % {"label": text[:100], "known": known})


def label_of(among: Iterable[Option], option_id: object) -> str:
    return next(option.label for option in among if str(option.id) == str(option_id))


def part_alias(question: Question, part: Part) -> int:
    return alias(question.pk, f"part {part.id}")


def part_name(question: Question, part: Part) -> str:
    """The name of the part's box on a respondent's form."""
    return f"{field_name(question)}.{part_alias(question, part)}"


def partial_credit(rule: StrOrPromise) -> Input:
    label = gettext_lazy("Partial credit")
    return Input("partial", label, "tick", rule, refines=True, starts_ticked=True)


def box_name(part: Part) -> str:
    """The name of the box in which an author gives the part's right answer."""
    return f"part{part.id}"


def picked(among: Iterable[Option], alias_of: Callable[[int], int], posted: str) -> int:
    """Only an alias is accepted. Ids could be guessed, and the first is often the right one."""
    for option in among:
        if str(alias_of(option.id)) == posted:
            return option.id
    raise ValidationError(_("Choose from the options shown."))


class PartsType(QuestionType):
    """The answer is a list, whose entry `id − 1` is the value given for the part with that id.

    Ids are never reused, so no edit changes what an entry means. The list ends at its last value.
    Every key has `partial`; without it, only a wholly right answer earns credit.
    """

    # What stands in an answer for a part that was left out.
    nothing: int | str = 0

    def revise(self, question: Question, revision: Revision) -> None:
        question.all_parts = revision.parts()

    @abstractmethod
    def clean_value(self, question: Question, part: Part, value: object) -> Any:
        """Check what was given for one part."""

    @abstractmethod
    def value_in_words(self, question: Question, part: Part, value: Any) -> str: ...

    @abstractmethod
    def value_named(self, question: Question, part: Part, words: str) -> Any:
        """The reverse of `value_in_words`."""

    @abstractmethod
    def right_parts(self, column: Column, key: Key) -> dict[int, Mask]:
        """By the id of each part that the key covers: who got it right."""

    def share(self, column: Column, key: Key) -> Floats:
        """The credit under partial credit: each right part earns an equal share."""
        right = list(self.right_parts(column, key).values())
        return np.asarray(np.sum(right, axis=0, dtype=np.int16) / len(right))

    def credit(self, column: Column, key: Key) -> Floats:
        share = self.share(column, key)
        return share if key["partial"] else np.floor(share)

    def values(self, question: Question, answer: Answer | None) -> dict[Part, Any]:
        """The parts that were answered, retired ones included, in the question's order."""
        given = dict(enumerate(answer or [], 1))
        return {part: given[part.id] for part in question.all_parts if given.get(part.id)}

    def answer_of(self, question: Question, values: Mapping[int, Any]) -> Answer | None:
        """The checked answer that gives each of these part ids its value."""
        ids = range(1, len(question.stored_parts) + 1)
        return self.clean(question, [values.get(id) for id in ids])

    def clean(self, question: Question, value: object) -> Answer | None:
        if value in (None, ""):
            return None
        if not isinstance(value, list) or len(value) > len(question.stored_parts):
            raise ValidationError(_("Answer the parts that are shown."))
        parts = {part.id: part for part in question.all_parts}
        answer = [
            self.nothing
            if given in (None, "", self.nothing)
            else self.clean_value(question, parts[id], given)
            for id, given in enumerate(value, 1)
        ]
        while answer and not answer[-1]:
            answer.pop()
        return answer or None

    def check_column(self, question: Question, column: pa.ChunkedArray) -> None:
        for answer in {tuple(answer) for answer in column.drop_null().to_pylist()}:
            self.clean(question, list(answer))

    def field_names(self, question: Question) -> Sequence[str]:
        return [part_name(question, part) for part in question.all_parts]

    def box_for(self, question: Question, place: Place) -> tuple[str, list[str]]:
        part = next(part for part in question.parts if part.id == place.part)
        posted = [self.posted_as(question, part, choice.id) for choice in place.choices]
        return part_name(question, part), posted

    def posted_as(self, question: Question, part: Part, value: Any) -> str:
        """What the part's box holds for a value."""
        return str(value)

    def value_posted(self, question: Question, part: Part, posted: str) -> Any:
        """The reverse, for `clean_value` to check."""
        return posted

    def posted_values(self, question: Question, values: Values) -> dict[Part, Any]:
        posted = ((part, last(values, part_name(question, part))) for part in question.all_parts)
        return {part: self.value_posted(question, part, text) for part, text in posted if text}

    def read_form(self, question: Question, values: Values) -> Answer | None:
        given = self.posted_values(question, values)
        return self.answer_of(question, {part.id: value for part, value in given.items()})

    def read_paper(self, question: Question, filled: Filled) -> Answer | None:
        values = {
            part: given if isinstance(given, str) else only_choice(given)
            for part, given in filled.items()
        }
        return self.answer_of(question, values)

    def form_values(self, question: Question, answer: Answer) -> Values:
        """Sorted, here and in `unreadable`, since the order of the parts may be the key."""
        posted = (
            (part_name(question, part), [self.posted_as(question, part, value)])
            for part, value in self.values(question, answer).items()
        )
        return dict(sorted(posted))

    def unreadable(self, question: Question, values: Values) -> str:
        pairs = []
        for part in question.all_parts:
            if posted := last(values, part_name(question, part)):
                with suppress(ValidationError):
                    value = self.value_posted(question, part, posted)
                    pairs.append(f"{part.label} → {self.value_in_words(question, part, value)}")
        return "; ".join(sorted(pairs))

    def is_complete(self, question: Question, answer: Answer) -> bool:
        return self.values(question, answer).keys() >= set(question.parts)

    def offer_again(self, question: Question, answer: Answer) -> None:
        held = self.values(question, answer)
        parts = question.all_parts
        question.all_parts = [replace(p, retired=False) if p in held else p for p in parts]

    def right_answer(self, question: Question, key: Key) -> str:
        """Nothing, since each part is corrected where it stands."""
        return ""

    def verdicts(
        self, question: Question, answer: Answer | None, key: Key | None
    ) -> dict[int, bool]:
        """`right_parts` for one answer."""
        if not key:
            return {}
        stored = pa.chunked_array([[answer]], self.storage.arrow_type)
        column = self.storage.decode(stored, len(question.stored_parts) + 1)
        return {id: bool(right[0]) for id, right in self.right_parts(column, key).items()}

    def answer_to_json(self, question: Question, answer: Answer) -> Any:
        """`{part: value}`, both in words."""
        words: dict[str, str] = {}
        for part, value in self.values(question, answer).items():
            # A retired part comes last, and may have given its label to another.
            words.setdefault(part.label, self.value_in_words(question, part, value))
        return words

    def answer_from_json(self, question: Question, given: Any) -> Any:
        if given is None or isinstance(given, str):
            return self.parse_cell(question, given or "")
        if not isinstance(given, Mapping):
            raise ValidationError(_("Give an object with an answer for each part."))
        parts = ((named(question.all_parts, label), words) for label, words in given.items())
        values = {
            part.id: self.value_named(question, part, str(words))
            for part, words in parts
            if words not in (None, "")
        }
        return self.answer_of(question, values)

    def display(self, question: Question, answer: Answer) -> str:
        pairs = self.answer_to_json(question, answer).items()
        return "; ".join(f"{label} → {words}" for label, words in pairs)

    def as_cell(self, question: Question, answer: Answer) -> str:
        pairs = self.answer_to_json(question, answer).items()
        return "; ".join(f"{escaped(label)} {ARROW} {escaped(words)}" for label, words in pairs)

    def parse_cell(self, question: Question, text: str) -> Answer | None:
        """`France -> Paris; Spain -> Madrid`."""
        if not text.strip():
            return None
        pairs = {label: unescaped(words) for label, words in read_pairs(text)}
        return self.answer_from_json(question, pairs)

    def matches(self, question: Question, table: AnswerTable, search: Search) -> Mask:
        found = [part.id for part in question.all_parts if part.label in search.labels]
        return np.asarray(table[question][:, found].any(axis=1))

    def gave(self, column: Column, part: Part) -> Mask:
        """Who answered one part."""
        return np.asarray(column[:, part.id] != 0)

    def reported_parts(self, question: Question, table: AnswerTable) -> list[Part]:
        """All that are offered, and retired ones that somebody answered."""
        column = table[question]
        return [p for p in question.all_parts if not p.retired or self.gave(column, p).any()]

    def part_variable(self, question: Question, part: Part, values: Column) -> Variable:
        twins = [other for other in question.all_parts if other.label == part.label]
        is_twin = part.retired and twins[1:]
        label = codebook.REMOVED.format(part.label, part.id) if is_twin else part.label
        name = self.reader.heading.format(question.name, label)
        return Variable(name, f"{question.title}: {label}", values, self.measure)

    def coded_variable(
        self, question: Question, part: Part, ids: Column, options: list[Option]
    ) -> Variable:
        """The export column of a part whose value is the id of one of these options."""
        labels = {option.code: option.label for option in reported_options(options, ids)}
        return replace(
            self.part_variable(question, part, option_codes(ids, options)), value_labels=labels
        )


def reported_options(options: list[Option], ids: Column) -> list[Option]:
    """All that are offered, and retired ones that are among these ids."""
    return [option for option in options if not option.retired or (ids == option.id).any()]


def with_key_notes(words: str, key: Key) -> str:
    notes = comparison_notes(key)
    notes += [_("no partial credit")] * (not key["partial"])
    return " ".join([words, *(f"({note})" for note in notes)])
