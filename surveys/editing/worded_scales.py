"""The usual scales whose points are words, by which an imported column is known to be one."""

from collections.abc import Iterable

from common.text import folded
from surveys.types.missing import sounds_missing

SCALES = [
    scale.split("|")
    for scale in (
        "very poor|poor|fair|average|satisfactory|good|very good|excellent|outstanding",
        "strongly disagree|disagree|somewhat disagree|slightly disagree|neutral|undecided"
        "|neither agree nor disagree|slightly agree|somewhat agree|agree|strongly agree",
        "very dissatisfied|dissatisfied|neutral|satisfied|very satisfied",
        "never|rarely|seldom|occasionally|sometimes|often|usually|very often|always",
        "none|very low|low|mild|medium|moderate|high|severe|very high",
        "fail|borderline|pass|merit|distinction",
        "true|false",
        "yes|no",
    )
]


def scale_with(labels: Iterable[str]) -> list[str] | None:
    """The points, in order, of a scale that has all of these labels."""
    words = set(map(folded, labels))
    return next((scale for scale in SCALES if words.issubset(scale)), None)


def is_worded_scale(labels: Iterable[str]) -> bool:
    """Three points or more. Beside just “Yes” and “No”, “Don’t know” is a third answer."""
    points = [label for label in labels if not sounds_missing(label)]
    return len(points) > 2 and scale_with(points) is not None
