"""One question as a field of a form. Its templates are told nothing about the key."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from common import markup
from surveys import shuffling
from surveys.answers import OTHER_LIMIT, field_names, unread
from surveys.models import Option, Question
from surveys.taking.aliases import alias, as_ids
from surveys.taking.entries import Values
from surveys.taking.questionnaire import Condition
from surveys.taking.stencil import Stencil
from surveys.types.base import Answer
from tabular.numbers import plain

# Labels up to this long fit side by side on a phone.
SHORT_LABEL = 3
GAPS = ("number", "value", "other", "options", "off_scale", "removed", "hidden")


class Field:
    def __init__(
        self,
        question: Question,
        *,
        graded: bool = False,
        condition: Condition | None = None,
        aliased: bool = False,
    ) -> None:
        self.question = question
        self.name, self.other_name = field_names(question)
        # "Not applicable" is no point of a scale, and would be read as its end.
        self.off_scale = [o for o in question.options if o.missing and question.kind.is_numeric]
        self.options = [option for option in question.options if option not in self.off_scale]
        self.values = {
            o.id: alias(question.pk, o.id) if aliased else o.id for o in question.all_options
        }
        self.can_shuffle = bool(self.options) and not (question.kind.is_numeric or question.grid)
        self.context = self._context(graded, condition)
        self.frame = Stencil(question.kind.template, self.context, *GAPS)
        self.choices = {option.id: self._choice(option) for option in question.options}
        self.retired = [option for option in question.all_options if option.retired]

    def render(
        self,
        values: Values,
        error: str = "",
        *,
        number: str = "",
        seed: int = 0,
        hidden: bool = False,
    ) -> SafeString:
        given = values.get(self.name, [])
        options, ticked = self.options, as_ids(self.question, given) if given else given
        if seed and self.can_shuffle:
            options = shuffling.option_order(seed, options, self.values)
        frame = self.frame
        if error:
            frame = Stencil(self.question.kind.template, self.context | {"error": error}, *GAPS)
        return frame.fill(
            number=number,
            value="".join(given[-1:]),
            other="".join(values.get(self.other_name, [])[-1:]),
            options=self._choices(options, ticked),
            off_scale=self._choices(self.off_scale, ticked) if self.off_scale else "",
            removed=self._removed(ticked) if self.retired else "",
            hidden=" data-skipped" if hidden else "",
        )

    def _choices(self, options: Iterable[Option], ticked: list[str]) -> SafeString:
        return mark_safe("".join(self.choices[o.id][str(o.id) in ticked] for o in options))

    def _removed(self, ticked: list[str]) -> str:
        """Options that were chosen before their removal. Unseen, they would be sent unawares."""
        held = [(o, str(self.values[o.id])) for o in self.retired if str(o.id) in ticked]
        context = {"name": self.name, "held": held, "several": self.question.kind.takes_several}
        return render_to_string("surveys/taking/fields/removed.html", context) if held else ""

    def _choice(self, option: Option) -> tuple[str, str]:
        """Unticked and ticked."""
        context = {"name": self.name, "option": option, "several": self.question.kind.takes_several}
        context["value"] = str(self.values[option.id])
        stencil = Stencil("surveys/taking/fields/option.html", context, "checked")
        return stencil.fill(checked=""), stencil.fill(checked=" checked")

    def _context(self, graded: bool, condition: Condition | None) -> dict[str, Any]:
        question = self.question
        prompt, detail = _split(markup.render(question.title))
        context = {
            "name": self.name,
            "prompt": prompt,
            "detail": detail,
            "required": question.required,
            "settings": question.settings,
            "bounds": {
                bound: plain(question.settings[bound])
                for bound in ("minimum", "maximum")
                if bound in question.settings
            },
            "limit": getattr(question.kind, "limit", None),
            "has_other": any(option.is_other for option in question.options),
            "other_limit": OTHER_LIMIT,
            "is_short": all(len(option.label) <= SHORT_LABEL for option in self.options),
        }
        if graded and question.is_scored and question.points:
            context["points"] = plain(question.points)
            if question.penalty and question.kind.takes_penalty:
                context["penalty"] = plain(question.penalty)
        if condition:
            source = condition.question
            context["condition"] = {
                "name": field_names(source)[0],
                "title": source.title,
                "values": " ".join(
                    sorted(str(alias(source.pk, int(o))) for o in condition.options)
                ),
                "labels": [
                    markup.plain_text(option.label)
                    for option in source.options
                    if str(option.id) in condition.options
                ],
            }
        return context


def values_from(
    questions: Iterable[Question], answers: Mapping[str, Answer], *, aliased: bool = False
) -> Values:
    """The form values that would give these stored answers."""
    values = {}
    for question in questions:
        name, other_name = field_names(question)
        if question.column in answers:
            values[name] = question.kind.posted(answers[question.column])
            if aliased and question.kind.has_options:
                values[name] = [str(alias(question.pk, int(value))) for value in values[name]]
        elif typed := unread(question, answers):
            values[name] = [typed]
        if question.other_column in answers:
            values[other_name] = [answers[question.other_column]]
    return values


def _split(html: str) -> tuple[SafeString, SafeString]:
    """A label can hold only the first paragraph; tables, code and the like follow it."""
    first, _end, rest = html.partition("</p>") if html.startswith("<p>") else ("", "", html)
    return mark_safe(first.removeprefix("<p>")), mark_safe(rest.strip())
