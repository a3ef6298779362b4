"""Untidy downloads from other tools, kept beside the checkout, by command and by preview."""

import re
import shlex

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from analysis.samples.sample import Sample
from grading.models import Mark
from surveys.models import Survey
from tests import needs
from tests.imports.support import cells, command, labels, totals, types


@pytest.fixture(params=["command", "preview"])
def load(request, signed_in):
    def load(name):
        path = needs.shared(f"faults/{name}")
        if request.param == "command":
            command("import_responses", path)
        else:
            file = SimpleUploadedFile(name, path.read_bytes())
            page = signed_in.post(reverse("import-start"), {"file": file}, follow=True)
            signed_in.post(
                page.request["PATH_INFO"], {"shown": page.context["shown"], "confirm": ""}
            )
        return Survey.objects.get()

    return load


def asked(survey):
    return {name: kind for name, kind in types(survey).items() if kind != "identifier"}


@pytest.mark.parametrize("name", ["times.csv", "times.xlsx", "times.sav"])
def test_times_stay_times(load, name):
    survey = load(name)

    assert cells(survey, survey.questions.last().name) == ["00:10:00", "01:15:00", "02:01:00"]


def test_a_quarter_is_a_date(load):
    assert types(load("quarter.sav"))["term"] == "date"


def test_a_far_date_does_not_stop_the_import(load):
    assert load("far-date.sav").responses.count() == 3


def test_a_declared_missing_code_is_a_missing_option(load):
    survey = load("declared-missing.sav")

    options = survey.questions.get(name="q").options
    assert [(o.code, o.missing) for o in options] == [(1, False), (2, False), (-9, True)]
    assert cells(survey, "r") == ["1", "2", "", "2"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("moodle-matching.csv", [4, 3, 1]),
        ("moodle-russian.csv", [2, 1, 0]),
        ("moodle-average-row.csv", [2, 1]),
        ("moodle-requires-grading.csv", [3, 1, 0.75]),
        ("zipgrade-changed-mark.csv", [2, 2, 0]),
    ],
)
def test_each_person_has_the_tools_total(load, name, expected):
    survey = load(name)

    scores = Sample(survey).counted.scores
    assert (scores.totals.tolist(), len(scores.questions)) == (expected, 2)
    assert scores.provisional.sum() == ("requires" in name)
    assert Mark.objects.filter(round=Mark.Round.OVERRIDE).count() == ("zipgrade" in name)


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("moodle-line-breaks.csv", ["single"] * 10),
        ("moodle-semicolon-in-option.csv", ["single"] * 3),
        ("moodle-tolerance.csv", ["single", "single", "number", "text"]),
    ],
)
def test_a_responses_report_gives_moodles_grades(load, name, kinds):
    survey = load(name)

    grades = re.findall(r"mins,(\d+\.\d\d),", needs.shared(f"faults/{name}").read_text("utf-8"))
    assert totals(survey) == list(map(float, grades))
    assert list(asked(survey).values()) == kinds


def test_a_comma_does_not_cut_a_single_choice(load):
    survey = load("canvas-comma-in-option.csv")

    assert labels(survey, "Cost?") == ["$1,000", "$2,000", "$2,500"]
    assert labels(survey, "Vertex?") == ["(1,1)", "(1,2)", "(2,1)"]


def test_the_hint_for_a_missing_maximum_works(db):
    path = needs.shared("faults/microsoft-changed-mark.csv")

    with pytest.raises(CommandError) as refusal:
        command("import_responses", path)
    hint = re.search(r"Use (.*)=MAX", str(refusal.value))[1]
    command("import_responses", path, *shlex.split(f"{hint}=2"))

    assert totals(Survey.objects.get()) == [3, 1, 1]


FRUIT = {"Do you cycle?": "single", "Do you swim?": "single", "Which fruit do you eat?": "multiple"}


@pytest.mark.parametrize(
    ("name", "responses", "questions"),
    [
        ("qualtrics-legacy.csv", 2, {"Q1": "rating"}),
        ("surveymonkey.csv", 4, FRUIT),
        ("surveymonkey-dated.csv", 4, FRUIT),
        ("limesurvey-code-and-text.csv", 22, {"Q1": "multiple"}),
        ("limesurvey-spanish.csv", 4, {"F": "multiple"}),
        ("google-checkboxes.csv", 12, {"Fruit you eat": "multiple"}),
    ],
)
def test_a_survey_tools_headers_and_ticks_are_understood(load, name, responses, questions):
    survey = load(name)

    assert (survey.responses.count(), asked(survey)) == (responses, questions)


def test_limesurveys_access_codes_identify_and_its_placeholder_is_blank(load):
    survey = load("limesurvey-full-text.csv")

    assert types(survey)["Access code"] == "identifier"
    assert cells(survey, "Gender")[:2] == ["Female", ""]
