from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.blocks import blocks
from analysis.blocks.base import Block, Category, Data, Finding, Options
from analysis.blocks.comments.words import common_terms
from analysis.blocks.comments.written import Written, takes_comments
from analysis.blocks.options import OptionsForm, QuestionField
from analysis.charts import Bar, Bars
from analysis.formatting import number, percent
from analysis.naming import short_title
from analysis.samples.sample import Sample, UnavailableError
from common.direction import isolated
from common.searching import MOST_CHARACTERS

USUALLY_LISTED, MOST_LISTED = 500, 5000
FEWEST_FOR_A_FINDING = 5


@dataclass(frozen=True)
class TagCount:
    name: str
    count: int
    # Of the comments, and not of everybody who was asked.
    share: float


class CommentsOptions(OptionsForm):
    question = QuestionField(takes_comments, label=_("Question"))
    search = forms.CharField(
        label=_("Only comments that contain"), required=False, max_length=MOST_CHARACTERS
    )
    limit = forms.IntegerField(
        label=_("Most comments to list"),
        help_text=_("Leave it empty for 500. Enter 0 to show only tags and common words."),
        required=False,
        min_value=0,
        max_value=MOST_LISTED,
    )


@blocks.register
class Comments(Block):
    key = "comments"
    position = 150
    category = Category.ANSWERS
    title = _("Comments")
    description = _("The written answers to a question, with their tags and common words.")
    options_form = CommentsOptions

    def why_unavailable(self, sample: Sample) -> str | None:
        if sample.public:
            return str(_("Written answers are not shown on a shared link."))
        if not any(map(takes_comments, sample.questions)):
            return str(_("This needs a Long text or Short text question, or an “Other” option."))
        return None

    def compute(self, sample: Sample, options: Options) -> Data:
        question, search, limit = options["question"], options["search"], options["limit"]
        written = Written.of(sample, question).matching(search)
        if not (count := len(written)):
            raise UnavailableError(
                _("No comment contains those words.")
                if search
                else _("Nobody has written an answer here.")
            )
        words, phrases = common_terms(written.texts)
        sizes = {tag.name: int(has.sum()) for tag, has in written.tagged.items()}
        tags = [TagCount(name, size, size / count) for name, size in sizes.items()]
        return {
            "question": question,
            "search": search,
            "count": count,
            "untagged": int(written.untagged.sum()),
            "tags": sorted(tags, key=lambda tag: -tag.count),
            "is_filtered_by_tag": any(tag in written.tagged for tag in sample.filter.tags),
            "words": words,
            "phrases": phrases,
            "comments": written[: USUALLY_LISTED if limit is None else limit],
            "notes": list(filter(None, [sample.attempts_note(first=False)])),
        }

    def present(self, data: Data) -> dict[str, Any]:
        bars = [
            Bar(t.name, t.share, f"{percent(t.share)} ({number(t.count)})") for t in data["tags"]
        ]
        return {
            "heading": short_title(data["question"], 200),
            "chart": Bars(str(_("Share of comments with each tag")), bars, high=1)
            if bars
            else None,
        }

    def findings(self, data: Data) -> list[Finding]:
        if not data["tags"] or data["search"] or data["is_filtered_by_tag"]:
            return []
        most = data["tags"][0].count
        message = _("%(count)s of the %(all)s comments on %(question)s are tagged “%(tag)s”.")
        words = {
            "count": number(most),
            "all": number(data["count"]),
            "question": isolated(data["question"].name),
            "tag": isolated(data["tags"][0].name),
        }
        return [Finding(message % words)] if most >= FEWEST_FOR_A_FINDING else []
