"""Numbers and lists as sentences, screens and exports print them. `number` spells every number."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any

EXACT = 17  # significant digits that spell any float
NOISE = 1e-13  # floats that differ by a smaller share than this differ only by rounding


def number(value: float, digits: int = 3, *, places: int | None = None) -> str:
    """Round to significant digits, but not inside a whole part that can be read.

    So 0.918, 3750, 0.00002 and 8.32e9. A column that must line up asks for decimal `places`.
    """
    if places is not None:
        return f"{value:z.{places}f}"
    if 10**digits <= abs(value) + 0.5 < (1e9 if digits <= 4 else 1e15):
        return f"{value:.0f}"
    text = f"{value:z.{digits}g}"
    if 1e-6 <= abs(value) < 1e-4:
        return f"{Decimal(text):f}"
    lead, _, power = text.partition("e")
    return f"{lead}e{int(power)}" if power else lead


def brief(value: float, digits: int = 6) -> str:
    """Return a number in few letters, for an axis or a cell: "0.25", "2,000", "50k", "4e9"."""
    for size, letter, least in ((1e6, "M", 1e6), (1e3, "k", 1e4)):
        if least <= abs(value) < 1e9:
            return number(value / size, digits) + letter
    if 0 < abs(value) < 1e-3 or abs(value) >= 1e9:
        return f"{Decimal(number(value, digits)).normalize():e}".replace("+", "")
    return re.sub(r"^(-?\d)(\d{3})\b", r"\1,\2", number(value, digits))


def percent(share: float, places: int = 1) -> str:
    return re.sub(r"\.0+$", "", number(100 * share, places=places)) + "%"


def apart(
    values: Iterable[float], digits: int = 3, spell: Callable[[float, int], str] = number
) -> dict[float, str]:
    """Spell each value, with more digits only where two that differ would print alike."""
    needs = dict.fromkeys(map(float, values), digits)
    texts: dict[float, str] = {}
    unclear = list(needs)
    while unclear:
        texts |= {value: spell(value, needs[value]) for value in unclear}
        alike = defaultdict(list)
        for value, text in texts.items():
            alike[text].append(value)
        unclear = [
            value
            for group in alike.values()
            if max(group) - min(group) > NOISE * abs(group[0])
            for value in group
            if needs[value] < EXACT
        ]
        needs |= {value: needs[value] + 1 for value in unclear}
    return texts


def operands(
    formula: Callable[..., float],
    *values: float,
    digits: int = 3,
    spell: Callable[[float], str] = number,
    result: float | None = None,
) -> list[str]:
    """Spell a sum's operands, with just enough digits to give its result as `spell` prints it."""
    result = formula(*values) if result is None else result
    # 0 has no significant digits to match, so it is held to those of the smallest operand.
    slack = 0 if result else min([1, *(abs(value) for value in values if value)]) / 10**digits / 2
    for enough in range(digits, EXACT + 1):
        texts = [number(value, enough) for value in values]
        with suppress(ArithmeticError, ValueError):  # 0.9999 printed as 1 may lead to log 0
            got = formula(*map(float, texts))
            if abs(got) < slack or spell(result) in (spell(got * (1 + n)) for n in (-NOISE, NOISE)):
                break
    return texts


def amount(count: float, noun: str, plural: str = "") -> str:
    """Return "1 row", "1,200 rows" or, for a sum of weights, "12.5 rows"."""
    text = f"{count:,.0f}" if abs(count - round(count)) < 1e-9 else number(count)
    return f"{text} {noun if text == '1' else plural or noun + 's'}"


def counted(count: float, label: Any) -> str:
    """Return "9 yes" or, where two numbers would run together, "9 of class 1"."""
    return f"{number(count)} {'of class ' * str(label).lstrip('-')[:1].isdigit()}{label}"


def listed(items: Iterable[Any], last: str = "and", most: int | None = None) -> str:
    """Return "a", "a and b" or "a, b and c"; of more than `most` items, "a, b and 9 more"."""
    shown = list(map(str, items))
    if most and len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def quoted(name: Any) -> str:
    """Return a user's name for something, in quotation marks if a list would blur its ends."""
    blurs = re.search(r"[,;“”]|(^|\s)(and|or)(\s|$)|^\s|\s$|^$", str(name))
    return f"“{name}”" if blurs else str(name)


def named(names: Iterable[Any], last: str = "and", most: int | None = None) -> str:
    """List users' names so that each one's ends are plain: “Maths, Art” or Sport."""
    return listed(map(quoted, names), last, most)
