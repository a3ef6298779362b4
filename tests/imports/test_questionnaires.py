from statistics import mean

import pytest

from surveys.models import Survey, scales_of
from tests.factories import result
from tests.imports import questionnaire
from tests.imports.questionnaire import AGREEMENT, FREQUENCY, OFF_SCALE, RANKED, TYPED
from tests.imports.support import cells, command, imported, labels, reviewed, types
from tests.imports.test_pages import send, upload

pytestmark = pytest.mark.django_db

ANSWERS = questionnaire.answers()


def table(**columns):
    rows = zip(*(each.split(",") for each in columns.values()), strict=True)
    return "\n".join(map(",".join, [columns, *rows]))


@pytest.mark.parametrize("tool", ["plain", "google", "qualtrics", "spss"])
def test_a_questionnaire_arrives_alike_from_every_tool_and_can_be_added_to(tool, tmp_path):
    write = getattr(questionnaire, tool)
    file = write(ANSWERS, tmp_path / "wave.sav") if tool == "spss" else write(ANSWERS)

    survey = imported(file)
    imported(file, into=survey, again=True)

    items = list(survey.questions.filter(type="rating"))
    points = [[option.label for option in item.options] for item in items]
    assert points == [[*AGREEMENT, OFF_SCALE]] * 40 + [FREQUENCY] * 36
    assert not any(item.order_is_guessed for item in items)
    assert len({item.grid_shape for item in items if item.grid}) == (0 if tool == "plain" else 4)
    for at, key in ((4, ("Teaching", 5)), (15, ("Support", 2))):
        expected = mean(AGREEMENT.index(each) + 1 for each in ANSWERS[key] if each != OFF_SCALE)
        summary = result(survey, "question-summary", question=items[at].name)["questions"][0]
        assert summary.numbers.mean == pytest.approx(expected)
    faculty = cells(survey, "Faculty")
    assert faculty[:4] == faculty[60:64] == [f"Other: {words}" for words in TYPED]
    ranking = survey.questions.get(type="ordering")
    order = sorted(RANKED, key=lambda item: ANSWERS["rank", item][0])
    expected = "; ".join(f"{place}. {item}" for place, item in enumerate(order, 1))
    assert cells(survey, ranking.name)[::60] == [expected] * 2
    assert survey.questions.exclude(type="identifier").count() == 85


@pytest.mark.parametrize(
    "scale",
    [
        "Dissatisfied,Neither satisfied nor dissatisfied,Satisfied",
        "Very dissatisfied,Dissatisfied,Neutral,Satisfied,Very satisfied",
        "Strongly Disagree,Disagree,Somewhat Disagree,Somewhat Agree,Agree,Strongly Agree",
        "Never,Sometimes,About half the time,Most of the time,Always",
        "1 - Strongly disagree,2,3,4,5 - Strongly agree",
        "Never (0),Sometimes (1),Always (2)",
    ],
)
def test_usual_wordings_are_put_in_order(scale):
    points = scale.split(",")
    survey = imported(table(Item=",".join(sorted(points, key=lambda label: label[::-1]) * 3)))
    assert (types(survey), labels(survey, "Item")) == ({"Item": "rating"}, points)


def test_an_end_that_nobody_chose_is_added_and_said():
    review = reviewed(table(A="Agree,Disagree,Neutral,Agree", B="Agree,Strongly agree,Agree,Agree"))
    assert [entry.draft.options for entry in review.plan.entries] == [AGREEMENT] * 2
    assert "Nobody chose “Strongly disagree”" in review.plan.layout.notes[0]


def test_scales_with_and_without_a_middle_stay_apart():
    even = [label for label in AGREEMENT if label != "Neutral"]
    columns = {
        f"{name}{n}": ",".join(each)
        for name, each in (("A", AGREEMENT * 12), ("B", even * 15))
        for n in "123"
    }
    survey = imported(table(**columns))
    assert (labels(survey, "A1"), labels(survey, "B1")) == (AGREEMENT, even)


def test_one_item_of_five_points_stays_apart_from_one_of_seven():
    seven = [*AGREEMENT[:2], "Somewhat disagree", "Neutral", "Somewhat agree", *AGREEMENT[3:]]
    survey = imported(table(Q1=",".join(AGREEMENT * 14), Q2=",".join(seven * 10)))
    assert (labels(survey, "Q1"), labels(survey, "Q2")) == (AGREEMENT, seven)


def test_comments_are_text_though_most_people_wrote_the_same():
    remarks = ",".join(["None"] * 50 + [f"Remark {n}" for n in range(8)])
    assert types(imported(table(Comments=remarks))) == {"Comments": "text"}


def test_what_was_typed_among_google_checkboxes_becomes_other():
    ticks = ["Bus;Car", "Bus", "Car;Train", "Train", "Bus;Train"] * 10
    ticks += ["Bus;My feet", "Canoe", "Train;A horse"]
    rows = (
        f'2025-03-14 09:00,"{cell.replace(";", ", ")}",{AGREEMENT[at % 5]}'
        for at, cell in enumerate(ticks)
    )
    survey = imported("\n".join(["Timestamp,Travel,Liked", *rows]))
    assert labels(survey, "Travel") == ["Bus", "Car", "Train", "Other"]
    assert cells(survey, "Travel")[-3:-1] == ["Bus; Other: My feet", "Other: Canoe"]


def test_a_number_that_may_stand_for_no_answer_is_pointed_out():
    plan = reviewed(table(**{f"Q{n}": "1,2,5,4" for n in "1234"}, Q5="3,9,1,2")).plan
    assert [(doubt.column, doubt.value) for doubt in plan.doubts] == [("Q5", "9")]


def test_a_sheet_can_name_scales_over_worded_items():
    answers = ",".join(AGREEMENT * 2)
    survey = imported(table(A=answers, B=answers), "question,scale,reverse\nA,Calm,\nB,Calm,yes\n")
    assert [scale.name for scale in scales_of(survey)] == ["Calm"]


def test_no_opinion_beside_a_middle_is_missing():
    survey = imported(table(A=",".join([*AGREEMENT, "No opinion"] * 2), B="Agree," * 11 + "Agree"))
    for question in survey.questions.all():
        assert [option.label for option in question.options if not option.missing] == AGREEMENT


def test_a_slip_is_pointed_out_and_spoils_no_other_column():
    answers = ",".join(AGREEMENT * 3)
    file = table(Q1=f"{answers},Agre", Q2=f"{answers},Agree")
    plan = reviewed(file).plan
    assert [(doubt.column, doubt.value) for doubt in plan.doubts] == [("Q1", "Agre")]
    assert plan.entries[1].draft.options == AGREEMENT
    assert labels(imported(file, dialect={"blanks": ("Agre",)}), "Q1") == AGREEMENT


def test_a_question_sheet_that_names_a_scale_leaves_its_points_to_be_recognised():
    answers = ",".join(AGREEMENT * 2)
    sheet = "question,type,scale\nA,,Calm\nB,single,\nC,,Calm\n"
    survey = imported(table(A=answers, B=answers, C=answers), sheet)
    assert types(survey) == {"A": "rating", "B": "single", "C": "rating"}


def test_a_question_sheet_that_names_no_scale_leaves_every_column_as_it_is():
    pets = {"Pet": "Cat,Other,Cat,Dog", "Pet_other": ",Newt,,"}
    ranks = {"rank_tea": "1,2,3,1", "rank_milk": "2,3,1,3", "rank_water": "3,1,2,2"}
    file = table(Fun=",".join(AGREEMENT[1:]), **pets, **ranks)
    survey = imported(file, "question,text,type\nFun,Was it fun?,rating\n")
    assert list(types(survey)) == ["Fun", *pets, *ranks]
    assert labels(survey, "Fun") == AGREEMENT[1:]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({f"Q{n}": "Ano,Ne,Nevím,Ano" for n in "123"}, True),
        ({f"Q{n}": "1,2,5,4" for n in "12345"} | {"id": "1,2,3,4"}, True),
        ({f"Q{n}": "1,2,5,4" for n in "12345"} | {"Name": "Al,Bo,Cy,Di"}, False),
        ({f"Q{n}": "0,2,5,4" for n in "12345"}, False),
        ({f"Q{n}": "True,False,True,True" for n in "123"}, False),
        ({"Q1: Capital": "Oslo,Bern,Oslo,Oslo", "Q2: River": "Po,Po,Don,Po"}, False),
    ],
)
def test_an_exam_that_lacks_its_key_is_told_from_a_questionnaire(columns, expected):
    assert reviewed(table(**columns)).plan.is_questionnaire is expected


def test_a_numbered_subscale_takes_the_low_end_from_its_neighbours():
    survey = imported(table(A1="1,3,5", A2="2,4,5", B1="3,5,4", B2="4,4,3", year="2,3,3"))
    assert (labels(survey, "B2"), labels(survey, "year")) == ([*"12345"], [*"23"])


def test_columns_of_first_second_and_third_places_make_a_ranking():
    survey = imported("Rank 1,Rank 2,Rank 3\nTea,Milk,Water\nMilk,Water,\nWater,Tea,Milk\n")
    assert cells(survey, "Rank")[:2] == ["1. Tea; 2. Milk; 3. Water", "1. Milk; 2. Water"]


def test_an_item_marked_na_was_not_ranked():
    survey = imported(table(rank_tea="1,NA", rank_milk="2,2", rank_water="3,1"))
    assert cells(survey, "rank")[1] == "1. water; 2. milk"


def test_ranks_with_a_tie_stay_apart():
    entries = reviewed(table(rank_tea="1,2,1", rank_milk="2,2,3", rank_water="3,1,2")).plan.entries
    assert len(entries) == 3
    assert "given twice" in entries[0].notes[0]


def test_words_from_somebody_who_did_not_choose_other_stay_in_their_column():
    survey = imported(table(Pet="Cat,Other,Cat,Dog", Pet_other="Tabby,Newt,,"))
    assert cells(survey, "Pet_other")[:2] == ["Tabby", "Newt"]


def test_the_command_can_keep_columns_apart(tmp_path):
    (file := tmp_path / "wave.csv").write_bytes(questionnaire.plain(ANSWERS))
    command("import_responses", file, "--keep-apart")
    assert {"Faculty_other", "rank_Cost"} <= types(Survey.objects.get()).keys()


def test_columns_that_share_labels_are_set_up_once(signed_in):
    answers = "Meh,Yay,Boo,Skip,Yay,Boo"
    page = upload(
        signed_in,
        table(
            Mood1=answers, Mood2=answers, Use="Never,Always,Sometimes,Never,Never,Always"
        ).encode(),
    )
    assert "Pass mark" not in page.text
    assert 'name="0-right"' not in page.text

    page = send(signed_in, page, **{"shared-0-options": "Boo\r\nMeh\r\nYay\r\nSkip"})
    page = send(signed_in, page, **{"shared-0-kind": "rating"})
    ticked = {"shared-0-options": "Boo\r\nMeh\r\nYay\r\nSkip", "shared-0-missing": "3"}
    send(signed_in, page, confirm="", **ticked)

    for question in Survey.objects.get().questions.all()[:2]:
        assert (question.type, question.order_is_guessed) == ("rating", False)
        options = [(option.label, option.missing) for option in question.options]
        assert options == [("Boo", False), ("Meh", False), ("Yay", False), ("Skip", True)]


def test_keys_are_one_click_away_and_an_exam_with_feedback_shows_them_at_once(signed_in):
    liked = "Agree,Neutral,Disagree,Agree"
    page = send(signed_in, upload(signed_in, table(Liked=liked).encode()), set="is_test=yes")
    assert 'name="0-right"' in page.text
    exam = table(Q1="A,B,A,C", Q2="B,B,C,A", Liked=liked)
    assert 'name="0-right"' in upload(signed_in, exam.encode()).text
