"""A respondent whose browser runs no script."""

import json
import re
from html import unescape
from html.parser import HTMLParser

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from grading.cohort import Cohort
from surveys.editing.context import editing
from surveys.editing.questions import next_position
from surveys.models import Question, Section
from surveys.types.aliases import alias, is_alias
from tests.factories import change


def _option_id(name, value):
    return next((n for n in range(1, 1100) if alias(int(name[1:]), n) == value), value)


def aliased(sent):
    """Tests name options by their ids, and a form posts their aliases."""

    def posted(question, value):
        if isinstance(value, list):
            return [posted(question, each) for each in value]
        is_id = str(value) in {str(option.id) for option in question.all_options}
        return str(alias(question.pk, int(value))) if is_id else value

    ids = [n[1:] for n in sent if re.fullmatch("q[0-9]{1,9}", n) and not is_alias(str(sent[n]))]
    questions = {f"q{each.pk}": each for each in Question.with_removed.filter(pk__in=ids)}
    return sent | {name: posted(question, sent[name]) for name, question in questions.items()}


class Fields(HTMLParser):
    """What a browser would send for a page, and every option in the order shown, by its id."""

    def __init__(self, html):
        super().__init__()
        self.values, self.options, self.questions, self.textarea = {}, {}, [], None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, value = attrs.get("name"), attrs.get("value") or ""
        if "data-question" in attrs:
            self.questions.append(int(attrs["id"][1:]))
        if tag == "textarea":
            self.textarea = name
        elif tag == "select":
            self.menu = name
        elif tag == "option" and "selected" in attrs:
            self.values[self.menu] = [value]
        elif tag == "input" and attrs.get("type") in ("radio", "checkbox"):
            value = value and str(_option_id(name, int(value)))
            self.options.setdefault(name, []).extend([int(value)] if value else [])
            if "checked" in attrs:
                self.values.setdefault(name, []).append(value)
        elif tag == "input" and name:
            self.values.setdefault(name, []).append(value)

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] = [data.removeprefix("\n").replace("\n", "\r\n")]
            self.textarea = None


class Respondent:
    def __init__(self, holder, client=None):
        """`holder` is the survey, or the person whose link this is."""
        self.holder = holder
        self.link = reverse("take", args=[holder.token])
        self.client = client or Client()
        self.shift = 0
        self.open()

    def open(self, query=""):
        """As somebody who has been here before, and says so if asked."""
        if (carry_on := "Yes, continue my answers") in self.arrive(query).text:
            self.follow(carry_on)
        return self

    def arrive(self, query=""):
        return self.go_to(self.link + query)

    def follow(self, words):
        return self.go_to(unescape(re.search(f'href="([^"]+)">{words}<', self.text)[1]))

    def go_to(self, address):
        return self._land(self.client.get(address, follow=True))

    def second_tab(self):
        return Respondent(self.holder, self.client)

    def press(self, button, answers=None, **fields):
        self.sent = self.fields.values | _named(answers or {}) | fields | {"go": button}
        return self.resend()

    def resend(self):
        return self._land(self.client.post(self.link, aliased(self.sent), follow=True))

    def autosave(self, answers, stamp=None):
        """As the page's script does it."""
        values = _named(answers)
        stamp = stamp or self.clock
        changed = json.dumps(dict.fromkeys(values, stamp))
        sent = values | {"receipt": self.receipt, "changed": changed}
        return self.client.post(f"{self.link}save/", aliased(sent))

    @property
    def clock(self):
        """The server's, as the last form gave it, and running on since."""
        return self.shift + _milliseconds()

    @property
    def receipt(self):
        return self.fields.values["receipt"][0]

    @property
    def address(self):
        """What the script puts in the address bar."""
        return unescape(re.search('data-address="([^"]*)"', self.text)[1])

    def _land(self, page):
        self.page, self.text, self.fields = page, page.text, Fields(page.text)
        if clock := re.search(r'data-clock="(\d+)"', self.text):
            self.shift = int(clock[1]) - _milliseconds()
        return self


def _milliseconds():
    return int(timezone.now().timestamp() * 1000)


def _named(answers):
    return {key if isinstance(key, str) else f"q{key.pk}": value for key, value in answers.items()}


def add_section(survey, **fields):
    with editing(survey, None):
        return Section.objects.create(survey=survey, position=next_position(survey), **fields)


def configure(survey, **settings):
    survey.refresh_from_db()
    change(survey, **settings)


def stored(survey):
    return list(survey.responses.values_list("answers", flat=True))


def analysed(survey):
    """The answer table, as any statistic reads it."""
    return Cohort.load(survey, list(survey.questions.all())).table
