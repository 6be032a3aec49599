"""Fitting users' words and numbers into small places."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from os.path import commonprefix
from string import ascii_letters, digits
from typing import Any
from unicodedata import east_asian_width

LETTER = 0.57  # the usual width of a letter, as a share of the font's size
FEWEST = 8  # letters in which a name can show its ends and something of its middle


def shorten(text: str, most: int, among: Iterable[Any] = ()) -> str:
    """Drop the middle, as long names tend to differ at their ends.

    If the text is, or holds, one of the names `among`, what tells that from the others is kept.
    In a comparison it is the name that gives way, as half a number reads as another number.
    """
    if len(text) <= most:
        return text
    names = tuple(map(str, among)) or tuple(re.findall(r"^(.+) [<≥] -?\d", text))
    name = max((name for name in names if name in text), key=len, default="")
    if name and (room := most - len(text) + len(name)) >= min(most, FEWEST):
        return text.replace(name, _shortened(names, room)[name], 1)
    return f"{text[: (most - 1) // 2]}…{text[-(most // 2) :]}"


def shortened(names: Iterable[str], most: int) -> dict[str, str]:
    """Shorten each name, so that those that differ still do: "width…left…wing"."""
    return dict(_shortened(tuple(names), most))


@lru_cache(maxsize=16)  # a picture asks about the same names for each of its labels
def _shortened(names: tuple[str, ...], most: int) -> dict[str, str]:
    short = {name: shorten(name, most) for name in names}
    alike = defaultdict(list)
    for name, text in short.items():
        alike[text].append(name)
    for group in alike.values():
        if len(group) > 1:
            short |= {name: _around(name, group, most) for name in group}
    repeats = Counter(short.values())
    for place, (name, text) in enumerate(short.items(), 1):
        if repeats[text] > 1 and text != name:  # they differ in more places than there is room for
            short[name] = f"{shorten(name, max(most - len(f' #{place}'), 3))} #{place}"
    return short


def _around(name: str, group: list[str], most: int) -> str:
    """Keep a name's two ends, and the stretch in which it first departs from its group."""
    if len(name) <= most:
        return name
    end = (most - 2) // 4
    room = most - 2 - 2 * end
    departs = len(commonprefix(group))  # noqa: RUF071, these are not paths
    word = len(name[:departs].rstrip(ascii_letters + digits))
    start = max(word, departs - room // 2)
    return f"{name[:end]}…{name[start : start + room]}…{name[len(name) - end :]}"


def fitted(text: str, width: float, size: float, among: Collection[Any] = ()) -> str:
    """Shorten text until it is no broader than `width` in a font of this size."""
    tries = (shorten(text, most, among) for most in range(int(width / size / LETTER), 2, -1))
    return next((short for short in tries if breadth(short, size) <= width), shorten(text, 3))


def wrap(text: str, width: int, lines: int = 3, among: Collection[Any] = ()) -> list[str]:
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
    if len(found) > lines and any(str(name) in text for name in among):
        tries = (wrap(shorten(text, n, among), width, 99) for n in range(lines * width, 2, -1))
        found = next((short for short in tries if len(short) <= lines), found)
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
