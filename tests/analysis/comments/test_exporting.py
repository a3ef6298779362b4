import zipfile

import pytest

from surveys.storing import responses
from tests.analysis.comments.test_tagging import tag, tagged
from tests.exports.support import columns_of, r_numbers
from tests.factories import add_question, add_rows
from tests.imports.support import imported


def test_a_tag_is_a_column_that_is_blank_without_a_comment(survey, why, export):
    tag(why, "Pace", 1, 5)
    assert columns_of(export(survey, "csv"))["Why_tag[Pace]"] == ["1", "0", None, "0", "1", "0"]


def test_comments_that_are_all_alike_come_back_with_their_tags(survey, export):
    why = add_question(survey, "text", name="Why", points=0)
    add_rows(survey, {"Why": ["Yes", "No"] * 20})
    tag(why, "Agrees", 1, 3)
    copy = imported(export(survey, "csv").read_bytes())
    assert tagged(copy.questions.get(name="Why")) == {"Agrees": [1, 3]}


def test_the_r_script_reads_a_tag(survey, why, export):
    tag(why, "Pace", 1, 5)
    frame = "Filter(is.data.frame, mget(ls(globalenv()), globalenv()))[[1]]"
    share = f"(function(d) mean(d[[grep('Pace', names(d))]], na.rm=TRUE))({frame})"
    assert r_numbers(export(survey, "r"), share) == [0.4]


@pytest.mark.parametrize("key", ["csv", "xlsx", "sav", "r"])
def test_tags_come_back_with_an_export(survey, why, export, key):
    wanted = {"Pace (too [fast])": [1, 5], "=Café, 教室": [4], "Unused": []}
    for name, numbers in wanted.items():
        tag(why, name, *numbers)
    options = [{"label": "Other", "is_other": True}, "Bus"]
    travel = add_question(survey, name="Travel", options=options, points=0)
    responses.submit(survey, {travel.column: 1, travel.other_column: "By ferry"})
    tag(travel, "Water", 7)
    path = export(survey, key)
    is_zipped = path.suffix == ".zip"
    copy = imported(zipfile.ZipFile(path).read("data.sav") if is_zipped else path.read_bytes())
    assert tagged(copy.questions.get(name="Why")) == wanted
    assert [tagged(q) for q in copy.questions.filter(name__startswith="Travel")][-1] == {
        "Water": [7]
    }
    assert not copy.questions.filter(name__contains="_tag")
