"""The part of a filter that chooses people by the tags on their comments."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from common.direction import isolated
from surveys.models import Question, Survey, Tag
from surveys.storing.tags import find_tag, tagged_numbers, tags_of
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Mask

CONDITION = "{}.tag="


def tags_with_ids(survey: Survey, ids: Iterable[str]) -> frozenset[Tag]:
    wanted = set(filter(None, ids))
    found = frozenset(tag for tag in tags_of(survey) if str(tag.pk) in wanted) if wanted else ()
    if len(found) < len(wanted):
        raise ValidationError(_("The filter names a tag that is gone."))
    return frozenset(found)


def tags_named(questions: Iterable[Question], condition: str) -> frozenset[Tag]:
    """From `Comments.tag=Pace`. Empty if the condition is not about a tag."""
    for question in questions:
        if (name := condition.removeprefix(CONDITION.format(question.name))) != condition:
            if tag := find_tag(question, name):
                return frozenset({tag})
            message = _("%(question)s has no tag called “%(name)s”.")
            raise ValidationError(message % {"question": question.name, "name": name})
    return frozenset()


def has_tag(table: AnswerTable, tag: Tag) -> Mask:
    return np.isin(table.numbers, tagged_numbers(tag))


def have_tags(table: AnswerTable, tags: Iterable[Tag]) -> Mask:
    """Who has, for each question, at least one of these tags."""
    each = [np.any([has_tag(table, tag) for tag in own], axis=0) for own in _by_question(tags)]
    return np.asarray(np.all(each, axis=0))


def tag_labels(tags: Iterable[Tag]) -> Iterator[tuple[str, frozenset[Tag]]]:
    for own in _by_question(tags):
        names = _(" or ").join(isolated(tag.name) for tag in own if tag.name)
        label = _("%(question)s tagged %(names)s") if names else _("%(question)s: chosen tags")
        yield label % {"question": isolated(own[0].question.name), "names": names}, frozenset(own)


def without_names(tags: Iterable[Tag]) -> frozenset[Tag]:
    """For a shared link: a tag's name may repeat what one person wrote."""
    return frozenset(Tag(pk=tag.pk, question=tag.question) for tag in tags)


def _by_question(tags: Iterable[Tag]) -> list[list[Tag]]:
    grouped = defaultdict(list)
    for tag in sorted(tags, key=lambda tag: tag.pk):
        grouped[tag.question_id].append(tag)
    return list(grouped.values())
