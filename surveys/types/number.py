import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any
from unicodedata import normalize

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from common.text import clean_text
from surveys.models import Option, Question, question_types
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import NUMBER, Column, Credit, Mask
from surveys.types.accepting import ends_of
from surveys.types.base import Answer, Key, Measure, QuestionType, Settings, Variable
from surveys.types.figures import Measurement
from surveys.types.form import Piece, Values, field_name
from surveys.types.inputs import Input
from surveys.types.paper import OnPaper, Place
from surveys.types.reading.base import Cells, Earned, Reader
from surveys.types.reading.draft import Draft
from surveys.types.search import Search
from tabular.numbers import clean_number, decimal_mark, plain, read_number

# Far above any measurement, and low enough that sums of squares stay finite.
LARGEST = 1e100


class NumberReader(Reader):
    def possible_keys(self, draft: Draft, earned: Earned) -> Iterator[Draft]:
        """Several right numbers suggest a tolerance, whose edges the points do not show."""
        if len(earned.right) == 1:
            yield from super().possible_keys(draft, earned)

    def key(self, draft: Draft, question: Question) -> Key:
        tolerance = f"±{plain(draft.tolerance)}" if draft.tolerance else ""
        typed = normalize("NFKC", "|".join(draft.answer))
        return question.kind.parse_key(question, typed + tolerance)

    def right_answers(self, draft: Draft, question: Question) -> list[Answer]:
        key = self.key(draft, question)
        return [*key.get("values", []), *chain(*key.get("ranges", []))]

    def for_cells(self, draft: Draft, question: Question, cells: Cells) -> Callable[[str], Answer]:
        mark, clean = self.decimal_mark(cells), question.kind.clean
        return lambda cell: clean(question, read_number(cell, mark))

    def decimal_mark(self, cells: Cells) -> str:
        return cells.decimal_mark or decimal_mark(cells.distinct)


@question_types.register
class Number(QuestionType):
    """The key is `{"values": [numbers], "tolerance": number}`; the tolerance's edge is right.

    It may also have `ranges`: pairs of a lowest and a highest number, typed as `10..20`.
    """

    key = "number"
    position = 40
    label = _("Number")
    description = _("Type a number")
    icon = "hash"
    storage = NUMBER
    reader = NumberReader()
    measure = Measure.SCALE
    setting_inputs = (
        Input("minimum", _("Lowest allowed")),
        Input("maximum", _("Highest allowed")),
        Input("unit", _("Unit")),
    )
    key_inputs: tuple[Input, ...] = (
        Input(
            "values",
            _("Right number"),
            "lines",
            _("To accept several, put one on each line. Write a range as 10..20."),
        ),
        Input("tolerance", _("Tolerance (±)"), refines=True),
    )

    def clean_settings(self, settings: Mapping[str, Any]) -> Settings:
        bounds = [name for name in ("minimum", "maximum") if settings.get(name) not in (None, "")]
        cleaned: Settings = {name: clean_number(settings[name]) for name in bounds}
        if cleaned.get("minimum", -np.inf) > cleaned.get("maximum", np.inf):
            raise ValidationError(_("The minimum is above the maximum."))
        if settings.get("unit"):
            cleaned["unit"] = clean_text(settings["unit"], 30)
        return cleaned

    def clean(self, question: Question, value: object) -> float | None:
        if value in (None, ""):
            return None
        number = clean_number(value)
        if abs(number) > LARGEST:
            raise ValidationError(_("This number is too large."))
        if number < (low := question.settings.get("minimum", number)):
            raise ValidationError(_("Enter %(low)s or more.") % {"low": plain(low)})
        if number > (high := question.settings.get("maximum", number)):
            raise ValidationError(_("Enter %(high)s or less.") % {"high": plain(high)})
        return number

    def field(self, question: Question) -> Piece:
        settings = question.settings
        bounds = {
            name: plain(settings[name]) for name in ("minimum", "maximum") if name in settings
        }
        return replace(super().field(question), context={"bounds": bounds})

    def on_paper(self, question: Question, options: Sequence[Option]) -> OnPaper:
        low, high, unit = map(question.settings.get, ("minimum", "maximum", "unit"))
        hints = [str(_("Write a number."))]
        hints += [] if low is None else [_("Lowest: %s.") % plain(low)]
        hints += [] if high is None else [_("Highest: %s.") % plain(high)]
        hints += [_("Unit: %s.") % unit] if unit else []
        return OnPaper(question.text, [Place()], " ".join(hints))

    def form_values(self, question: Question, answer: float) -> Values:
        return {field_name(question): [plain(answer)]}

    def display(self, question: Question, answer: float) -> str:
        return plain(answer)

    def as_measure(self, question: Question) -> Measurement:
        low, high, unit = map(question.settings.get, ("minimum", "maximum", "unit"))
        ends = None if low is None or high is None else (low, high)
        return Measurement(lambda table: table[question], unit or "", ends=ends)

    def matches(self, question: Question, table: AnswerTable, search: Search) -> Mask:
        try:
            return np.asarray(table[question] == clean_number(search.words))
        except ValidationError:
            return np.zeros(len(table), bool)

    def variables(self, question: Question, table: AnswerTable) -> list[Variable]:
        return [Variable(question.name, question.title, table[question], self.measure)]

    def clean_key(self, question: Question, key: Mapping[str, Any]) -> Key:
        values, ranges = key.get("values") or [], key.get("ranges") or []
        are_lists = isinstance(values, list) and isinstance(ranges, list)
        if not are_lists or not 1 <= len(values + ranges) <= 100:
            raise ValidationError(_("Give the right number."))
        ranges = ranges + [str(each).split("..") for each in values if ".." in str(each)]
        values = [each for each in values if ".." not in str(each)]
        if not all(isinstance(ends, list) and len(ends) == 2 for ends in ranges):
            raise ValidationError(_("Write a range as its two ends, such as 10..20."))
        if (tolerance := clean_number(key.get("tolerance") or 0)) < 0:
            raise ValidationError(_("The tolerance cannot be negative."))
        cleaned: Key = {"values": sorted(set(map(clean_number, values))), "tolerance": tolerance}
        if ranges:
            cleaned["ranges"] = sorted(sorted(map(clean_number, ends)) for ends in ranges)
        return cleaned

    def key_in_boxes(self, question: Question) -> Mapping[str, Any]:
        key = question.key or {}
        ranges = [f"{plain(low)}..{plain(high)}" for low, high in key.get("ranges", [])]
        return key | {"values": [*key.get("values", []), *ranges]}

    def key_flaw(self, question: Question, key: Key) -> str:
        low = question.settings.get("minimum", -np.inf)
        high = question.settings.get("maximum", np.inf)
        for value in key.get("values", []):
            nearest = np.clip([value], low, high)
            if not self.credit(nearest, key | {"values": [value], "ranges": []})[0]:
                message = _("Its right number, %(value)s, is outside the range that it allows.")
                return message % {"value": plain(value)}
        return ""

    def parse_key(self, question: Question, text: str) -> Key:
        """`10`, `10 ± 2`, `10 +/- 2`, `8..12`, or `-2|2` for either."""
        values, *tolerance = re.split(r"±|\+/?-", text, maxsplit=1)
        key = {"values": values.split("|"), "tolerance": "".join(tolerance)}
        return self.clean_key(question, key)

    def key_as_cell(self, question: Question, key: Key) -> str:
        ranges = (f"{plain(low)}..{plain(high)}" for low, high in key.get("ranges", []))
        return "|".join([*map(plain, key.get("values", [])), *ranges])

    def describe_key(self, question: Question, key: Key) -> str:
        either, between = str(_(" or ")), _("%(low)s to %(high)s")
        values = either.join(map(plain, key["values"]))
        if values and key["tolerance"]:
            values += f" ± {plain(key['tolerance'])}"
        ranges = [between % {"low": plain(a), "high": plain(b)} for a, b in key.get("ranges", [])]
        return either.join(filter(None, [values, *ranges]))

    def credit(self, column: Column, key: Key) -> Credit:
        around = [ends_of(value, key["tolerance"]) for value in key["values"]]
        right = np.zeros(len(column), bool)
        for low, high in [*around, *key.get("ranges", [])]:
            right |= (column >= low) & (column <= high)
        return right
