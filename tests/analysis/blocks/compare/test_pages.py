import io

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.analysis.blocks.agreement.support import rated, reference_ratings
from tests.factories import add_question, add_rows, make_user, scored_survey


def get(client, route, survey, **query):
    return client.get(reverse(route, args=[survey.pk]), query)


def workbook(client, survey, **query):
    response = get(client, "survey-compare-workbook", survey, **query)
    return openpyxl.load_workbook(io.BytesIO(response.getvalue()))


def test_the_observed_frequencies_paste_straight_into_the_kappa_calculator(signed_in, owner):
    book = workbook(signed_in, reference_ratings("role-play-ratings", owner), by="rater_a")
    sheets = ["Observed Frequencies", "Expected Frequencies", "Percentages", "Statistics"]
    observed, expected, percentages, statistics = (list(book[name].values) for name in sheets)
    assert book.sheetnames == sheets
    assert observed[2] == ("Good", 3, 38, 6, 0, 47)
    assert expected[2][2] == pytest.approx(47 * 44 / 80)
    assert percentages[2][2] == pytest.approx(38 / 47)
    assert dict(zip(*statistics[:2], strict=True))["df"] == 9

    paste = "\r\n".join("\t".join(map(str, row)) for row in observed if row[0])
    page = signed_in.post(reverse("calculator", args=["cohens-kappa"]), {"matrix": paste})
    assert page.context["answer"].value == "0.583"


def test_the_workbook_keeps_labels_as_text_and_has_means_for_scores(signed_in, owner):
    survey = scored_survey(owner=owner)
    add_question(survey, name="=group", options=["=1+1", "B"], points=0)
    add_rows(survey, {"=group": ["=1+1", "B"], "Q1": "AB"})
    book = workbook(signed_in, survey, by="=group")
    label = book["Observed Frequencies"]["A2"]
    assert (label.value, label.data_type) == ("=1+1", "s")
    assert list(book["Means"].values)[1][:3] == ("=1+1", 1, 1)


def test_the_filter_applies_to_the_page_and_its_workbook(signed_in, owner):
    survey = rated({"a": "AABB", "b": "ABAB", "c": "AAAB"}, list("AB"), owner)
    query = {"by": "a", "question": "b", "answer": f"{survey.questions.last().pk}:1"}
    page = get(signed_in, "survey-compare", survey, **query)
    assert page.context["data"]["comparisons"][0].n == 3
    assert "3 of 4" in page.text
    assert workbook(signed_in, survey, **query)["Observed Frequencies"]["D4"].value == 3


def test_a_missing_or_wrong_choice_is_explained(signed_in, owner):
    survey = rated({"a": "AB", "b": "AB"}, list("AB"), owner)
    assert "Pick a question" in get(signed_in, "survey-compare", survey).text
    assert "No question is named “z”" in get(signed_in, "survey-compare", survey, by="z").text
    assert get(signed_in, "survey-compare-workbook", survey, by="z").status_code == 400


@pytest.mark.parametrize("route", ["survey-compare", "survey-compare-workbook"])
def test_analysts_may_compare_but_not_markers_or_outsiders(client, owner, outsider, route):
    survey = scored_survey(owner=owner)
    analyst, marker = (make_user(role, survey, role) for role in ("analyst", "marker"))
    for user, status in [(owner, 200), (analyst, 200), (marker, 403), (outsider, 404)]:
        client.force_login(user)
        assert get(client, route, survey, by="Q1").status_code == status


def test_queries_do_not_grow_with_questions_or_responses(signed_in, owner):
    counts = []
    for rows in (["10", "01"], ["10" * 13, "01" * 13] * 20):
        survey = scored_survey(rows, owner)
        with CaptureQueriesContext(connection) as queries:
            get(signed_in, "survey-compare", survey, by="Q1", mode="advanced")
        counts.append(len(queries))
    assert counts[0] == counts[1]
