"""Matching, ordering and blanks in summaries, Item Analysis and exports."""

import json

import pytest

from analysis.results import as_json
from analysis.samples.sample import Sample
from analysis.workspace.arranging import add_block, create_view
from analysis.workspace.census import Census
from analysis.workspace.publishing import share_view
from grading.marks import edit_answers
from surveys.editing import questions
from tests.exports.support import r_numbers, sav_of, sheet_of
from tests.factories import add_question, add_rows, make_survey, result
from tests.surveys.types.test_part_types import CAPITALS, blanks, matching, ordering

pytestmark = pytest.mark.django_db

CITIES = ["Paris", "Madrid", "Rome", "Oslo"]
SWAPPED = "France -> Paris; Spain -> Rome; Italy -> Madrid"


@pytest.fixture
def exam(owner):
    """Ten people are right throughout, six partly, and four leave everything blank."""
    survey = make_survey(owner)
    for add in (matching, ordering, blanks):
        add(survey)
    typed = ["1 -> Paris; 2 -> Seine"] * 7 + ["1 -> PARIS; 2 -> Seine"] * 2
    columns = {
        "Q1": [CAPITALS] * 10 + [SWAPPED] * 6,
        "Q2": ["A; B; C; D"] * 10 + ["B; A; C; D"] * 6,
        "Q3": [*typed, "1 -> paree; 2 -> Seine", *["1 -> Zebedee; 2 -> Seine"] * 6],
    }
    add_rows(survey, {name: cells + [""] * 4 for name, cells in columns.items()})
    return survey


def summary(survey, name, **how):
    return as_json(result(survey, "question-summary", question=name, **how))["questions"][0]


def given(part):
    return [(t["answer"], t["count"], t["is_right"]) for t in part["tallies"] if t["count"]]


def ranking(cells, items=("Pay", "Hours", "Team")):
    survey = make_survey(is_graded=False)
    add_question(survey, "ordering", parts=items)
    add_rows(survey, {"Q1": cells})
    return survey


def test_a_matching_is_summed_up_pair_by_pair(exam):
    parts = summary(exam, "Q1")["parts"]
    shares = [(part["label"], part["correct"]) for part in parts]
    assert shares == [("France", 0.8), ("Spain", 0.5), ("Italy", 0.5)]
    assert given(parts[1]) == [("Madrid", 10, True), ("Rome", 6, False)]


def test_typed_blanks_are_counted_as_the_key_compares_them(exam):
    typed, picked = summary(exam, "Q3")["parts"]
    assert given(typed) == [("Paris", 9, True), ("Zebedee", 6, False), ("paree", 1, True)]
    assert (typed["correct"], picked["correct"]) == (0.5, 0.8)


def test_a_shared_link_says_how_many_were_right_but_not_what_they_typed(exam):
    typed, picked = summary(exam, "Q3", public=True)["parts"]
    assert (typed["correct"], typed["tallies"]) == (0.5, [])
    assert given(picked) == [("Seine", 16, True)]
    view = create_view(exam, "Report")
    for block in ("question-summary", "item-analysis"):
        add_block(view, block)
        assert "Zebedee" in json.dumps(as_json(result(exam, block)))
    page = share_view(view).html
    assert "Seine" in page
    assert not any(word in page for word in ("Zebedee", "paree"))


def test_a_ranking_gives_mean_ranks_among_those_who_ranked_each_item():
    survey = ranking(["Pay; Hours; Team", "Hours; Pay; Team", "Pay; Team", "Team; Pay; Hours", ""])
    ranks = [(r["item"], r["mean_rank"], r["share_first"]) for r in summary(survey, "Q1")["ranks"]]
    assert ranks == [("Pay", 6 / 4, 0.5), ("Hours", 6 / 3, 0.25), ("Team", 9 / 4, 0.25)]


def test_a_shared_ranking_hides_what_few_people_did():
    survey = ranking(["Pay; Hours"] * 9 + ["Hours; Pay"] * 6 + ["Team"])
    ranks = [(r["mean_rank"], r["first"]) for r in summary(survey, "Q1", public=True)["ranks"]]
    assert ranks == [(21 / 15, 9), (24 / 15, None), (None, None)]


def test_the_mean_ranks_of_two_items_do_not_give_a_hidden_count_away():
    survey = ranking(["Pay; Hours"] * 9 + ["Hours; Pay"], ["Pay", "Hours"])
    assert [r["mean_rank"] for r in summary(survey, "Q1", public=True)["ranks"]] == [None, None]


def test_item_analysis_shows_each_part_among_the_weakest_and_the_strongest(exam):
    pairs, order, gaps = result(exam, "item-analysis")["items"]
    # Groups of five: the four blanks and one partly right person, and five who are wholly right.
    figures = [(p.right.overall, p.right.lower, p.right.upper) for p in pairs.parts]
    assert figures == [(0.8, 0.2, 1), (0.5, 0, 1), (0.5, 0, 1)]
    assert [part.right.overall for part in order.parts] == [0.5, 0.5, 0.8, 0.8]
    mistakes = [item.parts[0].commonest_mistake for item in (pairs, order, gaps)]
    assert [each and each.label for each in mistakes] == [None, "Place 2", "Zebedee"]
    assert [choice.count for choice in pairs.options] == [10, 6, 0]


def test_a_removed_part_keeps_its_answers_in_the_summary(exam):
    question = exam.questions.get(name="Q1")
    key = {"parts": {"1": [1], "2": [2]}}
    questions.edit(question, None, confirmed=True, parts=["France", "Spain"], key=key)
    italy = summary(exam, "Q1")["parts"][2]
    assert italy["correct"] is None
    assert given(italy) == [("Madrid", 6, False), ("Rome", 10, False)]


def test_a_match_that_few_people_made_is_not_named_on_a_shared_link():
    survey = make_survey(is_graded=False)
    add_question(survey, "matching", parts=["Mentor", "Coach"], options=["Ann", "Bo", "Cy", "Di"])
    add_rows(survey, {"Q1": ["Mentor -> Ann"] * 9 + ["Mentor -> Bo"] * 6 + ["Mentor -> Cy"]})
    tallies = summary(survey, "Q1", public=True)["parts"][0]["tallies"]
    shown = [(tally["answer"], tally["count"]) for tally in tallies]
    assert shown == [("Ann", 9), ("Bo", None), ("Rare answers", None)]


def test_a_link_waits_when_one_person_changes_one_part():
    before = Census(Sample(survey := ranking(["Pay; Hours; Team"] * 9)), []).stored
    assert not Census(Sample(survey), []).gives_away(before)
    question = survey.questions.get()
    edit_answers(survey.responses.first(), [question], {question.column: [1, 3, 2]}, None)
    survey.refresh_from_db()
    assert Census(Sample(survey), []).gives_away(before)


def test_spss_gets_a_labelled_variable_for_each_part(export, exam):
    frame, about = sav_of(export(exam, "sav"))
    assert about.variable_value_labels["Q1_Spain_match"] == dict(enumerate(CITIES, 1))
    assert about.variable_value_labels["Q3_2_blank"] == {1: "Seine", 2: "Loire"}
    assert about.column_names_to_labels["Q2_B_rank"].startswith("Q2: B")
    assert about.variable_measure["Q2_B_rank"] == "ordinal"
    assert frame["Q2_B_rank"].mean() == (10 * 2 + 6 * 1) / 16


def test_r_gets_each_part_with_its_labels(export, exam):
    wrong = 'sum(with_labels()$Q1_Spain_match == "Rome", na.rm = TRUE)'
    rank = "mean(responses$Q2_B_rank, na.rm = TRUE)"
    for values in ("labels", "recoded"):
        assert r_numbers(export(exam, "r", values), wrong, rank) == [6, 26 / 16]


def test_the_workbook_counts_the_answers_to_each_part(export, exam):
    rows = [row[:5] for row in sheet_of(export(exam, "xlsx"), "Observed Frequencies")]
    assert ["Q1: Spain", "Rome", 3, 6, 6 / 16] in rows
    assert ["Q2: B", "Place 1", "", 6, 6 / 16] in rows
    assert ["Q3: Blank 2", "Seine", 1, 16, 1] in rows


def test_the_workbook_counts_the_places_in_a_ranking(export):
    path = export(ranking(["Pay; Hours", "Hours; Team; Pay", "Hours"]), "xlsx")
    assert ["Q1: Hours", "Place 1", "", 2] in [
        r[:4] for r in sheet_of(path, "Observed Frequencies")
    ]
