"""What the types that are answered part by part share."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from common.searching import contains
from common.text import folded
from surveys.models import Option, Part, Question
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Column, Floats, Mask
from surveys.types.aliases import alias
from surveys.types.authoring import Entry, Listing, Revision
from surveys.types.base import Answer, Key, QuestionType, Variable
from surveys.types.choices import option_codes
from surveys.types.form import Values, field_name, last
from surveys.types.inputs import Input
from surveys.types.marking import Given
from tabular import codebook

Labelled = TypeVar("Labelled", Option, Part)
MENU_OPTION = "surveys/taking/fields/menu_option.html"
ARROW = "->"
SPECIAL = re.compile(r"[;|]|(?<=-)>|\\(?=[;|>\\]|$)")
ESCAPED = re.compile(r"\\([;|>\\])")


def escaped(text: str) -> str:
    """With a backslash before whatever would otherwise separate the parts of a cell."""
    return SPECIAL.sub(r"\\\g<0>", text)


def unescaped(text: str) -> str:
    return ESCAPED.sub(r"\1", text.strip())


def split(text: str, separator: str) -> list[str]:
    """Split at each separator that is not escaped. The pieces keep their escapes."""
    pieces, start = [], 0
    for found in re.finditer(rf"{ESCAPED.pattern}|{re.escape(separator)}", text):
        if found[0] == separator:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]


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
        pairs = {label: unescaped(words) for label, words in _pairs(text)}
        return self.answer_from_json(question, pairs)

    def matches(self, question: Question, table: AnswerTable, words: str) -> Mask:
        labels = pa.array([part.label for part in question.all_parts], pa.string())
        found = np.array([part.id for part in question.all_parts], int)[contains(labels, words)]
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


class KeyedByPart(PartsType):
    """The key is `{"parts": {part id: [values]}, "partial": bool}`; any listed value is right."""

    def accepted(self, question: Question, key: Key | None) -> dict[Part, list[Any]]:
        by_id = (key or {}).get("parts", {})
        return {part: by_id[str(part.id)] for part in question.all_parts if str(part.id) in by_id}

    def clean_key(self, question: Question, key: Mapping[str, Any]) -> Key:
        given, parts = key.get("parts"), {str(part.id): part for part in question.all_parts}
        if not isinstance(given, Mapping) or not parts.keys() >= set(map(str, given)):
            raise ValidationError(_("Give the right answer to each part."))
        accepted = {}
        for id, values in given.items():
            if not isinstance(values, list) or len(values) > 1000:
                raise ValidationError(_("Give a list of at most 1,000 answers for each part."))
            checked = (self.clean_value(question, parts[str(id)], value) for value in values)
            if distinct := list(dict.fromkeys(filter(None, checked))):
                accepted[str(id)] = distinct
        if not accepted:
            raise ValidationError(_("Give the right answer to each part."))
        return {"parts": accepted, "partial": key.get("partial") is not False}

    def given(self, question: Question, answer: Answer | None, key: Key | None) -> list[Given]:
        values, accepted = self.values(question, answer), self.accepted(question, key)
        verdicts, lines = self.verdicts(question, answer, key), []
        for part in question.all_parts if values or key else []:
            if part in values or not part.retired:
                is_right = verdicts.get(part.id)
                wanted = accepted[part] if is_right is False else []
                line = self.given_for(question, part, values.get(part), wanted)
                lines.append(replace(line, is_right=is_right))
        return lines

    @abstractmethod
    def given_for(self, question: Question, part: Part, value: Any, wanted: list[Any]) -> Given:
        """One part's line on a marked response, corrected to any `wanted` values."""

    def in_words(self, question: Question, part: Part, values: Iterable[Any]) -> str:
        return _(" or ").join(self.value_in_words(question, part, value) for value in values)

    def key_in_boxes(self, question: Question) -> Mapping[str, Any]:
        accepted = self.accepted(question, question.key).items()
        return {**(question.key or {}), **{box_name(part): values for part, values in accepted}}

    def key_from_boxes(self, question: Question, given: Mapping[str, Any]) -> Mapping[str, Any]:
        return {**given, "parts": {str(part.id): given[box_name(part)] for part in question.parts}}

    def key_after_edit(self, question: Question, key: Any, has_answers: Callable[[], bool]) -> Any:
        if not isinstance(key, dict) or not isinstance(key.get("parts"), dict):
            return key
        retired = {str(part.id) for part in question.all_parts if part.retired}
        kept = {id: values for id, values in key["parts"].items() if id not in retired}
        return None if key["parts"] and not kept else key | {"parts": kept}

    @abstractmethod
    def options_for(self, question: Question, part: Part) -> Sequence[Option]:
        """What the part is picked from, retired options included. Empty if it is typed."""

    def retired_in_key(self, question: Question) -> list[str]:
        accepted = self.accepted(question, question.key)
        return [part.label for part in accepted if part.retired] + [
            option.label
            for part, values in accepted.items()
            for option in self.options_for(question, part)
            if option.retired and str(option.id) in map(str, values)
        ]

    def key_flaw(self, question: Question, key: Key) -> str:
        for part in question.parts:
            if str(part.id) not in key["parts"]:
                return _("“%(part)s” has no right answer, so it is not graded.") % {
                    "part": self.part_title(part)
                }
        return ""

    def part_title(self, part: Part) -> str:
        return part.label

    def listing(self, question: Question, key: Mapping[str, Any] | None) -> Listing:
        accepted = self.accepted(question, dict(key or {}))
        entries = [
            Entry(self.part_title(p), answer=self.in_words(question, p, accepted.get(p, [])))
            for p in question.parts
        ]
        return Listing(entries, "parts")

    def key_to_json(self, question: Question, key: Key) -> Key:
        accepted = {
            part.label: [self.value_in_words(question, part, value) for value in values]
            for part, values in self.accepted(question, key).items()
        }
        return key | {"parts": accepted}

    def key_from_json(self, question: Question, given: Key) -> Key:
        if not isinstance(given.get("parts"), Mapping):
            return given
        accepted = {}
        for label, listed in given["parts"].items():
            part = named(question.all_parts, label)
            texts = listed if isinstance(listed, list) else [listed]
            accepted[str(part.id)] = [self.value_named(question, part, str(t)) for t in texts if t]
        return given | {"parts": accepted}

    def parse_key(self, question: Question, text: str) -> Key:
        """A key is written like an answer, with `|` between alternatives."""
        parts = {label: [*map(unescaped, split(words, "|"))] for label, words in _pairs(text)}
        return self.clean_key(question, self.key_from_json(question, {"parts": parts}))

    def key_as_cell(self, question: Question, key: Key) -> str:
        return "; ".join(
            f"{escaped(label)} {ARROW} {'|'.join(map(escaped, texts))}"
            for label, texts in self.key_to_json(question, key)["parts"].items()
        )

    def describe_key(self, question: Question, key: Key) -> str:
        pairs = self.key_to_json(question, key)["parts"].items()
        between = _(" or ")
        words = "; ".join(f"{label} → {between.join(texts)}" for label, texts in pairs)
        return with_key_notes(words, key)


def with_key_notes(words: str, key: Key) -> str:
    notes = [_("case matters")] * key.get("match_case", False)
    notes += [_("no partial credit")] * (not key["partial"])
    return " ".join([words, *(f"({note})" for note in notes)])


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    """Each part's label, with the still escaped words after its arrow."""
    seen = set()
    for piece in filter(str.strip, split(text, ";")):
        label, *words = split(piece, ARROW if ARROW in piece else "→")
        if not words or (label := unescaped(label)) in seen:
            message = _("Write each part once, as “part -> answer”, with “;” between the parts.")
            raise ValidationError(message)
        seen.add(label)
        yield label, ARROW.join(words)
