"""Cells that hold several labels, where a label may itself hold a separator."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import pairwise

# Joins labels that have already been told apart. No typed cell holds it.
BETWEEN = "\x1f"
SEPARATOR = re.compile(r"([,;|\n])")
LETTERS = re.compile(r"A?B?C?D?E?F?G?H?")
# What a comma does not cut: brackets, and the thousands of a number.
UNCUT = r"\([^()]*\)|\[[^\[\]]*\]|(?<![\d,])[1-9]\d?(?:,\d{3})+(?!\d)|\d,000(?!\d)"
PIECE = re.compile(rf"(?:{UNCUT}|[^,])+")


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


def letters_in(cell: str) -> str:
    """AC for "AC", "a, c", "C|A" and "A C"; empty if the cell holds anything but such letters."""
    parts = re.split(r"[,;| ]+", cell.upper()) if len(cell) < 30 else []
    letters = "".join(sorted(parts))
    return letters if LETTERS.fullmatch(letters) else ""


def selections(cells: Collection[str]) -> list[list[str]]:
    """Each cell's selections, split on the one separator that the column seems to use."""
    if all(map(letters_in, cells)):
        return [list(letters_in(cell)) for cell in cells]
    separator = next((s for s in (BETWEEN, "|", ";") if any(s in cell for cell in cells)), ",")
    split = [pieces(cell, separator) for cell in cells]
    if separator == ",":
        split = rejoin(split, ",", lambda _first, second: len(second) > 1 and not second.isdigit())
    return [[piece.strip() for piece in each] for each in split]


def pieces(cell: str, separator: str) -> list[str]:
    found = PIECE.findall(cell) if separator == "," and "," in cell else cell.split(separator)
    return [piece for piece in found if piece.strip()]


def rejoin(
    split: list[list[str]], separator: str, may_join: Callable[[str, str], bool]
) -> list[list[str]]:
    """Pieces that never occur apart are one option, such as "Yes, always"."""
    after, before = defaultdict(set), defaultdict(set)
    for each in split:
        for left, right in pairwise(["", *map(str.strip, each), ""]):
            after[left].add(right)
            before[right].add(left)
    rejoined = []
    for each in split:
        options = each[:1]
        for left, right in pairwise(each):
            first, second = left.strip(), right.strip()
            if len(after[first]) == len(before[second]) == 1 and may_join(first, second):
                options[-1] += separator + right
            else:
                options.append(right)
        rejoined.append(options)
    return rejoined


def recombine(split: list[list[str]]) -> bool:
    """Whether any option is in two different selections."""
    uses = Counter(option for options in set(map(frozenset, split)) for option in options)
    return max(uses.values(), default=0) > 1


def look_like_selections(cells: Collection[str]) -> bool:
    """Whether the cells combine a few options, most of which occur in several combinations."""
    split = selections(cells)
    uses = Counter(option for options in split for option in set(options))
    combined = {option for options in split if len(options) > 1 for option in options}
    if not combined or len(uses) > 30:
        return False
    if all(len(option) == 1 for option in uses):
        return len(split) > 1 or len(combined) > 2
    if any(re.search(r"[;|]\S", cell) for cell in cells):  # No sentence is punctuated so.
        return recombine(split)
    return 3 * sum(uses[option] > 1 for option in combined) >= 2 * len(combined)
