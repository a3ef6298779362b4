import pytest
from django.test import Client
from django.utils import timezone

from analysis.blocks import blocks
from analysis.filters import Filter
from analysis.privacy import hidden_groups
from analysis.results import as_json
from analysis.sample import Sample
from analysis.workspace.arranging import add_block, save_filter
from analysis.workspace.publishing import share_view
from surveys import keys
from tests.factories import add_question, answer, change, result


@pytest.fixture
def visit(view):
    share_view(view)
    return lambda tail="": Client().get(view.shared_path + tail)


def test_a_link_works_until_it_is_revoked_and_never_comes_back(signed_in, view):
    dialog = f"{view.get_absolute_url()}share/"
    signed_in.post(dialog)
    view.refresh_from_db()
    link = view.shared_path
    response = Client().get(link)
    assert "KR-20" in response.text
    assert "no-store" in response["Cache-Control"]
    signed_in.post(dialog, {"revoke": "yes"})
    signed_in.post(dialog)
    assert Client().get(link).status_code == 404


def test_reloading_a_link_does_not_give_away_a_new_score(exam, view, visit):
    block = f"blocks/{view.placements.first().pk}/"
    before = visit(block).text
    answer(exam, "A", "A", "A", "Sales")
    assert "mean score is 1.57" in before
    assert visit(block).text == before
    assert "n = 14" in visit().text


def test_a_link_takes_newer_responses_only_by_five_or_more(signed_in, exam, view, visit):
    dialog = f"{view.get_absolute_url()}share/"
    for _ in range(4):
        answer(exam, "A", "A", "A", "Sales")
    refusal = signed_in.post(dialog).text
    assert "4 newer responses" in refusal
    assert "Update link" not in refusal
    assert "n = 14" in visit().text
    answer(exam, "A", "A", "A", "Sales")
    assert "Update link" in signed_in.get(dialog).text
    assert "newer response" not in signed_in.post(dialog).text
    assert "n = 19" in visit().text


def test_only_responses_within_the_filter_count_towards_five(signed_in, exam, view, visit, sales):
    save_filter(view, Filter.from_query(exam, sales))
    for department in ["Sales"] + ["Support"] * 5:
        answer(exam, "A", "A", "A", department)
    assert "1 newer response is" in signed_in.post(f"{view.get_absolute_url()}share/").text
    assert "n = 6" in visit().text


def test_retakes_do_not_cover_one_new_first_attempt(signed_in, exam, view):
    change(exam, counted_attempt="latest")
    people = [exam.participants.create(name=f"Student {n}", token=f"t{n}") for n in range(5)]
    for person in people[:4]:
        answer(exam, "B", "B", "B", "Sales", participant=person)
    share_view(view)
    for person in people:
        answer(exam, "A", "A", "A", "Sales", participant=person)
    signed_in.post(f"{view.get_absolute_url()}share/")
    assert "n = 18" in Client().get(view.shared_path).text


def test_a_link_that_shows_no_figures_yet_takes_any_number(signed_in, exam, view, visit):
    save_filter(view, Filter.from_names(exam, ["Department=Legal"]))
    for _ in range(3):
        answer(exam, "A", "A", "A", "Legal")
    signed_in.post(f"{view.get_absolute_url()}share/")
    assert "n = 5" in visit().text


def test_the_dialog_warns_of_the_key_while_anyone_can_sit(signed_in, exam, view):
    dialog = f"{view.get_absolute_url()}share/"
    assert "reveal the right answers" in signed_in.get(dialog).text
    change(exam, status="closed")
    assert "reveal the right answers" not in signed_in.get(dialog).text


def test_a_link_to_a_binned_survey_is_dead(exam, visit):
    change(exam, binned_at=timezone.now())
    assert visit().status_code == 404


def test_a_link_uses_the_saved_filter_and_ignores_the_address(exam, view, visit, sales):
    assert "n = 14" in visit(f"?{sales}").text
    save_filter(view, Filter.from_query(exam, sales))
    assert "n = 6" in visit("?unfiltered=1").text
    card = visit(f"blocks/{view.placements.first().pk}/?result=pass").text
    assert "mean score is 1.83" in card


def test_a_stale_saved_filter_shares_nothing(exam, view, visit):
    add_block(view, "question-summary")
    save_filter(view, Filter(result="pass"))
    keys.change(exam, None, {}, is_graded=False, confirmed=True)
    page = visit().text
    assert "cannot be shown" in page
    assert "Sales" not in page


def test_a_filter_that_leaves_under_five_shows_neither_figures_nor_their_number(exam, view, visit):
    save_filter(view, Filter.from_names(exam, ["Department=Legal"]))
    page = visit().text
    assert "Fewer than 5" in page
    assert "mean score" not in page


def test_no_block_shows_a_name_a_written_answer_or_a_way_in(signed_in, exam, view, visit):
    for kind in ("identifier", "text", "long-text", "number"):
        add_question(exam, kind, points=0)
    for n in range(6):
        answer(exam, "A", "A", "B", "Sales", "Student 1", "my word", "my essay", 70 + n * 1000)
    share_view(view)
    needed = {"by": "Department", "raters": "Q1,Q2"}
    for block in blocks.values():
        if not block.why_unavailable(Sample(exam)):
            fields = block.options_form.base_fields
            add_block(view, block.key, {name: needed[name] for name in needed if name in fields})
    own = signed_in.get(view.get_absolute_url()).text
    shared = visit().text + "".join(visit(f"blocks/{p.pk}/").text for p in view.placements.all())
    assert "This block failed" not in own + shared
    assert "Student 1" not in shared
    for private in ("my word", "my essay", "5,070", "/surveys/"):
        assert private in own
        assert private not in shared


@pytest.mark.parametrize(
    ("sizes", "hidden"),
    [
        ([9, 5, 0], set()),
        ([20, 9, 2], {1, 2}),
        ([20, 3, 3], {1, 2}),
        ([20, 7, 1, 1], {1, 2, 3}),
        ([20, 1], {0, 1}),
    ],
)
def test_a_hidden_group_cannot_be_had_by_subtraction(sizes, hidden):
    assert hidden_groups(Sample(None, public=True), sizes) == hidden
    assert hidden_groups(Sample(None), sizes) == set()


def test_shared_figures_hold_no_small_group_and_no_single_score(exam):
    def shared(block, **options):
        return as_json(result(exam, block, public=True, **options))

    groups = shared("scores-by-group", by="Department")["groups"]
    assert [group["respondents"] for group in groups] == [None, 6, None]
    assert groups[1]["pass_rate"] is None
    [summary] = shared("question-summary", question="Department")["questions"]
    assert [tally["count"] for tally in summary["tallies"]] == [None, 6, None]
    assert shared("score-distribution")["histogram"]["bins"]["counts"] == [7, 7]
    assert shared("test-results")["highest"] is None
