import orjson
import pytest
from django.core.management import call_command

from imports.saved.restoring import restore_survey
from imports.saved.writing import save_survey
from tests.factories import add_question, make_survey, result
from tests.imports.support import imported, labels, types
from tests.imports.test_saved_surveys import rewritten

pytestmark = pytest.mark.django_db


def missing(survey, name):
    return [option.label for option in survey.questions.get(name=name).options if option.missing]


def mean_of(survey, name):
    return result(survey, "question-summary", question=name)["questions"][0].numbers.mean


def test_numbers_beside_the_usual_wordings_are_a_scale_with_missing_options():
    survey = imported("Q1,Q2,Q3\n0,1,2\nN/A,Don't know,1\n4,3,0\n2,n/a,3\nN/A,2,4\n")
    assert set(types(survey).values()) == {"rating"}
    assert labels(survey, "Q1") == [*"01234", "N/A"]
    assert missing(survey, "Q2") == ["Don't know", "n/a"]
    assert [mean_of(survey, name) for name in ("Q1", "Q2", "Q3")] == [2, 2, 2]


def test_a_missing_option_does_not_spoil_the_order_of_a_worded_scale():
    survey = imported("Q\n" + "Agree\nDisagree\nDon't know\nNeutral\n" * 2)
    assert labels(survey, "Q") == ["Disagree", "Neutral", "Agree", "Don't know"]
    assert missing(survey, "Q") == ["Don't know"]


@pytest.mark.parametrize("others", ["Yes\nNo\n", "Sales\nLegal\nSupport\n"])
def test_where_there_is_no_scale_it_is_an_answer_like_any_other(others):
    assert not missing(imported("Q\n" + f"{others}Don't know\n" * 3), "Q")


def test_a_missing_option_is_not_reported_as_a_stray_word(tmp_path, capsys):
    (file := tmp_path / "ratings.csv").write_text("Q1\n" + "1\n2\n3\n4\nN/A\n" * 3)
    call_command("import_responses", file)
    assert "N/A" not in "".join(capsys.readouterr())


@pytest.mark.parametrize(("listed", "expected"), [("", ["N/A"]), ("away|N/A", ["N/A", "Away"])])
def test_a_question_sheet_names_the_missing_options(listed, expected):
    sheet = f"question,type,options,missing\nQ,rating,N/A|Low|High|Away,{listed}\n"
    survey = imported("Q\nLow\nHigh\nN/A\n", sheet)
    assert (missing(survey, "Q"), mean_of(survey, "Q")) == (expected, 1.5)


def test_in_a_test_it_is_an_answer_like_any_other():
    survey = imported("Q\n1\n2\nN/A\n", "question,type,options,answer\nQ,rating,1|2|N/A,N/A\n")
    assert not missing(survey, "Q")


@pytest.mark.parametrize(("is_old", "expected"), [(True, ["N/A"]), (False, [])])
def test_a_file_saved_before_missing_options_gains_the_default(owner, tmp_path, is_old, expected):
    def as_it_was(content):
        design = orjson.loads(content)
        for option in design["questions"][0]["stored_options"]:
            del option["missing"]
        return orjson.dumps(design | {"version": 1})

    survey, path = make_survey(owner), tmp_path / "saved.scorelens"
    add_question(survey, "rating", options=["1", "2", {"label": "N/A", "missing": False}])
    save_survey(survey, path)
    if is_old:
        rewritten(path, "survey.json", as_it_was)
    assert missing(restore_survey(path, owner), "Q1") == expected
