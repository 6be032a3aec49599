"""What the screen's style sheets say of an element, so that a file has the screen's colours."""

import re
from contextlib import suppress
from functools import cache
from importlib.resources import files

import tinycss2
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list

from explorer.views import player

Style = dict[str, str]
VARIABLE = re.compile(r"var\((--[\w-]+)(?:,([^()]*))?\)")
THINNED = re.compile(r"color-mix\(in srgb, (#\w{6}) (\d+)%, transparent\)")


def style_of(element: ElementWrapper, around: Style) -> Style:
    """Return an element's properties and variables, given those of its parent."""
    own: Style = {}
    for *_, pseudo, declared in _sheets().match(element):
        own |= {} if pseudo else declared
    style = {name: value for name, value in around.items() if name.startswith("--")}
    for name, value in sorted(own.items(), key=lambda pair: not pair[0].startswith("--")):
        value = VARIABLE.sub(lambda used: style.get(used[1], used[2] or "").strip(), value)
        style[name] = THINNED.sub(lambda mix: f"{mix[1]}{round(2.55 * int(mix[2])):02x}", value)
    return style


@cache
def _sheets() -> Matcher:
    names = sorted(file.name for file in (files("explorer.views") / "static").iterdir())
    css = "\n".join([player.style(), *(player.asset(n) for n in names if n.endswith(".css"))])
    matcher = Matcher()
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            lines = tinycss2.parse_blocks_contents(rule.content)
            declared = {
                line.name: tinycss2.serialize(line.value).strip()
                for line in lines
                if line.type == "declaration"
            }
            with suppress(SelectorError):  # such as :popover-open, which no file has
                for selector in compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, declared)
    return matcher
