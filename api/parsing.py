import math
from collections.abc import Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

from common.text import NUL_OR_SURROGATE

DEEPEST = 20
TOO_DEEP = f"The body is nested more than {DEEPEST} deep."


class StorableJSONParser(JSONParser):
    """Refuses valid JSON that could be neither stored nor quoted back in an error."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            body = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise ParseError(TOO_DEEP) from None
        _check(body, DEEPEST)
        return body


def _check(value: object, depth_left: int) -> None:
    if isinstance(value, str) and NUL_OR_SURROGATE.search(value):
        raise ParseError("The body holds a null or broken character, which cannot be stored.")
    if isinstance(value, float) and not math.isfinite(value):
        raise ParseError("The body holds a number that is too large.")
    if isinstance(value, dict | list):
        if not depth_left:
            raise ParseError(TOO_DEEP)
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(part, depth_left - 1)
