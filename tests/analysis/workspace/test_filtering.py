import pytest

from surveys.editing import keys


def test_the_filter_in_the_address_applies_to_every_block(signed_in, view, sales):
    page = signed_in.get(f"{view.get_absolute_url()}?{sales}&result=pass").text
    assert "4 of 14 respondents" in page
    assert "Department: Sales" in page
    assert "4 of 4 passed" in page


def test_a_chip_removes_its_own_part_and_keeps_the_rest_of_the_address(signed_in, view, sales):
    address = view.get_absolute_url()
    page = signed_in.get(f"{address}?edit=1&page=3&{sales}&result=pass").text
    assert f'href="{address}?edit=1&amp;result=pass" aria-label="Remove the filter Dep' in page


def test_a_saved_filter_applies_until_the_address_has_another(signed_in, view, sales):
    address = view.get_absolute_url()
    signed_in.post(f"{address}filter/?{sales}")
    page = signed_in.get(address).text
    assert "6 of 14 respondents" in page
    assert f'href="{address}?unfiltered=1"' in page
    assert "7 of 14 passed" in signed_in.get(f"{address}?unfiltered=1").text
    assert "7 of 14 respondents" in signed_in.get(f"{address}?result=fail").text


@pytest.mark.parametrize("query", ["answer=9:9", "score_min=nan", "since=soon", "result=%00"])
def test_a_bad_filter_shows_no_figures(signed_in, exam, view, query):
    for address in (view.get_absolute_url(), f"/surveys/{exam.pk}/results/"):
        response = signed_in.get(f"{address}?{query}")
        assert response.status_code == 400
        assert "Continue without a filter" in response.text


def test_a_saved_filter_that_has_gone_stale_can_be_dropped(signed_in, exam, view):
    address = view.get_absolute_url()
    signed_in.post(f"{address}filter/?result=pass")
    keys.change(exam, None, {}, is_graded=False, confirmed=True)
    assert "needs grading to be on" in signed_in.get(address).text
    assert "Save view without filter" in signed_in.get(f"{address}?unfiltered=1").text


def test_the_panel_links_each_group_and_adds_limits_to_the_filter(signed_in, exam, sales):
    results = f"/surveys/{exam.pk}/results/"
    panel = f"/surveys/{exam.pk}/filter/?next={results}"
    assert f'href="{results}?{sales}"' in signed_in.get(panel).text
    applied = signed_in.post(f"{panel}&{sales}", {"score_min": "50", "since": ""})
    assert applied.url == f"{results}?{sales}&score_min=50"
    refused = signed_in.post(panel, {"score_min": "50", "score_max": "40"})
    assert "The highest score is below the lowest" in refused.text


def test_the_panel_returns_only_to_this_site(signed_in, exam):
    response = signed_in.post(f"/surveys/{exam.pk}/filter/?next=//example.org/", {"since": ""})
    assert response.url == f"/surveys/{exam.pk}/results/"
