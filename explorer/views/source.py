"""The engine's own source for a step: its line lit, and its values beside their names."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer.engine.listing import Listing
from explorer.engine.wording import number
from explorer.story.text import shorten
from explorer.views.svg import tag

LETTERS = 40  # in a value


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
        beside.setdefault(_home(name, code.lines), []).append(f"{name} = {_spelt(value)}")
    return beside


def _home(name: str, lines: Sequence[str]) -> int:
    """Return the line that gives a name its value or, for a parameter, the first that uses it."""
    word = rf"\b{re.escape(name)}\b"
    body = [(i, text.partition("#")[0]) for i, text in enumerate(lines) if i and '"""' not in text]
    gives = rf"^\s*([\w, ]*{word}[\w, ]* = |for [\w, ]*{word}[\w, ]* in )|{word} :="
    return next((i for sign in (gives, word) for i, text in body if re.search(sign, text)), 0)


def _spelt(value: Any) -> str:
    return number(value) if isinstance(value, float | np.floating) else shorten(str(value), LETTERS)
