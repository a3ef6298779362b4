"""Submits the builder's forms as a browser would, starting from what the page holds."""

from html.parser import HTMLParser

from django.urls import reverse

from surveys.editing import questions
from tests.contract.examples import EXAMPLES
from tests.factories import add_question

HTMX = {"HX-Request": "true"}


class FormValues(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.values, self.open, self.in_template = {}, None, False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.in_template |= tag == "template"
        if tag == "option" and self.open and ("selected" in given or not self.has_choice):
            self.values[self.open][-1], self.has_choice = given["value"], True
        if self.in_template or "name" not in given:
            return
        if tag == "select":
            self.open, self.has_choice = given["name"], False
            self.values.setdefault(self.open, []).append("")
        elif tag == "textarea":
            self.open = given["name"]
            self.values.setdefault(self.open, []).append("")
        elif tag == "input":
            is_tick = given.get("type") in ("checkbox", "radio")
            if not is_tick or "checked" in given:
                value = given.get("value", "on" if is_tick else "")
                self.values.setdefault(given["name"], []).append(value)

    def handle_data(self, data):
        if self.open and self.lasttag == "textarea":
            self.values[self.open][-1] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        self.in_template &= tag != "template"
        if tag in ("select", "textarea"):
            self.open = None


def values_in(response):
    return FormValues(response.text).values


def url(name, survey):
    return reverse(name, args=[survey.pk])


def open_editor(client, survey, question=None, **query):
    query = {"item": f"q{question.pk}"} if question else query
    return values_in(client.get(url("outline-editor", survey), query, headers=HTMX))


def post(client, name, survey, values=None, /, **changes):
    """In `changes`, `key_points` stands for the field `key-points`."""
    renamed = {field.replace("_", "-"): value for field, value in changes.items()}
    return client.post(url(name, survey), (values or {}) | renamed, headers=HTMX)


def save(client, survey, values, **changes):
    return post(client, "outline-editor", survey, values, **changes)


def new_question(client, survey, preset="single", **changes):
    values = open_editor(client, survey, new="question", preset=preset)
    return save(client, survey, values, **{"text": "Which?"} | changes)


def names(survey):
    return [question.name for question in survey.questions.all()]


def add_example(survey, type, **fields):
    example = EXAMPLES[type]
    question = add_question(survey, type, **fields | example.design)
    key = example.key and question.kind.key_from_json(question, example.key)
    return questions.edit(question, None, key=key, confirmed=True).question
