"""Numbers and lists as the engine's sentences print them."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any


def number(value: float, digits: int = 3) -> str:
    """Round to significant digits, but not inside a whole part that can be read: 0.918, 3750."""
    if 10**digits <= abs(value) + 0.5 < (1e9 if digits <= 4 else 1e15):
        return f"{value:.0f}"
    text = f"{value + 0.0:.{digits}g}"
    return f"{Decimal(text):f}" if 1e-6 <= abs(value) < 1e-4 else text  # 0.00002, not 2e-05


def amount(count: float, noun: str, plural: str = "") -> str:
    """Return "1 row", "1,200 rows" or, for a sum of weights, "12.5 rows"."""
    text = f"{count:,.0f}" if abs(count - round(count)) < 1e-9 else number(count)
    return f"{text} {noun if text == '1' else plural or noun + 's'}"


def counted(count: float, label: Any) -> str:
    """Return "9 yes" or, where two numbers would run together, "9 of class 1"."""
    return f"{number(count)} {'of class ' * str(label).lstrip('-')[:1].isdigit()}{label}"


def percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


def listed(items: Iterable[Any], last: str = "and") -> str:
    """Return "a", "a and b" or "a, b and c"."""
    *most, final = map(str, items)
    return f"{', '.join(most)} {last} {final}" if most else final
