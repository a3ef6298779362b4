"""The usual scales whose points are words, by which an imported column is known to be one."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from common.text import folded
from surveys.types.missing import sounds_missing

# Words that have an order, though no one scale has them all.
LADDERS = (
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
OPPOSITES = (
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("difficult", "easy"),
)
# The steps on one side of a two-sided scale, from its end inwards.
STEPS = (
    "{}",
    *(
        f"{end} {{}}|{inner}"
        for end in ("strongly", "very", "extremely", "completely", "totally", "definitely")
        for inner in (
            *("{}", "somewhat {}", "mostly {}", "fairly {}", "tend to {}"),
            *("{}|somewhat {}", "{}|slightly {}", "moderately {}|slightly {}"),
        )
    ),
    "{} strongly|{} a little",
    "{} strongly|{}",
)
MIDDLES = ("neutral", "neither {1} nor {0}", "neither {0} nor {1}", "neither {1} or {0}")
UNDECIDED = ("undecided", "neither", "not sure", "unsure", "no opinion", "neutral; no opinion")
QUALITIES = ("important", "useful", "helpful", "confident", "satisfied", "likely", "effective")
ONE_SIDED = (
    "never|sometimes|always",
    "never|sometimes|often",
    "never|rarely|sometimes|often",
    "never|sometimes|often|always",
    "never|sometimes|usually|always",
    *(
        f"{bottom}|{rare}|{some}|{often}|{top}"
        for bottom, top in (
            ("never", "always"),
            ("never", "very often"),
            ("almost never", "almost always"),
            ("never", "almost always"),
            ("never", "all the time"),
        )
        for rare in ("rarely", "seldom")
        for some in ("sometimes", "occasionally")
        for often in ("often", "usually", "frequently", "most of the time")
    ),
    "never|rarely|sometimes|very often|always",
    "never|almost never|sometimes|fairly often|very often",
    "never|rarely|sometimes|often|very often|always",
    "never|very rarely|rarely|occasionally|frequently|very frequently",
    "never|sometimes|about half the time|most of the time|always",
    "never|rarely|monthly|weekly|daily",
    "not at all|several days|more than half the days|nearly every day",
    "not at all|slightly|moderately|very|extremely",
    "not at all|a little|moderately|quite a bit|extremely",
    "none at all|a little|a moderate amount|a lot|a great deal",
    "poor|fair|good|excellent",
    "poor|fair|good|very good|excellent",
    "very poor|poor|fair|good|excellent",
    *(f"very poor|poor|{middle}|good|very good" for middle in ("fair", "average", "acceptable")),
    "very poor|poor|average|good|excellent",
    "terrible|poor|average|good|excellent",
    *(
        f"{bottom}|slightly {{0}}|{middle} {{0}}|very {{0}}|extremely {{0}}".format(quality)
        for quality in QUALITIES
        for bottom in ("not at all {0}", "not {0} at all", "not {0}")
        for middle in ("moderately", "somewhat")
    ),
)


def _two_sided() -> Iterator[list[str]]:
    for low, high in OPPOSITES:
        for steps in (each.split("|") for each in STEPS):
            below, above = [s.format(low) for s in steps], [s.format(high) for s in steps[::-1]]
            if len(steps) > 1:
                yield [*below, *above]
            for middle in (*MIDDLES, *UNDECIDED):
                yield [*below, middle.format(low, high), *above]


# Whole scales as questionnaires offer them, the shortest first.
USUAL = sorted([*_two_sided(), *(scale.split("|") for scale in ONE_SIDED)], key=len)
LADDER_POINTS = [ladder.split("|") for ladder in LADDERS]
WORDS = {word for scale in USUAL for word in scale}


def scale_with(labels: Iterable[str]) -> list[str] | None:
    """The points, in order, of a scale that has all of these labels."""
    words = frozenset(map(folded, labels))
    return next(filter(words.issubset, LADDER_POINTS), None) or usual_scale_with(words)


def usual_scale_with(labels: Iterable[str]) -> list[str] | None:
    """The shortest whole scale that has all of these labels, with the points that they lack."""
    words = frozenset(map(folded, labels))
    return _shortest_with(words) if words <= WORDS else None


@lru_cache(maxsize=1000)
def _shortest_with(words: frozenset[str]) -> list[str] | None:
    return next(filter(words.issubset, USUAL), None)


def is_worded_scale(labels: Iterable[str]) -> bool:
    """Three points or more. Beside just “Yes” and “No”, “Don’t know” is a third answer."""
    points = [label for label in labels if not sounds_missing(label)]
    return len(points) > 2 and scale_with(points) is not None
