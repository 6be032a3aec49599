"""The player's markup, style and script, as text for a page to include."""

from functools import cache
from importlib.resources import files

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from explorer.story import palette
from explorer.story.glossary import GLOSSARY
from explorer.views.markup import html

SCRIPTS = ("unpack", "dom", "figure", "layout", "stage", "zoom", "pointer", "player")


@cache
def asset(name: str, package: str = "explorer.views") -> Markup:
    """Return the text of a file in a package's `static` folder, such as a recording's style."""
    return Markup((files(package) / "static" / name).read_text(encoding="utf-8"))


def markup() -> Markup:
    return html(asset("player.html"))


def style() -> Markup:
    light, dark = (
        "".join(f"--{name}:{colour};" for name, colour in theme.items())
        for theme in (palette.LIGHT, palette.DARK)
    )
    ramp = f"--ramp:linear-gradient(90deg,{','.join(palette.RAMP)})"
    colours = f":root{{{light}{ramp}}}:root[data-theme=dark]{{{dark}}}"
    for own, lighter in palette.ON_DARK.items():
        colours += f'[data-theme=dark] [fill="{own}"]{{fill:{lighter}}}'
    return Markup("\n".join([colours, *map(asset, ("base.css", "stage.css", "chart.css"))]))


def script(host: str) -> Markup:
    """Return the player's code followed by its host's, in a scope of their own."""
    dark = {palette.LIGHT[name]: colour for name, colour in palette.DARK.items()}
    settings = htmlsafe_json_dumps({"dark": dark | palette.ON_DARK, "glossary": GLOSSARY})
    parts = [f"const SETTINGS = {settings};", *(asset(f"{name}.js") for name in SCRIPTS), host]
    return Markup("\n".join(['(() => {"use strict";', *parts, "})();"]))
