"""The columns that tags add."""

from collections.abc import Iterator

import numpy as np
from django.utils.translation import gettext as _

from analysis.samples.tag_filter import has_tag
from exports.columns import Column, narrowed
from surveys.models import Question
from surveys.table.answer_table import AnswerTable
from tabular import codebook


def tag_columns(question: Question, table: AnswerTable) -> Iterator[Column]:
    """Blank for those who wrote nothing, so that a column's mean is the share of the comments."""
    if not question.kind.comment_column(question):
        return
    wrote = np.asarray(question.kind.comments(question, table).is_valid())
    for tag in question.tags.all():
        words = {"name": question.name, "tag": tag.name}
        yield Column(
            codebook.TAG.format(question.name, tag.name),
            _("%(name)s: 1 if the comment is tagged “%(tag)s”, else 0") % words,
            narrowed(np.where(wrote, has_tag(table, tag), np.nan)),
        )
