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
    limits.check_bytes(len(data), limits.QUESTION_FILE_BYTES)
    if data.startswith((archive.SIGNATURE, OLD_EXCEL_SIGNATURE)):
        return Found(read_sheet(data))
    text = [_indented(line) for line in lines(decode(data, encoding)[0])]
    answers = sum(bool(ANSWER.fullmatch(line.lstrip())) for line in text)
    braces = sum("}" in line for line in text)
    if any(map(SHEET_HEADER.search, text[:10])) or not (answers or braces):
        return Found(read_sheet(data, encoding))
    # An Aiken question about code may hold braces, but a GIFT file has no ANSWER lines.
    return parse_aiken(text) if answers and not _is_gift(text, answers) else parse_gift(text)


def _indented(line: str) -> str:
    """Tidy, but for its indentation."""
    return line[: len(line) - len(line.lstrip(" \t"))] + words if (words := tidy(line)) else ""


def _is_gift(text: list[str], answers: int) -> bool:
    return sum(bool(re.search(r"\{\s*(?:[=~#]|[TF]\w*\}|$)", line)) for line in text) > 3 * answers
