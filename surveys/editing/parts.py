"""Editing a question's parts and options without changing what any stored answer means."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from common.text import clean_text
from surveys.editing import codes, options
from surveys.editing.options import Draft
from surveys.models import Option, Part, Question

MOST_PARTS = 50
# Every answer has room for each part that its question has ever had.
MOST_PARTS_EVER = 500


@dataclass(frozen=True)
class Drafts:
    """The lists that an edit asks for, None where it leaves one alone. A type takes its own."""

    question: Question
    option_drafts: Sequence[Draft] | None = None
    part_drafts: Sequence[Draft] | None = None
    key: Any = None

    def options(self, *, is_scale: bool = False) -> list[Option]:
        stored = self.question.all_options
        if self.option_drafts is None:  # It may just have become a scale.
            return codes.following_labels(stored) if is_scale else stored
        is_ungraded = is_scale and self.key is None
        return options.revised(
            stored, self.option_drafts, is_scale=is_scale, is_ungraded_scale=is_ungraded
        )

    def parts(self, labels: Sequence[str] | None = None) -> list[Part]:
        stored, drafts = self.question.all_parts, self.part_drafts
        if labels is not None:
            by_label = {_whole(draft).get("label"): draft for draft in drafts or []}
            drafts = [by_label.get(label, label) for label in labels]
        try:
            return stored if drafts is None else revised(stored, drafts)
        except ValidationError as error:
            raise ValidationError({"parts": error.messages}) from None


def revised_copy(question: Question, **fields: Any) -> Question:
    """Unsaved, with its lists as an edit of these fields would leave them, and its key as it is."""
    draft = copy(question)
    draft.type, draft.text = fields.get("type", draft.type), fields.get("text", draft.text)
    if question.pk and draft.type != question.type and not draft.kind.reads_answers_to(question):
        draft = Question(type=draft.type, text=draft.text, name=draft.name)
        draft.kind.inherit(draft, question)
    try:
        draft.kind.revise(draft, Drafts(draft, fields.get("options"), fields.get("parts")))
    except ValidationError as error:
        raise ValidationError(
            error if hasattr(error, "error_dict") else {"options": error}
        ) from None
    return draft


def revised(existing: Sequence[Part], drafts: Sequence[Draft]) -> list[Part]:
    """A draft is a label, or `{"label", "id", "choices"}`, whose choices are drafts of options.

    One with no id continues the part that has its label, or is new. Parts left out retire. So does
    one that gains or loses its list of choices, since its answers would be misread.
    """
    wanted = list(map(_whole, drafts))
    ids = [draft["id"] for draft in wanted if draft.get("id") is not None]
    unclaimed = {part.id: part for part in existing}
    if len(wanted) > MOST_PARTS:
        raise ValidationError(_("A question can have at most 50 parts."))
    if len(unclaimed.keys() & ids) < len(ids):
        raise ValidationError(_("A part’s id is unknown, or listed twice."))
    parts, last_id = [], len(existing)
    for draft in wanted:
        if not (label := clean_text(draft.get("label"), options.LABEL_LIMIT)):
            raise ValidationError(_("Every item needs its wording."))
        choices = draft.get("choices")
        earlier = (
            part
            for part in unclaimed.values()
            if part.id == draft.get("id")
            or (draft.get("id") is None and part.id not in ids and part.label == label)
            if choices is None or bool(choices) == bool(part.all_choices)
        )
        if part := next(earlier, None):
            del unclaimed[part.id]
        else:
            part = Part(last_id := last_id + 1, label)
        listed = part.all_choices if choices is None else options.revised(part.all_choices, choices)
        parts.append(Part(part.id, label, all_choices=tuple(listed)))
    if last_id > MOST_PARTS_EVER:
        raise ValidationError(_("This question has had too many parts. Add a new one instead."))
    if twins := [label for label, n in Counter(part.label for part in parts).items() if n > 1]:
        raise ValidationError(_("Two items are both “%(label)s”.") % {"label": twins[0]})
    return parts + [replace(part, retired=True) for part in unclaimed.values()]


def _whole(draft: Draft) -> Mapping[str, Any]:
    return {"label": draft} if isinstance(draft, str) else draft
