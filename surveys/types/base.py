from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Any

import numpy as np
import pyarrow as pa
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from common.searching import contains
from surveys.models import Option, Question
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Column, Credit, Mask, Storage
from surveys.types.authoring import Authored
from surveys.types.figures import Analysed
from surveys.types.form import Asked
from surveys.types.marking import Given
from surveys.types.paper import Printed
from surveys.types.reading.base import Reader
from surveys.types.search import Search
from surveys.types.spellings import Spellings

Answer = Any  # As it stands in a response's JSON; never a blank.
Key = dict[str, Any]
Settings = dict[str, Any]


class Measure(StrEnum):
    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    SCALE = "scale"


@dataclass(frozen=True)
class Variable:
    """A column of an export: floats with NaN for a blank, or an Arrow array of texts or dates."""

    name: str
    label: str
    values: Column
    measure: Measure = Measure.NOMINAL
    value_labels: Mapping[int, str] = field(default_factory=dict)
    # One of a set of 0/1 columns, which SPSS can tabulate together.
    is_tick: bool = False


class QuestionType(Authored, Asked, Printed, Analysed, ABC):
    """Methods that read what a person sent raise `ValidationError`, with a sentence for them."""

    key: str
    position: int
    label: StrOrPromise
    description: StrOrPromise
    icon: str
    storage: Storage
    reader = Reader()
    measure = Measure.NOMINAL
    # Whether it says who is answering. Code outside this package asks `naming.py`.
    is_identifier = False
    # Types that only an import creates are not offered in the builder.
    offered = True

    def is_ungraded_scale(self, key: Key | None) -> bool:
        """Whether an option worded like "Not applicable" is missing by default."""
        return False

    def clean_settings(self, settings: Mapping[str, Any]) -> Settings:
        return {}

    @abstractmethod
    def clean(self, question: Question, value: object) -> Answer | None:
        """Check an answer given as JSON. A blank becomes None."""

    def parse_cell(self, question: Question, text: str) -> Answer | None:
        return self.clean(question, text) if text.strip() else None

    def display(self, question: Question, answer: Answer) -> str:
        return str(answer)

    def given(self, question: Question, answer: Answer | None, key: Key | None) -> list[Given]:
        """The answer on a marked response. With a `key`, its parts may be marked one by one."""
        return [] if answer is None else [Given(typed=self.display(question, answer))]

    def right_answer(self, question: Question, key: Key) -> str:
        """Shown under an answer that is not right, as plain text or safe HTML. May be empty."""
        return self.describe_key(question, key)

    def explain_credit(self, question: Question, answer: Answer, key: Key) -> str:
        """Why an answer earned its share, where its marked parts do not show that."""
        return ""

    def chosen(self, question: Question, answer: Answer) -> list[Option]:
        """The options that the answer as a whole picks, retired ones included."""
        return []

    def check_column(self, question: Question, column: pa.ChunkedArray) -> None:
        """`clean` for all the answers in a saved survey."""
        for answer in column.drop_null().unique().to_pylist():
            self.clean(question, answer)

    def as_cell(self, question: Question, answer: Answer) -> str:
        """The text that `parse_cell` reads as this answer."""
        return self.display(question, answer)

    def answer_to_json(self, question: Question, answer: Answer) -> Any:
        """As the API shows it: with labels where a stored answer has ids."""
        return answer

    def answer_from_json(self, question: Question, given: Any) -> Any:
        """The reverse, for `clean` to check."""
        return given

    def key_to_json(self, question: Question, key: Key) -> Key:
        return key

    def key_from_json(self, question: Question, given: Key) -> Key:
        """The reverse, for `clean_key` to check."""
        return given

    def other_columns(self, question: Question) -> list[str]:
        """Where a response keeps words that were typed beside its answer."""
        return []

    def unread_columns(self, question: Question) -> list[str]:
        """Where a response keeps what `unreadable` returns."""
        return [question.unread_column]

    def written_column(self, question: Question) -> str | None:
        """Where a marker finds the words to read. None unless it can be marked by hand."""
        return None

    def names(self, question: Question, table: AnswerTable) -> pa.Array | None:
        """What each response's answer adds to its name, for a type that says who is answering."""
        return None

    def condition_options(self, question: Question) -> list[Option] | None:
        """Those that another question's condition can name. None if no condition can rest on it."""
        return None

    def chose(self, column: Column, option_id: int) -> Mask:
        """Who picked this option, which is one of its `condition_options`."""
        raise NotImplementedError

    def spellings(self, question: Question, column: Column) -> Spellings | None:
        """For a type whose typed answers are short enough to count."""
        return None

    def matches(self, question: Question, table: AnswerTable, search: Search) -> Mask:
        """For the search of responses: whose answer holds the words, in capitals or not."""
        found = np.zeros(len(table), bool)
        for variable in self.variables(question, table):
            texts = pa.array(variable.values, from_pandas=True).cast(pa.string())
            found |= contains(texts, search.words)
        return found

    @abstractmethod
    def variables(self, question: Question, table: AnswerTable) -> list[Variable]:
        """Its columns in an export, from a table loaded with prose."""

    def clean_key(self, question: Question, key: Mapping[str, Any]) -> Key:
        raise ValidationError(_("A question of this type cannot be graded."))

    def parse_key(self, question: Question, text: str) -> Key:
        """A key as a question sheet writes it."""
        return self.clean_key(question, {})

    def key_as_cell(self, question: Question, key: Key) -> str:
        """Its right answers, for the `answer` column of a question sheet."""
        return ""

    def describe_key(self, question: Question, key: Key) -> str:
        raise NotImplementedError

    def penalty(self, question: Question) -> Decimal:
        """What an answer that earns no credit costs."""
        return question.penalty if self.penalty_input else Decimal(0)

    def credit(self, column: Column, key: Key) -> Credit:
        """Each answer's share of the points: 0 for a blank, NaN where a person must mark it."""
        raise NotImplementedError
