"""The engine's own source for a step: its line lit, and its values beside their names."""

import re
from typing import Any

from markupsafe import Markup

from explorer.engine.listing import Listing
from explorer.engine.wording import number
from explorer.story.text import shorten
from explorer.views.svg import tag

LETTERS = 56  # in a value


def panel(code: Listing | None, begun: bool = True) -> Markup:
    """Return a listing, and those that it calls on. Until it has `begun`, there are no values."""
    if code is None:
        return tag("p", "No loop of the engine took this step.", class_="muted")
    try:
        texts = code.lines
    except OSError:  # a student's own method, typed at a prompt
        return tag(
            "p", f"Python has kept no source of {code.function.__qualname__}.", class_="muted"
        )
    beside = _beside(code) if begun else {}
    lines = []
    for i, text in enumerate(texts):
        values = [tag("b", value) for value in beside.get(i, [])]
        kind = "now" if begun and i == code.current else None
        indent = f"--indent:{len(text) - len(text.lstrip())}ch"
        lines.append(tag("div", text.strip(), *values, class_=kind, style=indent))
    path = tag("p", f"{code.function.__module__.replace('.', '/')}.py", class_="small muted")
    listing = path + tag("div", *lines, class_="code source")
    return listing + panel(code.inside, begun) if code.inside else listing


def _beside(code: Listing) -> dict[int, list[str]]:
    beside: dict[int, list[str]] = {}
    for name, value in code.values.items():
        beside.setdefault(_home(name, code), []).append(f"{name} = {_spelt(value)}")
    return beside


def _home(name: str, code: Listing) -> int:
    """Return the line that last gave a name its value or, for a parameter, the first to use it."""
    word, lines = rf"\b{re.escape(name)}\b", enumerate(code.lines)
    body = [(i, text.partition("#")[0]) for i, text in lines if i and '"""' not in text]
    gives = rf"^\s*([\w, ]*{word}[\w, ]* = |for [\w, ]*{word}[\w, ]* in )|{word} :="
    given, used = ([i for i, text in body if re.search(sign, text)] for sign in (gives, word))
    so_far = [i for i in given if i <= (code.current or 0)]
    return [*so_far[-1:], *given, *used, 0][0]


def _spelt(value: Any) -> str:
    return number(value) if isinstance(value, float) else shorten(str(value), LETTERS)
