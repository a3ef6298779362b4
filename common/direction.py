"""Right-to-left text among left-to-right text."""

import re

# The blocks that Unicode sets aside for Hebrew, Arabic and the other right-to-left scripts.
RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)


def isolated(text: str) -> str:
    """Wrap right-to-left text so that it cannot reorder the numbers beside it in a sentence.

    It does for plain text what `<bdi>` does in a page, and leaves other text as it is.
    """
    if RIGHT_TO_LEFT.search(text):
        return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
    return text
