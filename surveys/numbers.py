"""Numbers into and out of forms and JSON."""

from decimal import Decimal

from tabular.numbers import parse_number


def clean_number(value: object) -> float:
    """A finite number from JSON or from a form."""
    return parse_number(str(value))


def plain(number: float | Decimal) -> str:
    """`2` and `0.25`: no exponent and no trailing zeros."""
    return f"{Decimal(str(number)).normalize() + 0:f}"
