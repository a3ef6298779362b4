"""Every question type in every block, for the survey's members and on a shared link."""

import json
from itertools import product

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from analysis.blocks import blocks
from analysis.blocks.options import QuestionField, QuestionsField
from analysis.results import as_json
from analysis.samples.filters import Filter
from analysis.samples.sample import Sample, UnavailableError
from analysis.workspace.arranging import add_block, create_view
from analysis.workspace.publishing import share_view
from surveys.table.loading import load_table
from tests.contract.examples import BLANK, FIRST, SECOND
from tests.factories import result
from tests.imports.support import totals

FAILED = "This block failed"
# What a block needs besides the option that is being tried.
USUAL = {"by": "Group", "raters": "Mood,Q1", "items": "Mood,U", "text": "A note"}


def every_way_to_set(block):
    """As usual, and with X and U in each option that takes questions."""
    fields = block.options_form.base_fields
    usual = {name: USUAL[name] for name in fields if name in USUAL}
    yield usual
    for (name, field), question in product(fields.items(), "XU"):
        if isinstance(field, QuestionField):
            yield usual | {name: "X,U" if isinstance(field, QuestionsField) else question}


def counts_in(summary):
    found = {tally["answer"]: tally["count"] for tally in summary["tallies"]}
    found |= {rank["item"]: rank["first"] for rank in summary["ranks"]}
    for part in summary["parts"]:
        found |= {(part["label"], tally["answer"]): tally["count"] for tally in part["tallies"]}
    return {answer: count for answer, count in found.items() if count}


def test_every_block_draws_it_or_says_why_not(signed_in, exam, example):
    view = create_view(exam, "Everything", shows_findings=True)
    for block in blocks.values():
        for options in {str(each): each for each in every_way_to_set(block)}.values():
            try:
                data = result(exam, block.key, **options)
                add_block(view, block.key, options)
            except (ValidationError, UnavailableError):
                continue
            json.dumps(as_json(data), allow_nan=False)
    placed = set(view.placements.values_list("block", flat=True))
    assert placed >= {"question-summary", "item-analysis", "key-check", "compare", "reliability"}
    own = signed_in.get(view.get_absolute_url()).text
    results = signed_in.get(reverse("survey-results", args=[exam.pk])).text
    shared = share_view(view).html
    assert FAILED not in own + results + shared
    assert "Question Summary" in shared
    assert [words for words in example.private if words in shared] == []
    if example.is_analysed:
        assert not example.private or example.private[-1] in own


def test_its_summary_counts_what_people_gave(exam, example):
    summaries = as_json(result(exam, "question-summary"))["questions"]
    own = [summary for summary in summaries if summary["question"] in ("X", "U")]
    assert len(own) == 2 * example.is_analysed
    for summary in own:
        assert (summary["answered"], summary["blank"]) == (FIRST + SECOND, BLANK)
        assert counts_in(summary) == example.counts
        assert (summary["numbers"] or {}).get("mean") == pytest.approx(example.mean)


def test_its_credit_is_in_the_totals_and_in_item_analysis(
    signed_in, exam, question, example, expected_totals
):
    assert totals(exam) == pytest.approx(expected_totals)
    items = {item.question.name: item for item in result(exam, "item-analysis")["items"]}
    assert ("X" in items) == (example.first.credit is not None)
    if item := items.get("X"):
        earned = FIRST * example.first.credit + SECOND * example.second.credit
        assert item.difficulty == pytest.approx(earned / (FIRST + SECOND + BLANK))
        assert item.blanks == BLANK
        assert any(choice.is_key and choice.count >= FIRST for choice in item.options)
        opened = signed_in.get(reverse("question-choices", args=[exam.pk, question.pk])).text
        assert "Upper group" in opened


def test_it_filters_people_only_if_it_groups_them(exam, question, example):
    for label, size in example.groups.items():
        assert Sample(exam, Filter.from_names(exam, [f"U={label}"])).size == size
    if not example.groups:
        with pytest.raises(ValidationError, match="no options to filter by"):
            Filter.from_names(exam, ["X=1"])
        with pytest.raises(ValidationError):
            Filter.from_query(exam, f"answer={question.pk}:1")


def test_a_shared_link_notices_a_change_to_any_answer_that_it_sums_up(exam, question, example):
    columns = question.kind.published(question, load_table(exam))
    tells_them_apart = any(column[0] != column[FIRST] for column in columns)
    is_summed_up = bool(example.counts) or example.mean is not None
    # The two answers of an example with private words differ only in those.
    assert tells_them_apart == (is_summed_up and not example.private)
