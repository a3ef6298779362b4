"""What the types with options share."""

from abc import abstractmethod
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from common.markup import render_inline
from common.searching import contains
from common.text import clean_text, folded
from surveys.models import Option, Question
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Column, Floats, Mask
from surveys.types.aliases import alias
from surveys.types.authoring import EditorForm, Entry, Flaw, Listing, Revision, Written
from surveys.types.base import Answer, Key, QuestionType, Variable
from surveys.types.figures import Count, Grouping, Overview
from surveys.types.form import Choice, Choices, Piece, Shuffled, Typed, Values, field_name
from surveys.types.inputs import Input
from surveys.types.marking import Given
from surveys.types.paper import Filled, OnPaper, Place, only_choice
from surveys.types.reading.base import join_list
from surveys.types.search import Search
from tabular.selections import split_labels

LONGEST_LIST = 100_000
OTHER_LIMIT = 2000
OPTION = "surveys/taking/fields/option.html"
REMOVED = "surveys/taking/fields/removed.html"


def find_option(question: Question, label: str) -> int | None:
    """The id of the option with this label. Case and spacing matter only if they must."""
    options = sorted(question.all_options, key=lambda option: option.retired)
    for option in options:
        if option.label == label.strip():
            return option.id
    alike = [option.id for option in options if folded(option.label) == folded(label)]
    return alike[0] if len(alike) == 1 else None


def option_named(question: Question, label: str) -> int:
    if (found := find_option(question, label)) is None:
        raise ValidationError(
            _("“%(label)s” is not an option of %(name)s. Its options are: %(options)s.")
            % {
                "label": label.strip()[:100],
                "name": question.name,
                "options": ", ".join(option.label for option in question.options[:20]),
            }
        )
    return found


def options_listed(question: Question, text: str) -> list[int]:
    labels = (option.label for option in question.all_options)
    find = cache(partial(find_option, question))
    parts = split_labels(clean_text(text, LONGEST_LIST), labels, find)
    return [find(part) or option_named(question, part) for part in parts]


def offered_again(options: Iterable[Option], ids: Container[int]) -> list[Option]:
    return [replace(option, retired=False) if option.id in ids else option for option in options]


def option_codes(column: Column, options: list[Option]) -> Floats:
    """NaN for whoever chose none of these."""
    codes = np.full(max([column.max(initial=0), *(option.id for option in options)]) + 1, np.nan)
    for option in options:
        codes[option.id] = option.code
    return np.asarray(codes.take(column))


@dataclass(frozen=True)
class ByOption(Grouping):
    question: Question

    def groups(self, table: AnswerTable) -> list[Option]:
        return table.options(self.question)

    def members(self, table: AnswerTable, group_id: int) -> Mask:
        return self.question.kind.chose(table[self.question], group_id)


class ChoiceType(QuestionType):
    input_type = "radio"
    card_style = ""

    @abstractmethod
    def ids_in(self, answer: Answer) -> list[int]: ...

    def chosen(self, question: Question, answer: Answer) -> list[Option]:
        return [option for option in question.all_options if option.id in self.ids_in(answer)]

    def other_columns(self, question: Question) -> list[str]:
        return [question.other_column]

    def comment_column(self, question: Question) -> str | None:
        has_other = any(option.is_other for option in question.all_options)
        return question.other_column if has_other else None

    def unread_columns(self, question: Question) -> list[str]:
        return []

    def condition_options(self, question: Question) -> list[Option]:
        return question.all_options

    def field(self, question: Question) -> Piece:
        shuffled = Shuffled.NEVER if question.grid else Shuffled.WITH_OPTIONS
        retired = [option for option in question.all_options if option.retired]
        has_other = any(option.is_other for option in question.options)
        return Piece(
            self.template,
            {"has_other": has_other, "other_limit": str(OTHER_LIMIT)},
            {
                "options": self.choices(question, question.options, shuffled),
                "removed": replace(self.choices(question, retired), template=REMOVED),
                "other": Typed(f"q{question.other_column}"),
            },
        )

    def movable_options(self, question: Question) -> list[Option]:
        options = [] if question.grid else question.options
        return [option for option in options if not (option.pinned or option.is_other)]

    def choices(
        self, question: Question, options: list[Option], shuffled: Shuffled = Shuffled.NEVER
    ) -> Choices:
        choices = [
            Choice(
                alias(question.pk, option.id),
                option.label,
                pinned=option.pinned or option.is_other,
                retired=option.retired,
                is_other=option.is_other,
            )
            for option in options
        ]
        context = {"input_type": self.input_type}
        return Choices(field_name(question), OPTION, choices, shuffled, context)

    def on_paper(self, question: Question, options: Sequence[Option]) -> OnPaper:
        return OnPaper(question.text, [Place(choices=options)] if options else [])

    def read_paper(self, question: Question, filled: Filled) -> Answer | None:
        return self.clean(question, only_choice(filled.get(0, ())))

    def form_values(self, question: Question, answer: Answer) -> Values:
        return {field_name(question): [str(alias(question.pk, id)) for id in self.ids_in(answer)]}

    def unreadable(self, question: Question, values: Values) -> str:
        return ""

    def offer_again(self, question: Question, answer: Answer) -> None:
        question.all_options = offered_again(question.all_options, self.ids_in(answer))

    def given(self, question: Question, answer: Answer | None, key: Key | None) -> list[Given]:
        return [Given(o.label) for o in ([] if answer is None else self.chosen(question, answer))]

    def right_answer(self, question: Question, key: Key) -> str:
        return render_inline(self.describe_key(question, key))

    def key_to_json(self, question: Question, key: Key) -> Key:
        return key | {"options": self.labels(question, key["options"])}

    def key_from_json(self, question: Question, given: Key) -> Key:
        if not isinstance(labels := given.get("options"), list):
            return given
        return given | {"options": [option_named(question, str(label)) for label in labels]}

    def revise(self, question: Question, revision: Revision) -> None:
        question.all_options = revision.options()

    def reads_answers_to(self, question: Question) -> bool:
        return question.kind.storage is self.storage

    def inherit(self, question: Question, earlier: Question) -> None:
        question.stored_options = earlier.stored_options

    def read_editor(self, form: EditorForm) -> Written:
        drafts = form.option_drafts()
        lists = {"options": list(drafts.values())}
        ids = dict(zip(drafts, form.revised(**lists).options, strict=True))
        right = [str(ids[t].id) for t in form.values.get("key-options", []) if t in ids]
        return Written(lists, {"options": right})

    def key_boxes(self, question: Question) -> Sequence[Input]:
        """A retired option is listed only while the stored key holds it."""
        options = offered_again(question.all_options, question.right_options)
        choices = [(str(option.id), option.label) for option in options if not option.retired]
        return [replace(self.key_inputs[0], choices=choices), *self.key_inputs[1:]]

    def key_after_edit(self, question: Question, key: Any, has_answers: Callable[[], bool]) -> Any:
        """A right option can go only while no score rests on it."""
        if not isinstance(key, dict) or not isinstance(key.get("options"), list):
            return key
        retired = [option.id for option in question.all_options if option.retired]
        right = [option for option in key["options"] if option not in retired]
        if right == key["options"]:
            return key
        if has_answers():
            message = _("People have answered, so change the key before you remove a right option.")
            raise ValidationError({"options": message})
        return key | {"options": right} if right else None

    def retired_in_key(self, question: Question) -> list[str]:
        right = question.right_options
        return [o["label"] for o in question.stored_options if o["retired"] and o["id"] in right]

    def listing(self, question: Question, key: Mapping[str, Any] | None) -> Listing:
        right = key["options"] if key else []
        return Listing([Entry(o.label, o.id in right) for o in question.options], self.card_style)

    def flaws(self, question: Question) -> Iterable[Flaw]:
        if not question.options:
            yield Flaw(_("It has no options to choose from."), blocks=True)
        if question.order_is_guessed:
            yield Flaw(_("The order of its options is a guess. Confirm it."), alters_figures=True)

    def key_flaw(self, question: Question, key: Key) -> str:
        offered = {option.id for option in question.options}
        if not offered.issuperset(key["options"]):
            return _("A right option is no longer offered.")
        if len(offered) > 1 and offered.issubset(key["options"]):
            return _("Every option is marked as right.")
        if self.clean_key(question, key) != key:
            return _("Its partial credit still counts the options that it had. Save it again.")
        return ""

    def option_ids(self, question: Question, values: object) -> list[int]:
        """Distinct ids, checked. A retired option passes: the form may predate its removal."""
        known = {str(stored["id"]) for stored in question.stored_options}
        if not isinstance(values, list) or not all(str(value) in known for value in values):
            raise ValidationError(_("Choose from the options shown."))
        return sorted({int(value) for value in values})

    def labels(self, question: Question, ids: list[int]) -> list[str]:
        return [option.label for option in question.all_options if option.id in ids]

    def right_options(self, question: Question, key: Any) -> list[int]:
        if not (ids := self.option_ids(question, key.get("options") or [])):
            raise ValidationError(_("Choose at least one right option."))
        return ids

    def parse_key(self, question: Question, text: str) -> Key:
        labels = [text] if find_option(question, text) else text.split("|")
        ids = [option_named(question, label) for label in labels]
        return self.clean_key(question, {"options": ids})

    def key_as_cell(self, question: Question, key: Key) -> str:
        return join_list(self.labels(question, key["options"]))

    def matches(self, question: Question, table: AnswerTable, search: Search) -> Mask:
        found = np.zeros(len(table), bool)
        for option in question.all_options:
            if option.label in search.labels:
                found |= self.chose(table[question], option.id)
            if option.is_other:
                found |= contains(table.prose(question.other_column), search.words)
        return found

    def quoted_column(self, question: Question) -> str:
        has_other = any(option.is_other for option in question.all_options)
        return question.other_column if has_other else ""

    def overview(self, question: Question, table: AnswerTable, correct: Mask | None) -> Overview:
        column, right = table[question], [] if correct is None else question.right_options
        return Overview(
            [
                Count(
                    option, int(np.count_nonzero(self.chose(column, option.id))), option.id in right
                )
                for option in table.options(question)
            ],
            quoted_heading=_("Latest answers under “Other”"),
        )

    def other_variables(self, question: Question, table: AnswerTable) -> list[Variable]:
        typed = table.prose(question.other_column)
        if typed.null_count == len(typed) and not any(o.is_other for o in question.options):
            return []
        label = _("%(question)s (other)") % {"question": question.title}
        return [Variable(f"{question.name}_other", label, typed)]
