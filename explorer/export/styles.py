"""What the screen's style sheets say of an element, so that a file has the screen's colours."""

import re
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

import tinycss2
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list

from explorer.views import player

Style = dict[str, str]
DEEPEST, LONGEST = 4, 200  # variables within variables, and a value's characters
VARIABLE = re.compile(r"var\((--[\w-]+)(?:,([^()]*))?\)")
THINNED = re.compile(r"color-mix\(in srgb, (#\w{6}) (\d+)%, transparent\)")


def style_of(element: ElementWrapper, around: Style) -> Style:
    """Return an element's properties and variables, given those of its parent."""
    own: Style = {}
    for *_, pseudo, declared in _sheets().match(element):
        own |= {} if pseudo else declared
    own |= _declared(element.etree_element.get("style", ""))
    style = {name: value for name, value in around.items() if name.startswith("--")} | own

    def resolved(value: str, deeper: int) -> str:
        def meaning(used: re.Match[str]) -> str:
            return resolved(style.get(used[1], used[2] or "").strip(), deeper - 1)

        return VARIABLE.sub(meaning, value)[:LONGEST] if deeper else ""

    return style | {name: THINNED.sub(_thinned, resolved(own[name], DEEPEST)) for name in own}


def _thinned(mix: re.Match[str]) -> str:
    return f"{mix[1]}{round(2.55 * int(mix[2])):02x}"


def _declared(block: Any) -> Style:
    lines = (line for line in tinycss2.parse_blocks_contents(block) if line.type == "declaration")
    return {line.name: tinycss2.serialize(line.value).strip()[:LONGEST] for line in lines}


@cache
def _sheets() -> Matcher:
    names = sorted(file.name for file in (files("explorer.views") / "static").iterdir())
    css = "\n".join([player.style(), *(player.asset(n) for n in names if n.endswith(".css"))])
    matcher = Matcher()
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            declared = _declared(rule.content)
            with suppress(SelectorError):  # such as :popover-open, which no file has
                for selector in compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, declared)
    return matcher
