from playwright.sync_api import expect

from analysis.workspace.arranging import add_block, create_view
from tests.analysis.blocks.questionnaires import rated, three_traits
from tests.factories import make_user


def test_an_author_names_the_factors_and_gets_scales(page, sign_in):
    survey = rated(three_traits(), make_user("author"))
    view = create_view(survey, "Structure")
    add_block(view, "factors", {})
    sign_in(survey.owner)
    page.goto(view.get_absolute_url())
    page.get_by_role("button", name="Make these factors scales").click()
    page.get_by_label("Name of factor 1").fill("A1")
    page.get_by_role("button", name="Make scales").click()
    expect(page.get_by_text("already named “A1”")).to_be_visible()
    page.get_by_label("Name of factor 1").fill("Support")
    page.get_by_role("button", name="Make scales").click()
    expect(page.get_by_text("Made 3 scales.")).to_be_visible()
