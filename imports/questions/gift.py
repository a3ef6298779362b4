"""GIFT, Moodle's text format: questions between blank lines, their answers in braces."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import nh3
from django.utils.translation import gettext as _

from imports.draft import Draft, Kind
from imports.questions.found import Found, Remark, UnsupportedError
from surveys.numbers import plain
from tabular.errors import shorten
from tabular.numbers import number_or_none

# While an item is taken apart, its escaped characters stand in as Unicode noncharacters.
STAND_INS = {character: chr(0xFDD0 + index) for index, character in enumerate("\\:#={}~")}
HIDE = {**STAND_INS, "n": "\n"}
REVEAL = str.maketrans({stand_in: character for character, stand_in in STAND_INS.items()})
ESCAPE = re.compile(r"\\([\\:#={}~n])")
NAME = re.compile(r"::(.*?)::", re.S)
BODY = re.compile(r"([^{}]*)\{([^{}]*)\}([^{}]*)")
MARKUP = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
CHOICE = re.compile(r"([=~])\s*(?:%(-?\d+(?:\.\d+)?)%)?([^=~]*)")
TRUTH = {"T": "True", "TRUE": "True", "F": "False", "FALSE": "False"}


@dataclass(frozen=True)
class Choice:
    sign: str
    percent: float
    text: str


def parse_gift(lines: list[str]) -> Found:
    found = Found()
    for line, item in _items(lines):
        try:
            draft, losses = _question(ESCAPE.sub(lambda match: HIDE[match[1]], item))
        except UnsupportedError as reason:
            found.leave_out(line, item, reason)
        else:
            found.add(line, draft)
            found.changed += [Remark(line, shorten(draft.text), loss) for loss in losses]
    return found


def _items(lines: list[str]) -> Iterator[tuple[int, str]]:
    item: list[str] = []
    start = 0
    for number, line in enumerate([*lines, ""], 1):
        if line.startswith(("//", "$CATEGORY:")):
            continue
        if line:
            start = start if item else number
            item.append(line)
        elif item:
            yield start, "\n".join(item)
            item = []


def _question(item: str) -> tuple[Draft, list[str]]:
    name = NAME.match(item)
    body = BODY.fullmatch(item, name.end() if name else 0)
    if body is None:
        if "{" not in item:
            raise UnsupportedError(_("It is a description, with no answers in braces."))
        raise UnsupportedError(_("It needs exactly one pair of braces round its answers."))
    before, answers, after = body.groups()
    markup = MARKUP.match(before)
    is_html = markup is not None and markup[1] == "html"
    stem = f"{before}_____{after}" if after.strip() else before
    answers, _mark, explanation = answers.strip().partition("####")
    draft = Draft(_plain(name[1]) if name else "", _plain(stem, is_html))
    draft.text = draft.text or draft.name
    draft.explanation = _plain(explanation, is_html)
    if not draft.text:
        raise UnsupportedError(_("It has no question text."))
    losses = _read_answers(draft, answers.strip(), is_html)
    if "#" in answers[1:]:
        losses.append(_("Feedback on single answers is not kept."))
    if is_html and "<img" in item:
        losses.append(_("Its image is not kept."))
    return draft, losses


def _read_answers(draft: Draft, answers: str, is_html: bool) -> list[str]:
    """Fill in the type, options and key. Returns what could not be kept."""
    if not answers:
        draft.kind, draft.points = Kind.ESSAY, 1
        return []
    if truth := TRUTH.get(answers.partition("#")[0].strip().upper()):
        draft.kind, draft.options, draft.answer = Kind.SINGLE, ["True", "False"], [truth]
        return []
    choices = _choices(answers.removeprefix("#").strip(), is_html)
    right = [choice.text for choice in choices if choice.percent >= 100]
    partly = [choice.text for choice in choices if 0 < choice.percent < 100]
    if not right and not partly:
        raise UnsupportedError(_("None of its answers is marked as right."))
    if answers.startswith("#"):
        _read_number(draft, right)
        return [_("Only its first right answer is kept.")] if len(right + partly) > 1 else []
    if all(choice.sign == "=" for choice in choices):
        if all("->" in choice.text for choice in choices):
            raise UnsupportedError(_("Matching questions are not supported."))
        draft.kind, draft.answer = Kind.TEXT, right or partly
    else:
        draft.options = [choice.text for choice in choices]
        if len(set(draft.options)) < max(len(choices), 2):
            raise UnsupportedError(_("It needs two or more options, all different."))
        draft.kind, draft.answer = (Kind.SINGLE, right) if right else (Kind.MULTIPLE, partly)
        draft.partial_credit = not right
    if right and partly:
        return [_("Answers that earned part of the credit now earn none.")]
    if len({choice.percent for choice in choices if choice.percent > 0}) > 1:
        return [_("Its right options now count equally.")]
    return []


def _choices(answers: str, is_html: bool) -> list[Choice]:
    marked = answers if answers.startswith(("=", "~")) else f"={answers}"
    return [
        Choice(sign, float(percent or (100 if sign == "=" else 0)), text)
        for sign, percent, rest in CHOICE.findall(marked)
        if (text := _plain(rest.partition("#")[0], is_html))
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
    draft.kind, draft.answer, draft.tolerance = Kind.NUMBER, [plain(value)], abs(float(spread))


def _plain(text: str, is_html: bool = False) -> str:
    if markup := MARKUP.match(text):
        text, is_html = text[markup.end() :], markup[1] == "html"
    text = text.translate(REVEAL)
    if is_html:
        text = html.unescape(nh3.clean(re.sub(r"</p>|<br\s?/?>", "\n", text), tags=set()))
    return text.strip()
