import pytest

from surveys.models import Survey
from tabular.errors import UnreadableError
from tests.imports.support import cells, imported, labels, problem, reviewed, times, totals, types

pytestmark = pytest.mark.django_db


def column(*values, header="Q"):
    return "\n".join([f"id\t{header}", *(f"{n}\t{value}" for n, value in enumerate(values, 1))])


@pytest.mark.parametrize("space", ["\u2003", "\u2009", "\u2028", "\x0b", "\x85", "\u3000"])
def test_any_kind_of_space_round_a_choice_is_ignored(space):
    survey = imported(column(f"{space}Red", "Blue", f"Blue{space}", f"{space}Red", "Blue", space))

    assert cells(survey, "Q") == ["Red", "Blue", "Blue", "Red", "Blue", ""]
    assert sorted(labels(survey, "Q")) == ["Blue", "Red"]


def test_a_line_break_in_a_choice_may_have_been_converted_twice():
    survey = imported(column(*['"Dark\r\r\nred"', '"Dark\r\nred"', "Blue"] * 2))

    assert cells(survey, "Q") == ["Dark\nred", "Dark\nred", "Blue"] * 2


def test_a_cell_of_codes_is_three_selections():
    survey = imported('id,Q\n1,"1,2,3"\n2,2\n')

    assert cells(survey, "Q") == ["1; 2; 3", "2"]


@pytest.mark.parametrize("sheet", [None, 'question,type,options\nQ,multiple,"Never|Yes, always"'])
def test_an_option_may_hold_the_separator(sheet):
    survey = imported(column("Yes, always, Never", "Never", "Yes, always"), sheet)

    assert labels(survey, "Q") == ["Never", "Yes, always"]
    assert cells(survey, "Q") == ["Never; Yes, always", "Never", "Yes, always"]


def test_single_answers_with_commas_are_not_split():
    survey = imported(column("Yes, always", "Yes, sometimes", "No", "No"))

    assert labels(survey, "Q") == ["No", "Yes, always", "Yes, sometimes"]


@pytest.mark.parametrize("cell", ["A|C", "A;C", "c, a", "AC", "A C", "A;C;"])
def test_selections_may_be_separated_in_any_usual_way(cell):
    sheet = "question,type,options,answer\nQ,multiple,A|B|C,A|C"

    assert totals(imported(column(cell, "A"), sheet)) == [1, 0]


def test_words_that_other_tools_take_for_blanks_are_kept_as_typed():
    survey = imported("Student ID,Q\n007,None\n008,NA\n009,N/A\n010,TRUE\n")

    assert cells(survey, "Q") == ["None", "NA", "N/A", "TRUE"]
    assert cells(survey, "Student ID")[0] == "007"


def test_a_word_among_numbers_is_pointed_out_and_can_be_read_as_a_blank():
    content = column(4, 5, "absent", 2, 3)

    assert reviewed(content).plan.doubts[0].value == "absent"
    survey = imported(content, dialect={"blanks": ("absent",)})
    assert (types(survey)["Q"], cells(survey, "Q")[2]) == ("rating", "")


def test_options_that_differ_only_in_case_stay_apart_when_both_are_listed():
    sheet = "question,options,answer\nQ,Co|CO,CO"

    assert totals(imported(column("Co", "CO"), sheet)) == [0, 1]


def test_letters_stand_for_the_options_in_order():
    survey = imported(column("B", "a"), "question,options,answer\nQ,Mars|Jupiter,B")

    assert (cells(survey, "Q"), totals(survey)) == (["Jupiter", "Mars"], [1, 0])


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1,500", "2,25"], ["1.5", "2.25"]),
        (["1,500", "2.25"], ["1500", "2.25"]),
        (["1.500", "2,25"], ["1500", "2.25"]),
        (["1.500", "20"], ["1.5", "20"]),
        (["1 234,5", "−2", "1E3"], ["1234.5", "-2", "1000"]),
    ],
)
def test_a_column_shows_its_own_decimal_mark(values, expected):
    assert cells(imported(column(*values)), "Q") == expected


def test_a_number_with_two_readings_is_asked_about():
    content = column("1,500", "20")

    assert problem(content).startswith("Row 2, column “Q”, value “1,500”: The comma could")
    assert cells(imported(content, dialect={"decimal_mark": "comma"}), "Q")[0] == "1.5"


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14 14:30",
        "2025-03-14T15:30:00+01:00",
        "2025/03/14 10:30:00 PM GMT+8",
        "14/03/2025 14:30",
        "3/14/25 2:30 PM",
        "14.03.2025, 14:30",
        "14 March 2025  2:30 PM",
        "Friday, March 14, 2025 2:30:00 pm",
        "2025-03-14 14:30:00 UTC",
        "45730.6041667",
    ],
)
def test_a_time_may_be_spelled_in_any_usual_way(cell):
    assert times(imported(f"Timestamp\tQ\n{cell}\tA")) == ["2025-03-14T14:30:00+00:00"]


def test_a_date_with_two_readings_is_asked_about_unless_another_settles_it():
    content = "Timestamp,Q\n03/04/2025,A\n"

    assert "Say which order" in problem(content)
    assert times(imported(content, dialect={"date_order": "month-first"}))[0][:10] == "2025-03-04"
    assert times(imported(content + "13/04/2025,B\n"))[0][:10] == "2025-04-03"


def test_a_bad_cell_is_named_by_its_row_in_the_spreadsheet_and_nothing_is_stored():
    content = "Biology\n\nid,Q1,Q2\n1,A,A\n\n2,B,X\n3,B,Y\n"

    with pytest.raises(UnreadableError) as refusal:
        imported(content, "question,options\nQ2,A|B")

    assert str(refusal.value).startswith("Row 6, column “Q2”, value “X”")
    assert "1 more cell" in str(refusal.value)
    assert not Survey.objects.exists()


def test_awkward_text_is_stored_whole():
    texts = ['=1+1 "quoted" \\ back', "vertical\x0btab", "x" * 3000, "שלום\nעולם"]
    rows = ['{},"{}"'.format(n, text.replace('"', '""')) for n, text in enumerate(texts)]

    assert (
        cells(imported("\n".join(["id,Essay", *rows]), "question,type\nEssay,text"), "Essay")
        == texts
    )
