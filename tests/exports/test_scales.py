import pytest

from exports.formats import formats
from imports.questions import read_questions
from imports.questions.adding import add_questions
from surveys.editing import scales
from surveys.models import scales_of
from tabular.errors import UnreadableError
from tests.analysis.scales import SCORES, calm_survey
from tests.exports.support import columns_of, pspp, r_numbers, sav_of
from tests.factories import change, make_survey
from tests.imports.support import imported

VALUES = ["labels", "recoded"]
RULES = [("mean", 1), ("sum", 3)]
SHEET = "question,options,Scale,reverse,topics\nA,1|2|3,Calm,,Mood|Week 1\nB,1|2|3, calm ,Yes,\n"


def described(survey):
    survey.refresh_from_db()
    return [
        (s.name, list(map(str, s.questions)), list(map(str, s.reverse)), s.method, s.least_percent)
        for s in scales_of(survey)
    ]


@pytest.mark.parametrize("key", formats)
def test_every_export_has_the_scores_under_the_name_of_the_scale(export, key):
    cells = columns_of(export(calm_survey(), key))["Calm"]
    assert [cell and float(cell) for cell in cells] == pytest.approx(SCORES)


@pytest.mark.parametrize("values", VALUES)
@pytest.mark.parametrize(("method", "times"), RULES)
def test_the_r_script_works_the_scores_out_again(export, values, method, times):
    path = export(calm_survey(method=method), "r", values)
    found = r_numbers(path, "scale_score('Calm')[1:5]", "is.na(scale_score('Calm')[6])")
    assert found == pytest.approx([*(times * score for score in SCORES[:5]), 1])


@pytest.mark.parametrize("values", VALUES)
@pytest.mark.parametrize(("method", "times"), RULES)
def test_the_spss_syntax_works_the_scores_out_again(export, values, method, times):
    path = export(calm_survey(method=method), "sav", values)
    lines = sav_of(path)[1].notes
    first = next(n for n, line in enumerate(lines) if line.startswith(("RECODE", "COMPUTE")))
    syntax = "\n".join(lines[first : lines.index("EXECUTE.")])
    rows = pspp(path, f"COMPUTE Calm = -1.\n{syntax}\nFORMATS Calm (F12.8).\nLIST Calm.")
    found = [None if cell.strip() == "." else float(cell) for (cell,) in rows[-6:]]
    assert found == pytest.approx([score and times * score for score in SCORES])


@pytest.mark.parametrize("values", VALUES)
@pytest.mark.parametrize("key", ["sav", "xlsx"])
def test_a_codebook_brings_the_scale_back(export, key, values):
    survey = calm_survey(method="sum")
    scales.edit(survey, None, 1, name="Calm (short form)")
    back = imported(export(survey, key, values).read_bytes())
    assert described(back) == [("Calm (short form)", ["R1", "R2", "R3"], ["R3"], "sum", 60)]
    assert back.questions.count() == 4


@pytest.mark.parametrize("key", formats)
def test_an_export_can_be_added_to_its_own_survey(export, key):
    survey = calm_survey()
    again = imported(export(survey, key).read_bytes(), into=survey)
    assert (again.response_count, again.questions.count()) == (12, 4)


def test_a_scale_never_takes_the_header_of_another_column(export):
    survey = calm_survey()
    scales.edit(survey, None, 1, name="response")
    columns = columns_of(export(survey, "csv"))
    assert (columns["response"][0], columns["response_2"][2]) == ("1", "3.5")


def test_a_scale_on_a_guessed_order_is_not_exported(export):
    survey = calm_survey()
    change(survey.questions.get(name="R1"), order_is_guessed=True)
    assert "Calm" not in columns_of(export(survey, "csv"))


@pytest.mark.django_db
def test_a_question_sheet_defines_scales_and_topics_with_or_without_responses():
    blank = make_survey()
    add_questions(blank, read_questions(SHEET.encode()), None)
    for survey in (blank, imported("A,B\n1,3\n2,2\n3,1\n", SHEET)):
        assert described(survey) == [("Calm", ["A", "B"], ["B"], "mean", 80)]
        assert survey.questions.get(name="A").topics == ["Mood", "Week 1"]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,,Calm,\nB,,Clam,", "at least two"),
        ("A,,Calm,maybe\nB,,Calm,", "Write “yes”"),
        ("A,,,yes", "Name the scale"),
        ("A,text,Calm,\nB,,Calm,", "Only a rating or a number"),
        ("A,,B,\nB,,B,", "both a question and a scale"),
        ("A,number,Calm,yes\nB,,Calm,", "lowest and a highest"),
    ],
)
def test_a_mistake_in_a_sheet_about_a_scale_is_named(rows, message):
    with pytest.raises(UnreadableError, match=message):
        imported("A,B\n1,3\n2,2\n3,1\n", f"question,type,scale,reverse\n{rows}\n")
