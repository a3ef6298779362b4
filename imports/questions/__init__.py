"""Question files: a question sheet, Aiken or GIFT."""

import re

from imports.questions.aiken import ANSWER, parse_aiken
from imports.questions.found import Found
from imports.questions.gift import parse_gift
from imports.questions.sheet import read_sheet
from tabular import OLD_EXCEL_SIGNATURE, archive, limits
from tabular.column import tidy
from tabular.text import decode, lines

SHEET_HEADER = re.compile(r'(?:^|[,;\t])[ "]*question[ "]*(?:$|[,;\t])', re.I)


def read_questions(data: bytes, encoding: str = "") -> Found:
    """The questions in a file, whose content says which format it is in."""
    if is_sheet(data, encoding):
        return Found(read_sheet(data, encoding))
    text = _lines(data, encoding)
    answers = _answer_lines(text)
    # An Aiken question about code may hold braces, but a GIFT file has no ANSWER lines.
    return parse_aiken(text) if answers and not _is_gift(text, answers) else parse_gift(text)


def is_sheet(data: bytes, encoding: str = "") -> bool:
    limits.check_bytes(len(data), limits.QUESTION_FILE_BYTES)
    if data.startswith((archive.SIGNATURE, OLD_EXCEL_SIGNATURE)):
        return True
    text = _lines(data, encoding)
    has_marks = _answer_lines(text) or any("}" in line for line in text)
    return any(map(SHEET_HEADER.search, text[:10])) or not has_marks


def _lines(data: bytes, encoding: str) -> list[str]:
    return [_indented(line) for line in lines(decode(data, encoding)[0])]


def _answer_lines(text: list[str]) -> int:
    return sum(bool(ANSWER.fullmatch(line.lstrip())) for line in text)


def _indented(line: str) -> str:
    """Tidy, but for its indentation."""
    return line[: len(line) - len(line.lstrip(" \t"))] + words if (words := tidy(line)) else ""


def _is_gift(text: list[str], answers: int) -> bool:
    return sum(bool(re.search(r"\{\s*(?:[=~#]|[TF]\w*\}|$)", line)) for line in text) > 3 * answers
