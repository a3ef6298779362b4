import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.blocks import blocks
from analysis.blocks.base import Category
from analysis.workspace.arranging import add_block
from analysis.workspace.presets import create_from_preset
from surveys.editing import keys
from tests.factories import add_question, answer

HINT = "Enable grading on this survey"


def test_the_analysis_tab_offers_templates_until_there_is_a_view(signed_in, exam):
    address = f"/surveys/{exam.pk}/analysis/"
    assert "Start your first view" in signed_in.get(address).text
    view = create_from_preset(exam, "blank")
    assert signed_in.get(f"{address}?result=pass").url == f"{view.get_absolute_url()}?result=pass"


def test_a_placed_block_shows_the_hint_and_returns_with_grading(signed_in, exam, view):
    keys.change(exam, None, {}, is_graded=False, confirmed=True)
    page = signed_in.get(view.get_absolute_url()).text
    assert page.count(HINT) == 2
    assert "KR-20" not in page
    keys.change(exam, None, {}, is_graded=True, confirmed=True)
    assert "KR-20" in signed_in.get(view.get_absolute_url()).text


def test_the_drawer_greys_out_every_quiz_block_while_grading_is_off(signed_in, exam, view):
    drawer = f"{view.get_absolute_url()}add/"
    assert HINT not in signed_in.get(drawer).text
    keys.change(exam, None, {}, is_graded=False, confirmed=True)
    quiz = [block for block in blocks.values() if block.category == Category.QUIZ]
    assert signed_in.get(drawer).text.count(HINT) == len(quiz)


@pytest.mark.parametrize("step", ["compute", "present", "findings"])
def test_a_failing_block_stays_inside_its_card(signed_in, view, monkeypatch, caplog, step):
    monkeypatch.setattr(blocks["test-results"], step, lambda *args: 1 / 0)
    page = signed_in.get(view.get_absolute_url()).text
    assert "This block failed" in page
    assert "KR-20" in page
    assert "test-results failed" in caplog.text


def test_a_block_that_no_longer_exists_says_so(signed_in, view):
    view.placements.create(block="retired")
    assert "no longer exists" in signed_in.get(view.get_absolute_url()).text


def test_a_slow_block_is_fetched_after_the_page_under_the_same_filter(
    signed_in, view, sales, monkeypatch
):
    monkeypatch.setattr(blocks["test-results"], "is_slow", True)
    card = f"{view.get_absolute_url()}blocks/{view.placements.first().pk}/?{sales}"
    page = signed_in.get(f"{view.get_absolute_url()}?{sales}").text
    assert "Pass rate" not in page
    assert f'hx-get="{card}"' in page
    assert "4 of 6 passed" in signed_in.get(card, headers={"HX-Request": "true"}).text


def test_a_note_keeps_markup_as_text(signed_in, view):
    add_block(view, "note", {"heading": "<i>Minutes</i>", "text": "**Agreed** <script>x</script>"})
    page = signed_in.get(view.get_absolute_url()).text
    assert "&lt;i&gt;Minutes" in page
    assert "<strong>Agreed</strong> &lt;script&gt;" in page


def test_queries_do_not_grow_with_questions_or_responses(signed_in, exam):
    report = create_from_preset(exam, "smart").get_absolute_url()
    pages = [report, f"{report}add/", f"/surveys/{exam.pk}/results/", f"/surveys/{exam.pk}/filter/"]

    def queries():
        signed_in.get(report)
        with CaptureQueriesContext(connection) as made:
            assert all(signed_in.get(page).status_code == 200 for page in pages)
        return len(made)

    before = queries()
    for _ in range(4):
        add_question(exam, answer="A")
        answer(exam, "A", "B", "A", "Sales", "A")
    assert queries() == before
