import numpy as np
import pytest

from surveys.editing import scales
from tests.analysis.blocks.questionnaires import rated, three_traits
from tests.analysis.blocks.reliability.cards import card, findings, report
from tests.analysis.scales import big_five, big_five_facts
from tests.factories import result

pytestmark = pytest.mark.django_db


def words(survey, *filters, **options):
    return card(survey, "correlations", *filters, **options)


def test_the_big_five_scales_correlate_as_in_r():
    survey, facts = big_five(), big_five_facts()
    expected = np.array(facts["expected"]["score_correlations"]["value"])[np.triu_indices(5, 1)]
    assert [pair["r"] for pair in report(survey, "correlations")["pairs"]] == pytest.approx(
        expected
    )


def test_a_link_is_put_in_words_with_its_direction():
    survey = rated(three_traits())
    text = words(survey, measures="A1,A2,B1")
    assert "1 of 3 pairs is linked beyond chance" in text
    assert "higher on A1 tend to be lower on A2. The link is strong (r = −0." in text
    assert len(findings(survey, "correlations", measures="A1,A2,B1")) == 1


def test_a_scale_and_its_own_question_get_no_verdict():
    survey = rated(three_traits())
    scales.add(survey, None, "Calm", survey.questions.filter(name__startswith="C"))
    assert "They share a question" in words(survey, measures="Calm,C1")
    assert not findings(survey, "correlations", measures="Calm,C1")


def test_a_measure_that_the_filter_picks_on_gets_no_verdict():
    survey = rated(three_traits())
    scales.add(survey, None, "Calm", survey.questions.filter(name__in=["C1", "C2"]))
    assert findings(survey, "correlations", measures="Calm,C3")
    assert not findings(survey, "correlations", "C1=3", measures="Calm,C3")


def test_each_pair_uses_its_own_people_and_says_why_it_has_no_figure():
    columns = {
        "X": [0.1, 0.1, 0.1, 0.1, 0.1, 2, 3, 4],
        "Twice": [0.2, 0.2, 0.2, 0.2, 0.2, 4, 6, 8],
        "Early": [1, 2, 3, 4, 5, None, None, None],
        "Late": [None] * 5 + [1, 3, 2],
    }
    survey = rated({name: cells[::-1] for name, cells in columns.items()}, type="number")
    twice, early, late, *_ = report(survey, "correlations")["pairs"]
    assert [twice["r"], *twice["interval"].values()] == pytest.approx([1, 1, 1])
    assert (early["respondents"], late["respondents"]) == (5, 3)
    assert "same for everybody" in early["reasons"]["r"]
    assert "Too few people" in late["reasons"]["r"]
    assert "With as few as 8 people" in words(survey)


def test_a_shared_link_has_no_figure_for_a_pair_of_under_five_people():
    survey = rated(three_traits(30) | {"Rare": [1, 2, 4, 5] + [None] * 26})
    private, public = (
        result(survey, "correlations", measures="A1,Rare,A3", public=public)["pairs"][0]
        for public in (False, True)
    )
    assert (private.respondents, public.respondents, public.interval) == (4, None, None)
    assert public.r.reason == "Too few people have both values."
