import json

import pytest
from django.template.loader import get_template

from analysis.blocks import blocks
from analysis.blocks.base import Category
from analysis.results import as_json, run
from analysis.samples.sample import Sample, UnavailableError
from surveys.editing import keys
from tests.factories import add_question, add_rows, make_survey

ENOUGH_PEOPLE = 120
OPTIONS = {
    "by": "Group",
    "question": "R1",
    "raters": "R1,R2",
    "items": "R1,R2",
    "text": "A note",
}


def exam(people, questions=6):
    survey = make_survey()
    columns = {"Group": ["AB"[n % 2] for n in range(people)]}
    add_question(survey, name="Group", options=["A", "B"], points=0)
    for place, name in enumerate(["R1", "R2"]):
        add_question(survey, "rating", name=name, points=0)
        columns[name] = [1 + (n + place * (n % 3)) % 5 for n in range(people)]
    for place in range(questions):
        name = add_question(survey, answer="A").name
        columns[name] = ["AB"[(n * (place + 3)) % 11 > n % 10] for n in range(people)]
    if people:
        add_rows(survey, columns)
    return survey


def compute(block, survey):
    options = {name: OPTIONS[name] for name in block.options_form.base_fields if name in OPTIONS}
    try:
        return run(block, Sample(survey), options)
    except UnavailableError as reason:
        return {"reason": str(reason)}


@pytest.mark.django_db
@pytest.mark.parametrize("people", [0, 1, 2, ENOUGH_PEOPLE])
def test_every_block_gives_plain_data_or_with_few_people_a_reason(people):
    survey = exam(people)
    assert list(blocks.values())
    for key, block in blocks.items():
        assert (block.key, bool(block.title), bool(block.description)) == (key, True, True)
        get_template(block.template)
        data = compute(block, survey)
        assert "</" not in json.dumps(as_json(data), allow_nan=False), key
        if data.keys() == {"reason"}:
            assert people < ENOUGH_PEOPLE, f"{key} is unavailable: {data['reason']}"
            assert data["reason"].endswith("."), key
        else:
            assert isinstance(block.present(data), dict)
            assert all(finding.text for finding in block.findings(data))


@pytest.mark.django_db
def test_every_quiz_block_and_no_other_needs_grading():
    survey = exam(10)
    keys.change(survey, None, is_graded=False)
    for block in blocks.values():
        refused = compute(block, survey).get("reason") == "Enable grading on this survey"
        assert refused == (block.category == Category.QUIZ), block.key
