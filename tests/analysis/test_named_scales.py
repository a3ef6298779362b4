import json

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from accounts.tokens import create_token
from analysis.blocks import blocks
from analysis.results import as_json, checked_options, run
from analysis.samples.filters import Filter
from analysis.samples.sample import Sample, UnavailableError
from analysis.workspace.arranging import add_block, create_view
from common.undefined import Undefined
from grading.scales import scale_scores
from imports.saved.design import duplicate
from surveys.editing import questions, scales
from surveys.models import scales_of
from tests import needs
from tests.analysis.scales import SCORES, big_five, big_five_facts, calm_survey
from tests.factories import add_question, add_rows, change, make_survey, result

pytestmark = pytest.mark.django_db


def scores(survey):
    survey.refresh_from_db()
    sample = Sample(survey)
    found = scale_scores(sample.scales[0], sample.counted.table)
    return [None if np.isnan(score) else score for score in found]


def test_a_score_is_the_mean_of_the_answered_items_after_reversal():
    assert scores(calm_survey()) == pytest.approx(SCORES)


def test_in_a_sum_a_skipped_item_counts_as_the_mean_of_the_others():
    assert scores(calm_survey(method="sum")) == pytest.approx([11, 11, 10.5, 4, 5, None])


def test_the_share_that_must_be_answered_is_rounded_up():
    assert scores(calm_survey(least_percent=67))[2] is None
    assert scores(calm_survey(least_percent=33))[5] == 1


def test_a_deleted_question_leaves_its_scale_and_returns_when_restored():
    survey = calm_survey()
    third = survey.questions.get(name="R3")
    questions.remove(third, None)
    scales.edit(survey, None, 1, name="Calmer")
    assert scores(survey)[0] == 3.5
    questions.set_removed(survey, [third], None, removed=False)
    assert scores(survey) == pytest.approx(SCORES)


def test_an_item_cannot_slip_out_of_its_scale_by_a_change_of_type():
    survey = calm_survey()
    with pytest.raises(ValidationError, match="R3 is in the scale Calm"):
        questions.edit(survey.questions.get(name="R3"), None, type="single")
    assert scores(survey) == pytest.approx(SCORES)
    scales.remove(survey, None, 1)
    questions.edit(survey.questions.get(name="R3"), None, type="single")


def test_a_reversed_item_keeps_an_end_that_somebody_chose():
    survey = calm_survey()
    first, third = survey.questions.filter(name__in=["R1", "R3"])
    labels = [option.label for option in third.options]
    with pytest.raises(ValidationError, match="Calm reverses R3"):
        questions.edit(third, None, options=labels[1:])
    questions.edit(first, None, options=labels[1:])
    questions.edit(third, None, options=[{"id": 1, "label": "Not ever"}, *labels[1:]])
    assert scores(survey) == pytest.approx(SCORES)


def test_a_scale_and_a_question_never_share_a_name():
    survey = calm_survey()
    with pytest.raises(ValidationError, match="already named"):
        scales.edit(survey, None, 1, name=" r1 ")
    with pytest.raises(ValidationError, match="A scale has this name"):
        questions.edit(survey.questions.get(name="R1"), None, name="Calm")


def test_a_number_is_reversed_only_between_stated_ends():
    survey = make_survey(is_graded=False)
    items = [add_question(survey, "number", name=name) for name in "AB"]
    add_rows(survey, {"A": [2], "B": [3]})
    with pytest.raises(ValidationError, match="lowest and a highest"):
        scales.add(survey, None, "Both", items, reverse=items[1:])
    questions.edit(items[1], None, settings={"minimum": 0, "maximum": 10})
    scales.add(survey, None, "Both", items, reverse=items[1:])
    assert scores(survey) == [4.5]
    with pytest.raises(ValidationError, match="needs a lowest and a highest"):
        questions.edit(items[1], None, settings={})


def test_scores_group_means_and_pairwise_alphas_match_r():
    survey = big_five()
    expected = big_five_facts()["expected"]["scores"]
    alphas = json.loads(needs.shared("reference/big-five.expected.json").read_text())["expected"]
    for row in result(survey, "scale-scores")["scales"]:
        name, wanted = row.scale.name, expected[row.scale.name]
        assert row.respondents == wanted["n"]
        assert [row.mean, row.sd] == pytest.approx([wanted["mean"]["value"], wanted["sd"]["value"]])
        grouped = result(survey, "scores-by-group", by="gender", measure=name)
        means = {group.group: group.mean for group in grouped["groups"]}
        assert means == pytest.approx(wanted["by_gender"]["value"])
        (compared,) = result(survey, "compare", by="gender", question=name)["comparisons"]
        for p in (grouped["test"].p, compared.p):
            assert p == pytest.approx(wanted["welch_p"]["value"], rel=1e-6, abs=0)
        pairwise = result(survey, "scale", items=name, missing="pairwise")
        assert pairwise["alpha"] == pytest.approx(alphas["scales"][name]["alpha_pairwise"]["value"])


def test_a_grid_stands_for_its_rows_and_a_scale_also_for_its_reversals():
    survey = calm_survey()
    of_scale = result(survey, "scale", items="Calm")
    assert of_scale["alpha"] == result(survey, "scale", items="How often?", reverse="R3")["alpha"]
    assert of_scale["alpha"] == result(survey, "scale", items="R1,R2,R3", reverse="R3")["alpha"]
    assert (of_scale["respondents"], of_scale["loses_many"]) == (4, True)


def test_all_available_pairs_say_how_many_people_the_interval_rests_on():
    notes = result(calm_survey(), "scale", items="Calm", missing="pairwise")["notes"]
    assert "Alpha’s interval rests on 4 people, the fewest who answered any pair." in notes


def test_all_available_pairs_give_figures_or_a_reason_however_sparse_the_answers():
    random = np.random.default_rng(3)
    for people in (3, 6, 8, 10, 14, 30):
        survey = make_survey(is_graded=False)
        names = [add_question(survey, "rating").name for _ in range(4)]
        add_rows(survey, {name: random.choice([*"12345", "", ""], people) for name in names})
        try:
            data = result(survey, "scale", items=names, missing="pairwise")
        except UnavailableError:
            assert people < 30
            continue
        json.dumps(as_json(data), allow_nan=False)
        assert data["alpha"] <= 1


def test_a_filter_on_a_scale_keeps_its_edges_and_drops_those_with_no_score():
    survey = calm_survey()
    chosen = Filter.from_names(survey, ["Calm>=1.5", "Calm<=3.5"])
    assert Sample(survey, chosen).counted.table.numbers.tolist() == [3, 5]
    assert Filter.from_query(survey, chosen.query) == chosen
    assert Sample(survey, chosen.chips[0].without).size == 4


@pytest.mark.parametrize("bad", ["scale_min=2:1", "scale_min=1:nan", "scale_min=1:3&scale_max=1:2"])
def test_a_bad_filter_on_a_scale_is_refused(bad):
    with pytest.raises(ValidationError):
        Filter.from_query(calm_survey(), bad)


def test_nothing_is_judged_or_tested_where_the_scale_itself_chose_the_people():
    survey = calm_survey(times=5)
    assert result(survey, "scale", "Calm>=1.5", items="Calm")["label"] is None
    assert isinstance(result(survey, "scores-by-group", "Calm>=1.5", by="Class")["test"], Undefined)
    assert result(survey, "compare", by="R1", question="Calm")["comparisons"][0].p is None


def test_a_scale_gets_no_verdict_under_a_filter_on_one_of_its_questions():
    survey = calm_survey(times=5)
    given = [f"R1={option.label}" for option in survey.questions.get(name="R1").options]

    assert result(survey, "scale-scores")["scales"][0].label
    filtered = result(survey, "scale-scores", *given[1:])
    assert not isinstance(filtered["scales"][0].alpha, Undefined)
    assert filtered["scales"][0].label is None
    assert "distorts its alpha" in " ".join(filtered["notes"])


def test_a_shared_link_shows_no_mean_of_fewer_than_five_scores():
    survey = calm_survey(least_percent=100)
    assert isinstance(result(survey, "scale-scores", public=True)["scales"][0].mean, Undefined)
    with pytest.raises(UnavailableError):
        result(survey, "scores-by-group", by="Class", public=True)
    (compared,) = result(survey, "compare", by="Class", question="Calm", public=True)["comparisons"]
    assert compared.n == 0


def test_a_guessed_order_gives_no_score():
    survey = calm_survey()
    change(survey.questions.get(name="R1"), order_is_guessed=True)
    assert "guessed" in result(survey, "scale-scores")["scales"][0].mean.reason


def test_a_duplicate_keeps_the_blocks_and_filters_that_name_a_scale_or_grid(owner):
    survey = calm_survey(owner)
    view = create_view(survey, "Report", filter="scale_min=1:2")
    add_block(view, "scale", {"items": ["Calm", "How often?"]})
    copy = duplicate(survey, owner)
    copied = copy.views.get()
    form = checked_options(blocks["scale"], Sample(copy), copied.placements.get().options)
    assert form.cleaned_data["items"].reverse == [copy.questions.get(name="R3")]
    assert Filter.from_query(copy, copied.filter).scales[0].scale == scales_of(copy)[0]


def test_a_block_never_takes_a_new_scale_for_its_deleted_one():
    survey = calm_survey()
    placement = add_block(create_view(survey, "Report"), "scale", {"items": ["Calm"]})
    items = scales_of(survey)[0].questions
    scales.remove(survey, None, 1)
    scales.add(survey, None, "Calm", items)
    with pytest.raises(ValidationError, match="has been removed"):
        run(blocks["scale"], Sample(survey), placement.options)


def test_the_page_names_a_reversed_item_and_one_request_turns_it(client, owner):
    survey = calm_survey(owner, times=10, reverse=[])
    client.force_login(owner)
    third = survey.questions.get(name="R3")
    assert (
        f'name="reverse" value="{third.pk}"' in client.get(reverse("scales", args=[survey.pk])).text
    )
    client.post(reverse("scale-reverse", args=[survey.pk, 1]), {"reverse": third.pk})
    assert scores(survey)[:6] == pytest.approx(SCORES)


def test_the_page_checks_a_scale_that_nobody_answered_in_full(client, owner):
    survey = make_survey(owner, is_graded=False)
    items = [add_question(survey, "rating", name=name) for name in "ABC"]
    up, near, down, gap = [*"12345"] * 4, [*"21435"] * 4, [*"45321"] * 4, [""] * 20
    add_rows(survey, {"A": up + up + gap, "B": near + gap + near, "C": gap + down + down})
    scales.add(survey, owner, "Rotated", items)
    client.force_login(owner)
    page = client.get(reverse("scales", args=[survey.pk])).text
    assert f'name="reverse" value="{items[2].pk}"' in page


def test_the_api_defines_a_scale_and_gives_its_scores(client, owner):
    survey = calm_survey(owner)
    headers = {"Authorization": f"Bearer {create_token(owner, 'Script')}"}
    address = reverse("api-scale-list", args=[survey.pk])
    given = {"name": "Two", "questions": ["R1", "R3"], "reverse": ["R3"], "method": "sum"}
    made = client.post(address, given, "application/json", headers=headers).json()
    assert made == given | {"id": 2, "least_percent": 80}
    found = client.get(f"{address}2/scores/?filter=Class=Evening", headers=headers).json()
    assert found == {"scores": {"4": 2, "5": 4, "6": None}}
