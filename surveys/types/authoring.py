"""What a question type tells the builder: its editor, its card, its key's boxes and its flaws."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from django.utils.translation import gettext_lazy as _

from surveys.models import Option, Part, Question
from surveys.types.form import Values
from surveys.types.inputs import Input


class Revision(Protocol):
    """The lists as an edit would leave them: ids are kept, and what was left out is retired."""

    def options(self, *, is_scale: bool = False) -> list[Option]: ...

    def parts(self, labels: Sequence[str] | None = None) -> list[Part]:
        """With `labels`, exactly the parts that have those, in that order."""


class EditorForm(Protocol):
    """A question's editor, as it was sent."""

    values: dict[str, list[str]]

    @property
    def stored(self) -> Question:
        """The question being edited. Empty if it is new, or its answers do not fit this type."""

    def option_drafts(self) -> dict[str, dict[str, Any]]:
        """What the usual rows of options hold, by each row's token."""

    def revised(self, **lists: Any) -> Question:
        """An unsaved copy with these `options` and `parts`, in which new ones have their ids."""


@dataclass(frozen=True)
class Written:
    """What a type reads from its own part of an editor."""

    # `options` and `parts`, as `surveys.editing.questions` takes them.
    lists: Mapping[str, Any] = field(default_factory=dict)
    # Form values for those of its `key_boxes` that the lists stand for, by their inputs' names.
    key_values: Values = field(default_factory=dict)
    # The lists themselves say what is right, so the key is stored even while grading is off.
    holds_key: bool = False


@dataclass(frozen=True)
class Entry:
    """A line on a question's card, in Markdown. `answer` is what the key gives for it."""

    label: str
    is_right: bool = False
    answer: str = ""


@dataclass(frozen=True)
class Listing:
    entries: Sequence[Entry] = ()
    # A class of `.card-options`.
    style: str = ""


@dataclass(frozen=True)
class Flaw:
    """One that `blocks` stops the survey from opening."""

    message: str
    blocks: bool = False
    alters_figures: bool = False


class Authored:
    """The author's side of `QuestionType`. By default a question is its wording and some boxes."""

    # Drawn under the wording, with `form`, and with what `editor_context` returns as `own`.
    editor_template = "surveys/types/editors/plain.html"
    setting_inputs: tuple[Input, ...] = ()
    # Without any, it cannot be graded.
    key_inputs: tuple[Input, ...] = ()
    penalty_input: Input | None = Input("penalty", _("Penalty if wrong"))
    # What a new question starts with.
    first_options: tuple[str, ...] = ()

    @property
    def first_points(self) -> int:
        return 1 if self.key_inputs else 0

    def revise(self, question: Question, revision: Revision) -> None:
        """Give the question the options and parts that this type has."""
        return

    def reads_answers_to(self, question: Question) -> bool:
        """Whether a question of another type can become this one and keep its answers."""
        return False

    def inherit(self, question: Question, earlier: Question) -> None:
        """Take what is of use from the question of another type that this one replaces."""
        return

    def editor_values(self, question: Question) -> Values:
        """What its own part of the editor holds for a stored question."""
        return {}

    def complete_editor(self, stored: Question, values: Values) -> Values:
        """Values to add or replace before the editor is drawn or read."""
        return {}

    def editor_context(self, values: Values) -> Mapping[str, Any]:
        return {}

    def read_editor(self, form: EditorForm) -> Written:
        return Written()

    def key_boxes(self, question: Question) -> Sequence[Input]:
        """The boxes in which its key is filled in on the Answer key page."""
        return self.key_inputs

    def key_in_boxes(self, question: Question) -> Mapping[str, Any]:
        """The stored key, by the names of its `key_boxes`."""
        return question.key or {}

    def key_from_boxes(self, question: Question, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """The reverse, for `clean_key` to check."""
        return given

    def key_after_edit(self, question: Question, key: Any, has_answers: Callable[[], bool]) -> Any:
        """The key without the options or parts that an edit removed. `clean_key` comes later."""
        return key

    def retired_in_key(self, question: Question) -> list[str]:
        """The labels of removed options or parts that the key names. An edit may leave none."""
        return []

    def listing(self, question: Question, key: Mapping[str, Any] | None) -> Listing:
        """For its card. `key` is None while the question does not count."""
        return Listing()

    def flaws(self, question: Question) -> Iterable[Flaw]:
        """What its author should hear before the survey opens."""
        return ()

    def key_flaw(self, question: Question, key: dict[str, Any]) -> str:
        """Why the key will not grade as its author means it to, if so."""
        return ""
