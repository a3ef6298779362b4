"""Blocks as their two kinds of reader get them: a card's words, and the command's JSON."""

import html
import io
import json

from django.core.management import call_command
from django.template.loader import render_to_string
from django.utils.html import strip_tags

from analysis.blocks import blocks
from tests.factories import result, scored_survey


def markup(survey, key, *filters, public=False, **options):
    block, data = blocks[key], result(survey, key, *filters, public=public, **options)
    context = {"data": data, "survey": survey, "public": public, **block.present(data)}
    return render_to_string(block.template, context)


def card(survey, key, *filters, **options):
    """The words on the card, short of its account of the method."""
    body = markup(survey, key, *filters, **options).partition("How this is computed")[0]
    return " ".join(html.unescape(strip_tags(body.replace("<", " <"))).split())


def report(survey, key, *arguments):
    printed = io.StringIO()
    call_command("report", survey.pk, key, "--json", *arguments, stdout=printed)
    return json.loads(printed.getvalue())


def findings(survey, key, *filters, **options):
    return blocks[key].findings(result(survey, key, *filters, **options))


def survey_of(scores, **fields):
    return scored_survey(["".join(str(int(cell)) for cell in row) for row in scores], **fields)
