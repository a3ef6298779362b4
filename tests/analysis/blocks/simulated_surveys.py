"""Surveys for the advice blocks, and their cards as a reader gets them."""

import json
from io import StringIO

import numpy as np
from django.core.management import call_command

from analysis.blocks import blocks
from analysis.models import Placement
from analysis.samples.sample import Sample
from analysis.workspace.arranging import create_view, stored_options
from surveys.editing import questions
from tests.analysis.stats.simulated_tests import simulate_right
from tests.factories import add_question, add_rows, make_survey

OPTIONS = {"key-check": {}, "pass-decisions": {}, "dif": {"by": "Group"}, "irt": {}}


def survey_of(right, owner=None, groups=("Day", "Evening"), **extra):
    """A 0/1 matrix as answers A (right) and B. `extra` gives `name=(fields, cells)`."""
    survey = make_survey(owner, pass_percent=60)
    columns = {
        add_question(survey, answer="A").name: np.where(column, "A", "B") for column in right.T
    }
    add_question(survey, name="Group", options=sorted(set(groups) - {""}), points=0)
    columns["Group"] = np.resize(groups, len(right))
    for name, (fields, cells) in extra.items():
        add_question(survey, name=name, **fields)
        columns[name] = cells
    if len(right):
        add_rows(survey, columns)
    survey.refresh_from_db()
    return survey


def simulated(respondents, items=8, seed=1):
    """Abilities, and the 0/1 matrix that they produce."""
    rng = np.random.default_rng(seed)
    abilities = rng.normal(size=respondents)
    return abilities, simulate_right(rng, abilities, 1.5, np.linspace(-1.5, 0.5, items))


def edit(survey, name, **fields):
    questions.edit(survey.questions.get(name=name), None, confirmed=True, **fields)
    survey.refresh_from_db()


def report(survey, *arguments):
    output = StringIO()
    call_command("report", str(survey.pk), *arguments, "--json", stdout=output)
    return json.loads(output.getvalue())


def view_of(survey, key, **options):
    stored = stored_options(blocks[key], Sample(survey), OPTIONS[key] | options)
    return create_view(survey, key, [Placement(block=key, options=stored)])


def card(client, view, query=""):
    address = f"{view.get_absolute_url()}blocks/{view.placements.get().pk}/{query}"
    response = client.get(address, headers={"HX-Request": "true"})
    assert response.status_code == 200
    assert "This block failed" not in response.text
    return response.text
