"""GIFT, Moodle's text format: questions between blank lines, their answers in braces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from common.markup import plain_text
from imports.questions import markdown
from imports.questions.found import Found, Remark, UnsupportedError
from surveys.editing.questions import TOPIC_LIMIT
from surveys.types.long_text import LongText
from surveys.types.matching import Matching
from surveys.types.multiple import MultipleChoice
from surveys.types.number import Number
from surveys.types.reading.draft import Draft
from surveys.types.reading.parts import key_of
from surveys.types.single import SingleChoice
from surveys.types.text import ShortText
from tabular.errors import shorten
from tabular.numbers import number_or_none, plain

# While an item is taken apart, its escaped characters stand in as Unicode noncharacters.
STAND_INS = {character: chr(0xFDD0 + index) for index, character in enumerate("\\:#={}~")}
HIDE = {**STAND_INS, "n": "\n"}
REVEAL = str.maketrans({stand_in: character for character, stand_in in STAND_INS.items()})
ESCAPE = re.compile(r"\\([\\:#={}~n])")
NAME = re.compile(r"::(.*?)::", re.S)
BODY = re.compile(r"([^{}]*)\{([^{}]*)\}([^{}]*)")
MARKUP = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
CHOICE = re.compile(r"([=~])\s*(?:%(-?\d+(?:\.\d+)?)%)?([^=~]*)")
TAG = re.compile(r"\[tag:((?:\\\]|[^][])+)\]")
# The folders that Moodle makes by itself.
NO_TOPIC = re.compile(r"\$\w+\$|top|Default( for .*)?")
OUTER_WILDCARDS = re.compile(r"^\*+|(?<![\\*])\*+$")
TRUTH = {"T": "True", "TRUE": "True", "F": "False", "FALSE": "False"}


@dataclass(frozen=True)
class Choice:
    sign: str
    percent: float
    text: str


@dataclass(frozen=True)
class Item:
    line: int
    text: str
    topics: list[str]


def parse_gift(lines: list[str]) -> Found:
    found = Found()
    for item in _items(lines):
        try:
            draft, losses = _question(ESCAPE.sub(lambda match: HIDE[match[1]], item.text))
        except UnsupportedError as reason:
            found.leave_out(item.line, item.text, reason)
        else:
            draft.topics = item.topics
            found.add(item.line, draft)
            found.changed += [Remark(item.line, shorten(plain_text(draft.text)), x) for x in losses]
    return found


def _items(lines: list[str]) -> Iterator[Item]:
    """The category above a question, and the tags in its comments, become its topics."""
    text, category, tags = list[str](), list[str](), list[str]()
    start = 0
    for number, line in enumerate([*lines, ""], 1):
        if line.lstrip().startswith("//"):
            tags += [tag.replace("\\]", "]").strip() for tag in TAG.findall(line)]
        elif line.lstrip().startswith("$CATEGORY:"):
            path = re.split(r"(?<!/)/(?!/)", line.partition(":")[2].strip(" /"))
            category = [] if NO_TOPIC.fullmatch(path[-1]) else [path[-1].replace("//", "/").strip()]
        elif line:
            start = start if text else number
            text.append(line)
        elif text:
            topics = dict.fromkeys(topic[:TOPIC_LIMIT] for topic in category + tags if topic)
            yield Item(start, "\n".join(text).strip(), list(topics))
            text, tags = [], []


def _question(item: str) -> tuple[Draft, list[str]]:
    name = NAME.match(item)
    body = BODY.fullmatch(item, name.end() if name else 0)
    if body is None:
        if "{" not in item:
            raise UnsupportedError(_("It is a description, with no answers in braces."))
        raise UnsupportedError(_("It needs exactly one pair of braces round its answers."))
    before, answers, after = body.groups()
    markup = _marked(before, "moodle")[1]
    stem = f"{before}_____{after}" if after.strip() else before
    answers, _mark, explanation = answers.strip().partition("####")
    draft = Draft(_words(name[1], "plain") if name else "", _markdown(stem, markup))
    draft.text = draft.text or draft.name
    draft.explanation = _markdown(explanation, markup)
    if not draft.text:
        raise UnsupportedError(_("It has no question text."))
    losses = _read_answers(draft, answers.strip(), markup)
    if "#" in answers[1:]:
        losses.append(_("Feedback on single answers is not kept."))
    if markup != "plain" and re.search(r"<(img|audio|video|iframe|svg|math)\b", item):
        losses.append(_("Its image, or other embedded content, is not kept."))
    return draft, losses


def _read_answers(draft: Draft, answers: str, markup: str) -> list[str]:
    """Fill in the type, options and key. Returns what could not be kept."""
    if not answers:
        draft.type, draft.points = LongText.key, 1
        return []
    if truth := TRUTH.get(answers.partition("#")[0].strip().upper()):
        draft.type, draft.options, draft.answer = SingleChoice.key, ["True", "False"], [truth]
        return []
    choices = _choices(answers.removeprefix("#").strip())
    right = [choice for choice in choices if choice.percent >= 100]
    partly = [choice for choice in choices if 0 < choice.percent < 100]
    if not right and not partly:
        raise UnsupportedError(_("None of its answers is marked as right."))
    if answers.startswith("#"):
        _read_number(draft, [_words(choice.text, markup) for choice in right])
        return [_("Only its first right answer is kept.")] if len(right + partly) > 1 else []
    if all(choice.sign == "=" for choice in choices):
        if all("->" in choice.text for choice in choices):
            return _read_pairs(draft, [choice.text for choice in choices], markup)
        losses = _read_spellings(draft, [_words(c.text, markup) for c in right or partly])
    else:
        draft.options = [_markdown(choice.text, markup) for choice in choices]
        if len(set(filter(None, draft.options))) < max(len(choices), 2):
            raise UnsupportedError(_("It needs two or more options, all different."))
        draft.type, draft.partial_credit = (
            SingleChoice.key if right else MultipleChoice.key,
            not right,
        )
        draft.answer = [_markdown(choice.text, markup) for choice in right or partly]
        losses = _read_costs(draft, [abs(c.percent) for c in choices if c.percent <= 0])
    if right and partly:
        losses.append(_("Answers that earned part of the credit now earn none."))
    elif len({choice.percent for choice in partly}) > 1:
        losses.append(_("Its right options now count equally."))
    return losses


def _read_pairs(draft: Draft, pairs: list[str], markup: str) -> list[str]:
    """Each is "prompt -> option". An option with no prompt is a distractor."""
    sides = [[_markdown(side, markup) for side in pair.split("->", 1)] for pair in pairs]
    accepted = {prompt: [option] for prompt, option in sides if prompt}
    if not all(option for _prompt, option in sides):
        raise UnsupportedError(_("One of its items has nothing to match."))
    if not accepted or len(accepted) < sum(bool(prompt) for prompt, _option in sides):
        raise UnsupportedError(_("It needs items to match, all different."))
    draft.type, draft.parts, draft.answer = Matching.key, list(accepted), key_of(accepted)
    # Sorted, since the file's order would give the key away.
    draft.options = sorted(dict.fromkeys(option for _prompt, option in sides), key=str.casefold)
    return []


def _read_spellings(draft: Draft, patterns: list[str]) -> list[str]:
    r"""In GIFT, * stands for any text and \* for an asterisk."""
    draft.type = ShortText.key
    spellings = (OUTER_WILDCARDS.sub("", pattern).replace(r"\*", "*") for pattern in patterns)
    draft.answer = [spelling for spelling in spellings if spelling.strip()]
    if not draft.answer:
        raise UnsupportedError(_("It accepts any answer at all, so it has no key to import."))
    if not any(re.search(r"(?<!\\)\*", pattern) for pattern in patterns):
        return []
    message = _("The wildcard * is not kept, so only this is accepted: %(spellings)s.")
    return [message % {"spellings": shorten(" | ".join(draft.answer))}]


def _read_costs(draft: Draft, costs: list[float]) -> list[str]:
    """`costs` are the percentages that its wrong options take away."""
    if draft.type == MultipleChoice.key:
        if all(abs(cost - 100 / len(costs)) < 0.1 for cost in costs):
            return []
        message = _("Each wrong tick now takes away %(share)s%% of the points, down to 0.")
        return [message % {"share": plain(round(100 / len(costs), 1))}]
    draft.penalty = min(costs, default=0) / 100
    if len(set(costs)) < 2:
        return []
    message = _(
        "Its wrong options had different penalties. All now have the smallest, %(share)s%%."
    )
    return [message % {"share": plain(min(costs))}]


def _choices(answers: str) -> list[Choice]:
    marked = answers if answers.startswith(("=", "~")) else f"={answers}"
    return [
        Choice(sign, float(percent or (100 if sign == "=" else 0)), text)
        for sign, percent, rest in CHOICE.findall(marked)
        if (text := rest.partition("#")[0].strip())
    ]


def _read_number(draft: Draft, right: list[str]) -> None:
    """The key is "value", "value:tolerance" or "low..high"."""
    text = right[0] if right else ""
    parts = [number_or_none(part.strip()) for part in re.split(r"\.\.|:", text, maxsplit=1)]
    if None in parts:
        raise UnsupportedError(_("Its answer is not a number."))
    # In decimals, so that the ends of 0.1..0.3 stay exactly inside the range.
    value, spread, *_rest = [Decimal(str(part)) for part in (*parts, 0)]
    if ".." in text:
        value, spread = (value + spread) / 2, (spread - value) / 2
    draft.type, draft.answer, draft.tolerance = Number.key, [plain(value)], abs(float(spread))


def _marked(text: str, markup: str) -> tuple[str, str]:
    """A text and its format, which is the question's unless the text names its own."""
    if own := MARKUP.match(text):
        text, markup = text[own.end() :], own[1]
    return text.translate(REVEAL).strip(), markup


def _markdown(text: str, markup: str) -> str:
    text, markup = _marked(text, markup)
    match markup:
        case "html":
            return markdown.from_html(text)
        case "plain":
            return markdown.from_plain(text)
        case "moodle" if markdown.SIGNS_OF_HTML.search(text) and "`" not in text:
            return markdown.from_html(re.sub(r"(?<!>)\n", "<br>", text))
        case "moodle":
            return markdown.from_typed(text)
    return text


def _words(text: str, markup: str) -> str:
    """For what is compared with a typed answer, and never shown as Markdown."""
    text, markup = _marked(text, markup)
    is_html = markup == "html" and markdown.SIGNS_OF_HTML.search(text)
    return markdown.words_of_html(text) if is_html else text
