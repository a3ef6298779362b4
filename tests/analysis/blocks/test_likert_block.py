import numpy as np
import pytest

from analysis.blocks import blocks
from analysis.results import as_json
from analysis.samples.sample import UnavailableError
from surveys.editing import scales
from tests.analysis.scales import big_five, big_five_facts
from tests.factories import add_question, add_rows, change, make_survey, result

pytestmark = pytest.mark.django_db
AGREEMENT = [
    "Strongly disagree",
    "Disagree",
    "Neither agree nor disagree",
    "Agree",
    "Strongly agree",
]


def rated(columns, options=(*AGREEMENT, "Not applicable"), teams=(), owner=None, **fields):
    """A cell is an option's place from 1, 0 for a blank, or None if it was not asked."""
    survey, labels = make_survey(owner, is_graded=False), ["", *options]
    cells = {"Team": teams} if teams else {}
    if teams:
        add_question(survey, name="Team", options=sorted(set(teams) - {""}))
    for name, places in columns.items():
        add_question(survey, "rating", name=name, text=name, options=list(options), **fields)
        cells[name] = [None if place is None else labels[place] for place in places]
    add_rows(survey, cells)
    return survey


def items(survey, **options):
    return [
        item
        for each in as_json(result(survey, "likert", **options))["sets"]
        for item in each["items"]
    ]


def said(survey, block, *filters, **options):
    found = blocks[block].findings(result(survey, block, *filters, **options))
    return [each.text.replace("\u2068", "").replace("\u2069", "") for each in found]


def test_missing_blank_and_unasked_answers_are_in_no_figure():
    (item,) = items(rated({"A": [1, 3, 4, 4, 5, 6, 6, 0, None]}))
    assert item["missing"] == {"Not applicable": 2}
    assert item["everybody"] == {
        "counts": [1, 0, 1, 2, 1], "n": 5, "agree": 0.6, "disagree": 0.2, "mean": 3.4, "group": None
    }  # fmt: skip


def test_a_question_that_applied_to_nobody_has_no_figures_and_sorts_last():
    found = items(rated({"A": [6, 6], "B": [1, 4], "C": [4, 4]}), sort="agree")
    assert [(i["question"], i["everybody"]["agree"]) for i in found] == [
        ("C", 1),
        ("B", 0.5),
        ("A", None),
    ]


def test_agreement_is_counted_even_where_it_is_coded_1():
    (item,) = items(rated({"A": [1, 1, 2, 5]}, AGREEMENT[::-1]))
    assert (item["everybody"]["agree"], item["everybody"]["mean"]) == (0.75, 2.25)


@pytest.mark.parametrize(
    ("options", "heading"),
    [
        (AGREEMENT, "% agree"),
        (["Do not agree", "Agree"], "% agree"),
        (["Dissatisfied", "Neutral", "Satisfied"], "% satisfied"),
        (["Never", "Sometimes", "Often", "Always"], "% high"),
        (["Disagree", "Slightly agree", "Agree"], "% high"),
    ],
)
def test_the_share_is_called_agreement_only_if_it_is(options, heading):
    shown = blocks["likert"].present(result(rated({"A": [1, 2]}, options), "likert"))
    assert shown["panels"][0]["chart"].columns[0] == heading


def test_questions_with_other_answers_get_a_chart_of_their_own():
    survey = rated({"A": [1], "B": [2]})
    add_question(survey, "rating", name="C")
    assert [len(each.items) for each in result(survey, "likert")["sets"]] == [2, 1]


def test_a_guessed_order_gives_no_figures():
    survey = rated({"A": [1, 2]})
    change(survey.questions.get(), order_is_guessed=True)
    with pytest.raises(UnavailableError, match="guessed"):
        result(survey, "likert", items="A")


def test_a_link_hides_a_small_group_and_the_one_that_would_give_it_away():
    survey = rated({"A": [5] * 8 + [4] * 6 + [1] * 2}, teams="X" * 8 + "Y" * 6 + "Z" * 2)
    means = {g["group"]: g["mean"] for g in items(survey, by="Team")[0]["groups"]}
    assert means == {"X": 5, "Y": 4, "Z": 1}
    assert [g["group"] for g in items(survey, by="Team", public=True)[0]["groups"]] == ["X"]


def test_a_link_hides_a_question_that_few_rated():
    (item,) = items(rated({"A": [1, 2, 6, 6, 6, 6]}), public=True)
    assert (item["everybody"]["counts"], item["everybody"]["mean"]) == ([], None)


def test_disagreeing_with_a_reversed_statement_is_a_high_rating():
    survey = rated({"Lost": [1] * 10, "Clear": [4] * 7 + [2] * 3, "Fair": [4] * 2 + [2] * 8})
    lost, *_ = asked = list(survey.questions.all())
    scales.add(survey, None, "Teaching", asked, reverse=(lost,))
    assert said(survey, "likert") == [
        "Rated lowest: “Fair” (20% agree).",
        "Rated highest: “Lost” (reversed: 100% disagree).",
    ]


def test_a_gap_is_judged_with_the_number_of_comparisons_in_mind():
    # By hand: the means are 3 and 4 and each variance is 2/3, so t = √7.5 on 18 df, p = 0.0135.
    low = [2, 2, 2, 3, 3, 3, 3, 4, 4, 4]
    gap, teams = low + [place + 1 for place in low], "X" * 10 + "Y" * 10
    alone = rated({"A": gap}, teams=teams)
    (found,) = result(alone, "group-gaps", by="Team")["comparisons"]
    assert (found.adjusted_p, found.size) == pytest.approx((0.0135, 1.5**0.5), abs=1e-4)
    assert "the mean is 3.00 for X and 4.00 for Y" in said(alone, "group-gaps", by="Team")[0]

    among = rated({"A": gap} | dict.fromkeys("BCD", low * 2), teams=teams)
    assert said(among, "group-gaps", by="Team") == [
        "No comparison by Team (4 in all) shows a gap beyond chance."
    ]


def test_a_scale_stands_for_its_questions_and_a_link_shows_no_small_remainder():
    ratings = np.random.default_rng(0).integers(1, 6, (3, 47)).tolist()
    survey = rated(
        dict(zip("ABC", ratings, strict=True)), teams="W" * 20 + "X" * 15 + "Y" * 10 + "ZZ"
    )
    scales.add(survey, None, "Both", survey.questions.filter(name__in="AB"))
    for public, groups in ((False, "WXY"), (True, "WX")):
        found = result(survey, "group-gaps", by="Team", public=public)["comparisons"]
        assert {gap.measure.name for gap in found} == {"Both", "C"}
        assert {"".join(each.group for each in gap.groups) for gap in found} == {groups}


def test_results_draws_a_grid_as_one_chart_that_can_be_sorted(signed_in, owner):
    survey = rated({"Slow": [1, 2], "Quick": [4, 5]}, owner=owner, grid="The service")
    page = signed_in.get(f"/surveys/{survey.pk}/results/").text
    assert (page.count("chart-divergingbars"), page.count("chart-bars")) == (1, 0)
    assert page.index(">Slow<") < page.index(">Quick<")
    page = signed_in.get(f"/surveys/{survey.pk}/results/?sort=agree").text
    assert page.index(">Quick<") < page.index(">Slow<")


def test_gaps_between_the_big_five_match_r():
    expected = big_five_facts()["expected"]["scores"]
    found = result(big_five(), "group-gaps", by="gender")["comparisons"]
    assert {gap.measure.name for gap in found} == set(expected)
    for gap in found:
        figures = expected[gap.measure.name]
        assert gap.p == pytest.approx(figures["welch_p"]["value"], rel=1e-6, abs=0)
        means = {group.group: group.mean for group in gap.groups}
        assert means == pytest.approx(figures["by_gender"]["value"])


def test_a_scale_is_judged_although_nobody_rated_every_question():
    random = np.random.default_rng(0)
    ratings = random.integers(2, 5, 300) + random.integers(-1, 2, (3, 300))
    ratings[np.arange(300) % 3, np.arange(300)] = 6
    columns = dict(zip("ABC", ratings.tolist(), strict=True))
    survey = rated(columns)
    scales.add(survey, None, "Calm", survey.questions.all(), least_percent=60)
    (row,) = result(survey, "scale-scores")["scales"]
    # Trait and noise have equal variance, so r = 0.5 and alpha = 3r / (1 + 2r).
    assert (row.alpha_from_pairs, row.alpha) == (True, pytest.approx(0.75, abs=0.06))
