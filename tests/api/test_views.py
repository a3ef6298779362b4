import pytest

from surveys.editing import keys
from tests.factories import scored_survey


@pytest.fixture
def survey(owner):
    return scored_survey(owner=owner)


def test_a_view_serves_its_blocks_under_its_saved_filter(api, survey, url):
    body = {
        "name": "Mine",
        "filter": f"answer={survey.questions.first().pk}:1",
        "blocks": [{"block": "reliability", "width": "half"}],
    }
    view = api.post(f"{url}/views/", body).json()
    (block,) = api.get(f"{url}/views/{view['id']}/results/").json()["blocks"]
    assert block["result"]["respondents"] == 3


def test_a_quiz_block_is_refused_without_grading_and_the_view_stays_whole(api, survey, url):
    view = api.post(f"{url}/views/", {"template": "assessment"}).json()
    keys.change(survey, None, is_graded=False)
    address = f"{url}/views/{view['id']}/"
    refused = api.patch(address, {"blocks": [{"block": "reliability"}]})
    assert refused.status_code == 400
    assert "Enable grading on this survey" in refused.text
    assert api.get(address).json() == view
    reasons = {block["reason"] for block in api.get(f"{address}results/").json()["blocks"]}
    assert reasons == {"Enable grading on this survey"}
