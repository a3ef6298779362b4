import json
import re

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.template.loader import render_to_string

from analysis.blocks import blocks
from analysis.blocks.agreement.sources import marks_key
from analysis.blocks.base import Urgency
from analysis.results import as_json
from analysis.samples.sample import UnavailableError
from grading.models import Mark
from tests import reference
from tests.analysis.blocks.agreement.support import GRADES, rated, reference_ratings
from tests.factories import add_question, answer, result

pytestmark = pytest.mark.django_db
BLOCK = blocks["agreement"]


def agreement(survey, *filters, **options):
    names = [question.name for question in survey.questions.all()]
    return result(survey, "agreement", *filters, **{"raters": names} | options)


@pytest.mark.parametrize(
    ("name", "level", "lead", "path"),
    [
        ("role-play-ratings", "", "unweighted", "cohen.unweighted.kappa"),
        ("ms-diagnosis-winnipeg", "ordinal", "quadratic", "cohen.quadratic.kappa"),
        ("psychiatric-diagnoses", "", "fleiss", "fleiss_kappa"),
        ("krippendorff-missing", "", "krippendorff_nominal", "krippendorff_alpha.nominal"),
        ("krippendorff-missing", "ordinal", "krippendorff_ordinal", "krippendorff_alpha.ordinal"),
        ("shrout-fleiss", "", "ICC2", "icc.ICC2.icc"),
    ],
)
def test_it_leads_with_the_coefficient_that_suits_the_data(name, level, lead, path):
    wanted = reference.facts(name)["expected"]
    for step in path.split("."):
        wanted = wanted[step]
    data = agreement(reference_ratings(name), level=level)
    assert data["lead"].key == lead
    assert data["lead"].value == pytest.approx(wanted["value"], abs=1e-9)
    assert "Ready to cite" in render_to_string(BLOCK.template, BLOCK.present(data))


def test_the_command_gives_the_role_play_figures_without_being_told_the_raters(capsys):
    call_command("report", reference_ratings("role-play-ratings").pk, "agreement", "--json")
    found = json.loads(capsys.readouterr().out)
    assert (found["observed"], found["chance"]) == pytest.approx((0.75, 0.4))
    assert found["cohen"]["quadratic"]["value"] == pytest.approx(0.754, abs=5e-4)
    assert found["disputed"] == 20


def test_the_citation_is_in_apa_style():
    citation = BLOCK.present(agreement(reference_ratings("role-play-ratings")))["citation"]
    assert "2 raters on 80 entries" in citation
    assert citation.endswith("Landis and Koch (1977), κ = .58, 95% CI [.43, .74].")


def test_entries_that_are_blank_for_both_raters_do_not_count():
    survey = rated({"a": [*"PPFF", *[""] * 6], "b": [*"PFFF", *[""] * 6]}, ["P", "F"])
    data = agreement(survey)
    assert (data["entries"], data["left_out"], data["lead"].value) == (4, 0, 0.5)


def test_options_are_matched_by_label_and_not_by_position():
    options = {"a": ["Yes", "No", "Unsure"], "b": ["no", "yes"]}
    data = agreement(rated({"a": ["Yes", "No", "No"], "b": ["yes", "no", "yes"]}, options))
    assert data["table"] == [[1, 0, 0], [1, 1, 0], [0, 0, 0]]
    assert "do not follow one order" in data["cohen"]["linear"].reason


def test_numbers_as_labels_order_themselves_and_keep_their_distances():
    options = {"a": ["10", "2"], "b": ["1", "2", "10"]}
    survey = rated({"a": [10, 2, 2], "b": [10, 1, 10]}, options, order_is_guessed=True)
    data = agreement(survey, level="interval")
    assert data["categories"] == ["1", "2", "10"]
    assert data["mean_gap"] == pytest.approx(3)


def test_raters_that_cannot_be_compared_are_refused_with_the_reason():
    survey = rated({"a": "AB", "b": "XY"}, {"a": ["A", "B"], "b": ["X", "Y"]})
    add_question(survey, "multiple", name="ticks")
    add_question(survey, "number", name="amount")
    with pytest.raises(ValidationError, match="ticks is a Multiple choice question"):
        agreement(survey, raters="a,ticks")
    with pytest.raises(ValidationError, match="from 2 to"):
        agreement(survey, raters="a")
    with pytest.raises(UnavailableError, match="no option in common"):
        agreement(survey, raters="a,b")
    with pytest.raises(UnavailableError, match="in words"):
        agreement(survey, raters="a,amount")


@pytest.mark.parametrize("options", [GRADES, GRADES[::-1]])
def test_the_harsher_rater_is_the_same_whichever_way_the_scale_runs(options):
    columns = {"kind": ["Good"] * 9 + ["Poor"], "stern": ["Fair"] * 8 + ["Good", "Poor"]}
    finding = BLOCK.findings(agreement(rated(columns, options)))[1]
    assert finding.text.startswith("stern is harsher, rating nearer “Poor” on 8 entries")
    assert finding.urgency == Urgency.REVIEW


def test_nobody_is_called_harsher_while_the_good_end_is_unknown():
    survey = rated({"a": "XXXXXXXXZ", "b": "YYYYYYYXZ"}, list("XYZ"))
    assert "differently" in BLOCK.present(agreement(survey, level="ordinal"))["harshness"]
    told = agreement(survey, level="ordinal", best="first")
    assert BLOCK.present(told)["harshness"].startswith("b is harsher")


def test_disputes_are_named_and_the_widest_comes_first():
    survey = rated({"a": [], "b": []})
    add_question(survey, "identifier", name="entry")
    for cells in [("Good", "Good", "E1"), ("Good", "Fair", "E2"), ("Excellent", "Poor", "E3")]:
        answer(survey, *cells)
    disputes = agreement(survey, raters="a,b", level="ordinal")["disputes"]
    assert [(each.name, *each.ratings) for each in disputes] == [
        ("E3", "Excellent", "Poor"),
        ("E2", "Good", "Fair"),
    ]


def test_a_shared_link_shows_no_entry_and_no_small_count():
    shared = as_json(agreement(reference_ratings("role-play-ratings"), public=True))
    assert shared["disputes"] == []
    assert shared["table"][0] == [5, None, None, 0]
    marks = agreement(reference_ratings("shrout-fleiss"), raters="J1,J2", public=True)
    assert not any(marks[part] for part in ("table", "usage", "points", "categories"))
    with pytest.raises(UnavailableError, match="not shared"):
        agreement(rated({"a": "AAAAAB", "b": [*"AAB", "", "", ""]}, list("AB")), public=True)


def test_two_rounds_of_marks_can_be_the_raters(survey):
    essay = add_question(survey, "long-text", points=10)
    first, second = [9, 6, 8, 7, 10, 6, 3], [8, 2, 8, 6, 9, 7, None]
    for pair in zip(first, second, strict=True):
        response = answer(survey, "Some words")
        for round, points in enumerate(pair, 1):
            if points is not None:
                Mark.objects.create(
                    response=response, question=essay, round=round, points=points, out_of=10
                )
    data = agreement(survey, raters=[marks_key(essay, 1), marks_key(essay, 2)])
    assert data["raters"] == ["Q1 · First marker", "Q1 · Second marker"]
    assert (data["entries"], data["left_out"]) == (6, 1)
    # Mean squares 7.533 (entries), 3 (raters) and 1.4 (error).
    assert data["lead"].value == pytest.approx(92 / 142)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
@pytest.mark.parametrize(
    "columns",
    [
        {"a": [1], "b": [1]},
        {"a": [1, 1], "b": [2, 2]},
        {"a": [0.13, 1e90, -4], "b": [0.2, 7, ""]},
        {"a": [1, "", 2], "b": [1, 2, ""], "c": ["", "", ""]},
    ],
)
def test_degenerate_ratings_draw_a_card_without_nan(columns, level):
    data = agreement(rated(columns, [], type="number"), level=level)
    json.dumps(as_json(data), allow_nan=False)
    assert not re.search(r"(?i)\bnan\b", render_to_string(BLOCK.template, BLOCK.present(data)))
    assert all(finding.text for finding in BLOCK.findings(data))
