"""Colours for answers that have an order: two hues that deepen away from a grey middle."""

from collections.abc import Sequence

import numpy as np

from surveys.models import Option

DEEPEST = 5


def ordered_tones(count: int) -> list[str]:
    """A tone for each of `count` answers, from the lowest to the highest."""
    side = count // 2
    palest = {1: DEEPEST - 1, 2: 2}.get(side, 1)
    depths = np.linspace(palest, DEEPEST, side).round().astype(int).tolist()
    low, high = ([f"{hue}-{depth}" for depth in depths] for hue in ("low", "high"))
    return [*reversed(low), *["middle"] * (count % 2), *high]


def rating_tones(options: Sequence[Option]) -> list[str]:
    """A tone for each option, by its code. A missing option has no place in the order."""
    points = sorted((option for option in options if not option.missing), key=lambda o: o.code)
    tones = dict(zip(points, ordered_tones(len(points)), strict=True))
    return [tones.get(option, "muted") for option in options]
