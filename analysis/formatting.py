"""Figures as people read them, for sentences, charts and (through `figures`) templates."""

import math
import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache

from common.undefined import Undefined

DASH = "—"
MINUS = "−"
P_THRESHOLDS = (0.01, 0.05)

Shown = float | Decimal | Undefined | None
Thresholds = Iterable[float | Decimal]

# Precise enough to round the largest float, which the default context refuses.
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def fixed(value: Shown, places: int = 2, thresholds: Thresholds = ()) -> str:
    """Exactly `places` decimals, on the same side of every threshold as the value itself.

    A threshold is reached at `value >= threshold`, so 0.6996 beside 0.7 shows as 0.699.
    """
    return _scaled(value, 0, places, thresholds)


def number(value: Shown, places: int = 2, thresholds: Thresholds = ()) -> str:
    """At most `places` decimals, for counts and points: 1,250 and 9.8."""
    if type(value) is int and value >= 0 and not thresholds:  # Most are counts.
        return f"{value:,}"
    text = fixed(value, places, thresholds)
    return text.rstrip("0").rstrip(".") if "." in text else text


def signed(value: Shown, places: int = 2) -> str:
    """A difference, with a plus sign when it is above zero."""
    text = fixed(value, places)
    return f"+{text}" if text[0].isdigit() and text.strip("0.") else text


def percent(share: Shown, places: int = 0, thresholds: Thresholds = ()) -> str:
    """A share of 1 as a percentage. Thresholds are shares too; only a whole shows as 100%."""
    text = _scaled(share, 2, places, (*thresholds, 1))
    return text if text == DASH else f"{text}%"


def p_value(value: Shown) -> str:
    """Three decimals, or "< 0.001"."""
    exact = _exact(value)
    if exact is not None and exact < Decimal("0.001"):
        return "< 0.001"
    return fixed(value, 3, P_THRESHOLDS)


def p_clause(value: Shown) -> str:
    """For a sentence: "p = 0.032" or "p < 0.001"."""
    text = p_value(value)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def bounded(shown: str) -> str:
    """APA style drops the leading zero of a figure that cannot exceed 1: "p = .03", "−.25"."""
    return re.sub(r"(?<![\d,])0(?=\.\d)", "", shown)


def reason(value: object) -> str:
    """Why a figure is undefined, or nothing when it is defined."""
    return value.reason if isinstance(value, Undefined) else ""


def _exact(value: Shown) -> Decimal | None:
    if value is None or isinstance(value, (Undefined, str)) or not math.isfinite(value):
        return None
    return value if isinstance(value, Decimal) else Decimal(repr(float(value)))


@cache
def _step(places: int) -> Decimal:
    return Decimal(1).scaleb(-places)


@lru_cache(maxsize=256, typed=True)
def _threshold(value: float | Decimal) -> Decimal:
    return Decimal(str(value))


def _scaled(value: Shown, power: int, places: int, thresholds: Thresholds) -> str:
    exact = _exact(value)
    if exact is None:
        return DASH
    step = _step(places + power)
    shown = exact.quantize(step, context=_ROUNDING)
    for threshold in map(_threshold, thresholds):
        if exact < threshold <= shown:
            shown -= step
        elif shown < threshold <= exact:
            shown += step
    digits = f"{abs(shown).scaleb(power):,.{places}f}"
    return MINUS + digits if shown < 0 else digits
