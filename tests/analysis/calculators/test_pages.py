import pytest
from django.urls import reverse

from analysis.calculators.catalogue import CALCULATORS
from tests import reference

pytestmark = pytest.mark.django_db


def calculate(client, slug, **fields):
    return client.post(reverse("calculator", args=[slug]), fields)


@pytest.mark.parametrize("slug", CALCULATORS)
def test_anybody_can_run_each_example_and_nothing_is_stored(
    client, slug, django_assert_num_queries
):
    with django_assert_num_queries(0):
        page = calculate(client, slug, **CALCULATORS[slug].example)
    assert page.context["answer"].working[-1][1].endswith(page.context["answer"].value)
    example = client.get(reverse("calculator", args=[slug]) + "?example")
    assert example.context["answer"].value == page.context["answer"].value


@pytest.mark.parametrize("slug", ["cronbachs-alpha", "kr-20"])
def test_a_whole_real_file_gives_its_reference_reliability(client, slug):
    wanted = reference.facts("lsat6")["expected"]["scorings"]["unit"]["alpha"]["value"]
    page = calculate(client, slug, matrix=reference.path("lsat6").read_text())
    assert page.context["answer"].value == f"{wanted:.3f}"
    assert "1,000 rows × 5 columns" in page.text


def test_the_working_shows_the_numbers_that_went_in(client):
    page = calculate(client, "kr-20", matrix="1 1 1\n1 1 0\n1 0 0\n0 0 0").text
    assert "KR-20 = 3 / 2 × (1 − 0.625 / 1.25) = 0.750" in page


def test_a_negative_alpha_is_explained_and_has_no_sem(client):
    answer = calculate(client, "cronbachs-alpha", matrix="1 0\n0 1\n1 0\n1 1").context["answer"]
    assert answer.value == "−2.667"
    assert "below zero" in answer.sentence
    assert answer.figures[0][1] == "—"


@pytest.mark.parametrize(
    ("slug", "fields", "reason"),
    [
        ("cronbachs-alpha", {"matrix": "1 1\n1 1"}, "same total"),
        ("cronbachs-alpha", {"matrix": "1,\n,1", "blanks": "omit"}, "two respondents"),
        ("kr-20", {"matrix": "1\n0"}, "two questions"),
        ("cohens-kappa", {"matrix": "5 0\n0 0"}, "Every rating is the same"),
        ("cohens-kappa", {"matrix": "0 0\n0 0"}, "No entry"),
    ],
)
def test_a_figure_that_cannot_be_had_gives_the_reason(client, slug, fields, reason):
    assert reason in calculate(client, slug, **fields).context["answer"].sentence


def test_the_sem_takes_decimal_commas_and_refuses_a_reliability_above_one(client):
    slug = "standard-error-of-measurement"
    assert calculate(client, slug, sd="15", reliability="0,91").context["answer"].value == "4.50"
    assert (
        "reliability" in calculate(client, slug, sd="15", reliability="91").context["form"].errors
    )


def test_a_bad_cell_is_named_as_text_and_the_paste_is_kept(client):
    page = calculate(client, "kr-20", matrix="1 0 1\n1 <b> 0").text
    assert "Row 2, column 2: “&lt;b&gt;” is not a number." in page
    assert "1 0 1\n1 &lt;b&gt; 0</textarea>" in page


def test_an_oversized_paste_is_refused_and_not_sent_back(client):
    page = calculate(client, "kr-20", matrix="1 0\n" * 300_000).text
    assert "too much to paste" in page
    assert len(page) < 50_000


def test_a_question_withholds_the_result_until_a_click_answers_it(client):
    text = "1 2 3\n2 2 3\n1 1 1\n3 3 2\n2 1 1"
    page = calculate(client, "cronbachs-alpha", matrix=text)
    assert "answer" not in page.context
    assert 'name="role" value="row-1=heading"' in page.text

    shown = {"table": page.context["form"].table.digest, "role": "row-1=heading"}
    assert "4 rows × 3" in calculate(client, "cronbachs-alpha", matrix=text, **shown).text


def test_roles_given_for_one_paste_do_not_apply_to_the_next(client):
    first = calculate(client, "kr-20", matrix="1 1\n1 0\n0 0").context["form"].table
    shown = {"table": first.digest, "row-2": "skip"}
    assert "3 rows × 2" in calculate(client, "kr-20", matrix="1 1\n0 1\n0 0", **shown).text
