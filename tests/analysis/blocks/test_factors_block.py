import html
import re

import numpy as np
import pytest
from django.urls import reverse

from analysis.samples.sample import UnavailableError
from analysis.stats import factor_fit, factorability, rotation
from analysis.workspace.arranging import add_block, create_view
from surveys.editing import scales
from surveys.models import scales_of
from tests.analysis.blocks.questionnaires import rated, three_traits
from tests.analysis.blocks.reliability.cards import card, findings, report
from tests.analysis.scales import big_five, big_five_facts
from tests.factories import make_user, result

pytestmark = pytest.mark.django_db
TRAITS = [["A1", "A2", "A3", "A4", "A5"], ["B1", "B2", "B3", "B4"], ["C1", "C2", "C3", "C4"]]


def groups(found):
    return sorted(sorted(factor["questions"]) for factor in found["factors"])


def words(survey, *filters, **options):
    return card(survey, "factors", *filters, **options)


def test_the_big_five_match_r():
    survey, facts = big_five(), big_five_facts()
    found, expected = report(survey, "factors"), facts["expected"]["factors"]
    assert (found["respondents"], found["suggested"]) == (expected["n"], expected["count"])
    assert found["kmo"] == pytest.approx(expected["kmo"]["value"])
    assert found["bartlett"]["chi_square"] == pytest.approx(expected["bartlett"]["value"])
    assert found["eigenvalues"] == pytest.approx(expected["eigenvalues"]["value"])
    between = np.array(expected["factor_correlations"]["value"])
    assert found["factor_correlations"] == pytest.approx(between, abs=1e-4)
    assert len(found["items"]) == 25
    for item in found["items"]:
        for ours, theirs in [("loadings", "loadings"), ("communality", "communalities")]:
            assert item[ours] == pytest.approx(
                expected[theirs]["value"][item["question"]], abs=1e-4
            )


def test_the_traits_are_found_the_same_on_every_run():
    survey = rated(three_traits())
    found = report(survey, "factors")
    factorability.chance_eigenvalues.cache_clear()
    assert report(survey, "factors") == found
    assert groups(found) == TRAITS
    assert [factor["reverse"] for factor in found["factors"]] == [["A2"], [], []]
    (finding,) = findings(survey, "factors")
    assert finding.text == "These 13 questions appear to measure 3 different things."


def test_questions_that_load_nowhere_or_twice_are_named():
    columns = three_traits()
    noise = np.random.default_rng(0).integers(1, 6, (2, 300))
    both = np.median([columns["B1"] + columns["B2"], columns["C1"] + columns["C2"]], axis=0) / 2
    columns |= {
        "Stray": noise[0],
        "Both": (both + noise[1] / 2 - 1.5).round().clip(1, 5).astype(int),
    }
    text = words(rated(columns))
    assert "Stray belongs to no factor" in text
    assert "Both belongs to more than one factor" in text


def test_constant_repeated_and_unanswered_questions_are_left_out_by_name():
    columns = three_traits()
    columns |= {"Same": [3] * 300, "Copy": columns["B1"], "Mirror": 6 - columns["B1"]}
    survey = rated(columns | {"Late": [None] * 300})
    assert groups(report(survey, "factors")) == TRAITS
    text = words(survey)
    assert "Same is left out, because everybody gave it the same answer" in text
    assert (
        "Copy and Mirror are left out, because their answers repeat or mirror those to B1" in text
    )
    assert "nobody answered: Late" in text


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({f"Q{n}": np.arange(22) * n % 23 for n in range(25)}, "need 26 people"),
        ({"Q1": [1] * 30, "Q2": [2] * 30, "Q3": [3] * 30}, "Too few questions are left"),
        (three_traits(30) | {"Rare": [1, 2] + [None] * 28}, "Rare has the fewest answers"),
        ((c := three_traits()) | {"Sum": c["A1"] + c["B1"]}, "A1, B1 and Sum can be worked out"),
    ],
)
def test_answers_that_cannot_be_factored_get_the_reason(columns, reason):
    with pytest.raises(UnavailableError, match=reason):
        result(rated(columns, type="number"), "factors", items=list(columns))


def test_a_heywood_case_is_named_and_gives_no_finding():
    # One factor would need a loading of √(0.8 × 0.8 / 0.5) > 1 on the first.
    wanted = [[1, 0.8, 0.8], [0.8, 1, 0.5], [0.8, 0.5, 1]]
    drawn = np.random.default_rng(0).multivariate_normal([0] * 3, wanted, 400).round(2)
    survey = rated(dict(zip("XYZ", drawn.T, strict=True)), type="number")
    assert "claim to explain X perfectly" in words(survey, items="X,Y,Z")
    assert not findings(survey, "factors", items="X,Y,Z")


@pytest.mark.parametrize("stage", [factor_fit, rotation])
def test_a_fit_that_does_not_settle_says_so_and_keeps_the_scree(stage, monkeypatch):
    monkeypatch.setattr(stage, "MOST_STEPS", 1)
    text = words(rated(three_traits()))
    assert "did not settle" in text
    assert "Factors suggested 3" in text


def test_a_chosen_count_is_fitted_if_the_questions_allow_it():
    survey = rated(three_traits())
    assert "fitted to 2 factors, although the answers suggest 3" in words(survey, count=2)
    assert "too few questions for this many factors" in words(survey, count=9)


def test_unrelated_questions_have_no_factor():
    noise = np.random.default_rng(1).integers(1, 6, (6, 200))
    assert "no more in common than chance" in words(rated(dict(zip("ABCDEF", noise, strict=True))))


def test_a_small_sample_is_called_a_first_look_and_gives_no_finding():
    survey = rated(three_traits(60))
    assert "With 60 people, take this as a first look" in words(survey)
    assert not findings(survey, "factors")


def test_a_filter_on_one_of_the_questions_withholds_advice():
    survey = rated(three_traits())
    assert "Advice is withheld" in words(survey, "A1=3")
    assert not findings(survey, "factors", "A1=3")


@pytest.fixture
def offer(client):
    """A survey, its view, and the address behind the card's button."""
    survey = rated(three_traits(), make_user("author"))
    view = create_view(survey, "Structure")
    add_block(view, "factors", {})
    client.force_login(survey.owner)
    page = client.get(view.get_absolute_url()).text
    start = reverse("scale-from-factors", args=[survey.pk])
    return survey, view, html.unescape(re.search(f'{start}[^"]+', page)[0])


def made(survey):
    survey.refresh_from_db()
    return {
        scale.name: [q.name + "-" * (q in scale.reverse) for q in scale.questions]
        for scale in scales_of(survey)
    }


def as_offered(client, address):
    form = client.get(address).context["form"]
    return {field.name: field.value() or "" for field in form}


def test_factors_become_scales_with_their_reversals(client, offer):
    survey, _, address = offer
    typed = as_offered(client, address) | {"name1": "Support", "name2": "", "name3": ""}
    typed["questions1"].remove(survey.questions.get(name="A5").pk)
    assert client.post(address, typed).status_code == 302
    assert made(survey) == {"Support": ["A1", "A2-", "A3", "A4"]}


def test_a_refused_name_makes_no_scale_at_all(client, offer):
    survey, _, address = offer
    reply = client.post(address, as_offered(client, address) | {"name3": "Factor 1"})
    assert "already named" in reply.context["form"].errors["name3"][0]
    assert made(survey) == {}


def test_a_factor_can_be_scored_the_other_way_round(client, offer):
    survey, _, address = offer
    client.post(address, as_offered(client, address) | {"turn1": "on"})
    assert made(survey)["Factor 1"] == ["A1-", "A2", "A3-", "A4-", "A5-"]


@pytest.mark.parametrize(
    ("reverse", "is_offered"), [(["A2"], False), (["A1", "A3", "A4", "A5"], False), ([], True)]
)
def test_a_factor_is_not_made_again_unless_its_reversals_differ(client, offer, reverse, is_offered):
    survey, _, address = offer
    own = survey.questions.filter(name__startswith="A")
    scales.add(survey, None, "Support", own, reverse=own.filter(name__in=reverse))
    client.post(address, as_offered(client, address))
    assert list(made(survey)) == ["Support", *["Factor 1"] * is_offered, "Factor 2", "Factor 3"]


def test_an_analyst_is_not_offered_scales(client, offer):
    survey, view, address = offer
    client.force_login(make_user("analyst", survey, "analyst"))
    assert "Make these factors scales" not in client.get(view.get_absolute_url()).text
    assert client.post(address).status_code == 403
