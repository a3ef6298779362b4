"""A condition as a form states it: to the page's script, and in words where no script runs."""

from dataclasses import dataclass

import orjson
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from common.direction import isolated
from common.markup import plain_text
from surveys.conditions import Clause, Flow, Row, in_words, rewritten
from surveys.models import Question
from surveys.types.aliases import alias
from surveys.types.form import field_name


@dataclass(frozen=True)
class Showing:
    # Includes the condition of its section, and names fields and their values.
    for_script: str
    # Its own condition only, since its section's stands under the heading.
    words: str


def showing(flow: Flow, row: Row) -> Showing | None:
    """The endings above it are left out: the script finds those on the page."""
    if not (rule := flow.rules.get(row)) or not rule.show_if:
        return None

    def as_fields(clause: Clause) -> Clause:
        source = flow.sources[clause["question"]]
        values = sorted(str(alias(source.pk, option)) for option in clause["options"])
        return {"name": field_name(source), "values": values}

    words = in_words(flow.own[row], flow.sources, _chose) if row in flow.own else ""
    return Showing(orjson.dumps(rewritten(rule.show_if, as_fields)).decode(), words)


def _chose(source: Question, answers: str) -> str:
    title = Truncator(plain_text(source.title)).chars(80)
    named = {"answer": isolated(answers), "question": isolated(title)}
    return _("“%(answer)s” for “%(question)s”") % named
