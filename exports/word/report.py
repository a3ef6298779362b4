from io import BytesIO

from django.template.loader import render_to_string
from django.utils import timezone

from analysis.models import View
from analysis.samples.sample import Sample
from analysis.workspace.cards import headlines, placed_card
from exports.word.converting import add_html
from exports.word.paper import blank_document
from exports.word.text import storable


def word_report(view: View, sample: Sample) -> bytes:
    """It is drawn without a request, so it holds none of the controls that a role would bring."""
    title, name = storable(view.survey.title), storable(view.name)
    with timezone.override(view.survey.zone):
        cards = [placed_card(None, sample, each, wait=True) for each in view.placements.all()]
        context = {
            "survey": view.survey,
            "view": view,
            "sample": sample,
            "filter": sample.filter,
            "cards": cards,
            "headlines": headlines(cards, view),
        }
        html = render_to_string("exports/report.html", context)
    document, file = blank_document(f"{title}: {name}"), BytesIO()
    document.add_paragraph(title, "Title")
    document.add_paragraph(name, "Subtitle")
    add_html(document, html)
    document.save(file)
    return file.getvalue()
