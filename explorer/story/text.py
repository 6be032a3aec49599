"""Fitting users' words and numbers into small places."""

import re
from unicodedata import east_asian_width

LETTER = 0.57  # the usual width of a letter, as a share of the font's size


def shorten(text: str, most: int) -> str:
    """Drop the middle, as long names tend to differ at their ends."""
    if len(text) <= most:
        return text
    return f"{text[: (most - 1) // 2]}…{text[-(most // 2) :]}"


def scientific(value: float) -> str:
    """Return "4.23e9" or "2e-5"."""
    lead, power = f"{value:.2e}".split("e")
    return f"{float(lead):g}e{int(power)}"


def brief(value: float) -> str:
    """Return a round number for an axis: "2e-5", "0.25", "2,000", "50k", "1.5M" or "4e9"."""
    if abs(value) >= 1e9 or 0 < abs(value) < 1e-3:
        return scientific(value)
    for size, letter, least in ((1e6, "M", 1e6), (1e3, "k", 1e4)):
        if abs(value) >= least:
            return f"{value / size:.3g}{letter}"
    return f"{value:,.6g}"


def fitted(text: str, width: float, size: float) -> str:
    """Shorten text until it is no broader than `width` in a font of this size."""
    tries = (shorten(text, most) for most in range(int(width / size / LETTER), 2, -1))
    return next((short for short in tries if breadth(short, size) <= width), shorten(text, 3))


def wrap(text: str, width: int, lines: int = 3) -> list[str]:
    """Break text into a few lines, after spaces and underscores where it can.

    "≥ 0.5" and "(bit 1)" stay whole.
    """
    if len(text) <= width:
        return [text]
    found = [""]
    words = rf"(?:[<≥] |\(bit )[^ _]{{1,{width // 2}}}(?:[ _]|$)|[^ _]{{1,{width}}}[ _]?|[ _]"
    for word in re.findall(words, text[:500] + text[500:][-50:]):
        if found[-1] and len(found[-1] + word.rstrip()) > width:
            found.append("")
        found[-1] += word
    if len(found) > lines:
        found[lines - 1 :] = ["…" + "".join(found[lines - 1 :])[1 - width :]]
    return [line.strip() for line in found]


def breadth(text: str, size: float) -> float:
    """Return about how wide text is in a font of this size."""
    if text.isascii() and text.islower():
        return len(text) * LETTER * size
    widths = (
        1.05 if east_asian_width(c) in "WF" or c in "MW@" else 0.72 if c.isupper() else LETTER
        for c in text
    )
    return sum(widths) * size
