"""Reading several labels out of one cell, where a label may itself hold a separator."""

import re
from collections.abc import Callable, Iterable

SEPARATOR = re.compile(r"([,;|\n])")


def split_labels(cell: str, labels: Iterable[str], is_known: Callable[[str], object]) -> list[str]:
    """The cell's parts, of which "Yes, always, Never" may have two.

    If there is no way to cut it into known parts, the last one returned is the first unknown.
    """
    pieces = SEPARATOR.split(cell)
    longest = max((len(SEPARATOR.split(label)) for label in labels), default=1)
    # For each piece that known parts lead up to, where the last of them starts. The earliest
    # start wins, and so the longest label.
    came_from = {0: 0}
    for start in range(0, len(pieces), 2):
        ends = range(start + 1, min(start + longest, len(pieces)) + 1, 2)
        for end in ends if start in came_from else ():
            if not (part := "".join(pieces[start:end]).strip()) or is_known(part):
                came_from.setdefault(end + 1, start)
    reached = max(came_from)
    parts = pieces[reached : reached + 1]
    while reached:
        parts.append("".join(pieces[came_from[reached] : reached - 1]))
        reached = came_from[reached]
    return [part.strip() for part in reversed(parts) if part.strip()]
