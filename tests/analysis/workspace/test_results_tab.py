from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.workspace.publishing import share_view
from tests.factories import add_question, answer, make_survey


def test_results_show_test_results_and_every_question_but_no_sem(signed_in, exam):
    page = signed_in.get(f"/surveys/{exam.pk}/results/").text
    assert "7 of 14 passed (50%)" in page
    assert page.count('aria-label="Answers to') == 4
    assert "error of measurement" not in page
    distribution = signed_in.get(f"/surveys/{exam.pk}/results/?show=distribution").text
    assert "Std Dev" in distribution
    assert "Pass mark 1.8" in distribution


def test_an_ungraded_survey_has_no_test_results(signed_in, owner):
    survey = make_survey(owner, is_graded=False)
    add_question(survey, "text")
    assert "No results yet" in signed_in.get(f"/surveys/{survey.pk}/results/").text
    answer(survey, "<b>bold</b>")
    page = signed_in.get(f"/surveys/{survey.pk}/results/").text
    assert "Test Results" not in page
    assert "&lt;b&gt;bold" in page


def test_save_to_view_puts_a_block_on_a_new_or_an_existing_view(signed_in, exam, view, sales):
    save = f"/surveys/{exam.pk}/results/save"
    signed_in.post(f"{save}/reliability/?{sales}", {"view": "", "name": "Sales"})
    new = exam.views.get(name="Sales")
    assert (new.filter, new.placements.get().block) == (sales, "reliability")
    signed_in.post(f"{save}/question-summary/?question=Department", {"view": view.pk})
    assert "Support" in signed_in.get(view.get_absolute_url()).text


def test_a_refused_save_leaves_no_empty_view(signed_in, exam):
    response = signed_in.post(f"/surveys/{exam.pk}/results/save/question-summary/?question=Nope")
    assert response.status_code == 400
    assert not exam.views.exists()


def test_a_block_saved_under_a_filter_arrives_as_its_view_will_open(signed_in, exam, view, sales):
    share_view(view)
    address = f"/surveys/{exam.pk}/results/save/score-distribution/?{sales}"
    dialog = signed_in.get(address).text
    assert "Shared</span>" in dialog
    assert "will lose your filter" in dialog
    for chosen, size in [(view.pk, "14 respondents"), ("", "6 of 14 respondents")]:
        arrival = signed_in.post(address, {"view": chosen}).url
        assert "?" not in arrival
        assert size in signed_in.get(arrival.partition("#")[0]).text


def test_a_page_that_quotes_essays_reads_the_answers_once(signed_in, survey):
    add_question(survey, answer="A")
    add_question(survey, "long-text")
    answer(survey, "A", "Rivers slow down.")
    with CaptureQueriesContext(connection) as queries:
        assert "Rivers slow down." in signed_in.get(f"/surveys/{survey.pk}/results/").text
    assert sum('FROM "surveys_snapshot"' in query["sql"] for query in queries) == 1
